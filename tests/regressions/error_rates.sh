#!/usr/bin/env bash
# error_rates.sh [TRIALS]: how often `compare` errs on this machine. It needs a build, and nothing
# else running.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
trials=${1:-20}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache TMPDIR=$work
chosen=(heat inpaint mandelbrot mjpeg cmp --size tiny --device cpu)
old=$work/old
cp "${ARCHBENCH_BUILD:-$root/build}/archbench" "$old"

# A build whose heat does every tenth step twice: the same result, in a tenth more time.
mkdir "$work/source"
git -C "$root" ls-files -z | (cd "$root" && xargs -0 cp --parents -t "$work/source")
sed -i 's/^ *device_launch(/for (int again = pass % 10 == 0; again >= 0; again--) &/' \
    "$work/source/benchmarks/heat/workload.c"
grep -q again "$work/source/benchmarks/heat/workload.c"
cmake -S "$work/source" -B "$work/build" >/dev/null
cmake --build "$work/build" --parallel "$(nproc)" --target archbench >/dev/null

# Prints the cases that were called slower.
slower() {
    { "$old" compare --csv "$@" 2>/dev/null || (($? == 1)); } | awk -F, '$4 == "slower" { print $1 }'
}

found=0 paired=0 single=0 folder=0
mkdir "$work/baseline"
for ((i = 0; i < 5 + trials; i++)); do
    "$old" run "${chosen[@]}" --no-report --out "$work/$i" >/dev/null 2>&1
    if ((i < 5)); then
        cp -r "$work/$i" "$work/baseline"
        continue
    fi
    [[ -z $(slower "$work/$((i - 1))" "$work/$i") ]] || ((++single))
    [[ -z $(slower "$work/baseline" "$work/$i") ]] || ((++folder))
    [[ -z $(slower --paired "$old" "$old" "${chosen[@]}") ]] || ((++paired))
    [[ $(slower --paired "$old" "$work/build/archbench" "${chosen[@]}") != heat ]] || ((++found))
    echo "After $((i - 4)) trials, false alarms: $single against one run, $folder against five," \
        "$paired paired. The slow kernel, and no other, was found $found times."
done
