#!/usr/bin/env bash
# error_rates.sh separate|paired [SIZE] [TRIALS]: how often `compare` errs on this machine. It needs a
# build, and nothing else running.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
chosen=(heat inpaint mandelbrot mjpeg cmp --size "${2:-small}" --device cpu)
trials=${3:-20}
work=$(mktemp -d)
export XDG_CACHE_HOME=$work/cache TMPDIR=$work
old=$work/old
cp "${ARCHBENCH_BUILD:-$root/build}/archbench" "$old"

# Prints the cases that were called slower.
slower() {
    { "$old" compare --csv "$@" 2>/dev/null || (($? % 2)); } | awk -F, '$4 == "slower" { print $1 }'
}

separate() {
    local i single=0 folder=0
    mkdir "$work/baseline"
    for ((i = 0; i < 5 + trials; i++)); do
        "$old" run "${chosen[@]}" --no-report --out "$work/$i" >/dev/null 2>&1
        if ((i < 5)); then
            cp -r "$work/$i" "$work/baseline"
            continue
        fi
        [[ -z $(slower "$work/$((i - 1))" "$work/$i") ]] || ((++single))
        [[ -z $(slower "$work/baseline" "$work/$i") ]] || ((++folder))
        echo "After $((i - 4)) trials: $single false alarms against one run, $folder against five."
    done
}

# Its heat does every tenth step twice: the same result, in a tenth more time.
build_slow_program() {
    mkdir "$work/source"
    git -C "$root" ls-files -z | (cd "$root" && xargs -0 cp --parents -t "$work/source")
    sed -i 's/^ *device_launch(/for (int again = pass % 10 == 0; again >= 0; again--) &/' \
        "$work/source/benchmarks/heat/workload.c"
    grep -q again "$work/source/benchmarks/heat/workload.c"
    cmake -S "$work/source" -B "$work/build" >/dev/null
    cmake --build "$work/build" --parallel "$(nproc)" --target archbench >/dev/null
}

paired() {
    local i alarms=0 found=0
    build_slow_program
    for ((i = 1; i <= trials; i++)); do
        [[ -z $(slower --paired "$old" "$old" "${chosen[@]}") ]] || ((++alarms))
        [[ $(slower --paired "$old" "$work/build/archbench" "${chosen[@]}") != heat ]] || ((++found))
        echo "After $i trials: $alarms false alarms. The slow kernel, and no other, was found $found times."
    done
}

case ${1:-} in
separate) separate ;;
paired) paired ;;
*) echo "error_rates.sh: say separate or paired" >&2 && exit 2 ;;
esac
echo "The runs are in $work"
