#!/usr/bin/env bash
# side_by_side.sh [ROUNDS] [DEVICE[/CASE]]...: archbench and its peers in turns, on the same work
# and threads. It prints each side's median rate and the ratios. DEVICE is cpu or cuda0; the default
# is all that the machine has. Run `./run_all.sh --test` first; $PYTHON names the interpreter.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${ARCHBENCH_BUILD:-$here/../../build}
rounds=3
[[ ! ${1:-} =~ ^[0-9]+$ ]] || { rounds=$1 && shift; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

readonly missing=77
threads=${OMP_NUM_THREADS:-$(nproc)}
vectors=avx
! grep -q avx512f /proc/cpuinfo || vectors=avx512

# cell FILE KEY COLUMN, where KEY is the row's case or ceiling.
cell() {
    sed -E 's/"[^"]*"//g' "$1" | awk -F, -v key="$2" -v column="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) number[$i] = i; next }
        $(number["case"] + number["ceiling"]) == key { print $number[column] }'
}

# ours CASE DEVICE [OPTION]...
ours() {
    rm -rf "$work/run"
    local brief=(--device "$2" --sample-time 2 --counters none --no-report --out "$work/run" "${@:3}")
    if [[ $1 =~ ^(read|copy|fp32|fp64|matrix-fp64)$ ]]; then
        "$build/archbench" run mandelbrot --set iterations=1 "${brief[@]}" >&2 &&
            cell "$work/run/ceilings.csv" "$1" value
    else
        "$build/archbench" run "$1" --no-ceilings "${brief[@]}" >&2 &&
            cell "$work/run/results.csv" "$1" rate
    fi
}

input() {
    [[ -e $work/$1 ]] || "$build/archbench-inputs" "$1" >"$work/$1"
    echo "$work/$1"
}

python() {
    command -v "${PYTHON:-python3}" >/dev/null || return $missing
    OMP_NUM_THREADS=$threads OMP_PROC_BIND=true command "${PYTHON:-python3}" -B "$here/measure.py" "$@"
}

# likwid KERNEL SIZE LINE
likwid() {
    command -v likwid-bench >/dev/null || return $missing
    likwid-bench -t "$1" -w "N:$2:$threads" | awk -v line="$3:" '$1 == line { print $2 * 1e6 }'
}

dlib() {
    if [[ ! -x $build/dlib-surf ]]; then
        "${CXX:-c++}" -E -x c++ - <<<'#include <dlib/revision.h>' >/dev/null || return $missing
        "${CXX:-c++}" -O3 -march=native -DNDEBUG -DDLIB_NO_GUI_SUPPORT "$here/dlib_surf.cpp" \
            -lblas -o "$build/dlib-surf" || return
    fi
    "$build/dlib-surf" "$(grep -oP '\bpoints=\K[1-9][0-9]*' "$work/run/results.csv" | tail -n 1)" <"$(input surf)"
}

# peer CASE PEER
peer() {
    case $2/$1 in
    */read) likwid "load_$vectors" 2GB MByte/s ;;
    */copy) likwid "copy_mem_$vectors" 4GB MByte/s ;;
    */fp32) likwid "peakflops_sp_${vectors}_fma" "$((16 * threads))kB" MFlops/s ;;
    */fp64) likwid "peakflops_${vectors}_fma" "$((16 * threads))kB" MFlops/s ;;
    libjpeg-turbo/*) OMP_NUM_THREADS=$threads OMP_PROC_BIND=true "$build/archbench-libjpeg" ;;
    dlib/*) dlib ;;
    */rtm-shot) python "${2,,}" "$1" "$(input "$1")" "$work/run/outputs/$1/cpu/image.npy" ;;
    */jitter | */mjpeg) python "${2,,}" "$(input "$1")" ;;
    *) python "${2,,}" "$1" ;;
    esac
}

# Reads a line of two rates for each round.
summarise() {
    LC_ALL=C awk '
        function sort(list, i, j, held) {
            for (i = 2; i <= NR; i++)
                for (j = i; j > 1 && list[j - 1] > list[j]; j--) {
                    held = list[j]; list[j] = list[j - 1]; list[j - 1] = held
                }
        }
        function median(list) { sort(list); return (list[int((NR + 1) / 2)] + list[int(NR / 2) + 1]) / 2 }
        { ours[NR] = $1 / 1e9; peer[NR] = $2 / 1e9; ratio[NR] = $1 / $2 }
        END {
            middle = median(ratio)
            printf "%10.4g %10.4g %7.2f  %.2f to %.2f\n", median(ours), median(peer), middle, ratio[1], ratio[NR]
        }'
}

# compare DEVICE CASE PEER [OPTION]...
compare() {
    local round own theirs status=0 rates=''
    printf '%-6s %-11s %-14s ' "$1" "$2" "$3"
    for ((round = 0; round < rounds && status == 0; round++)); do
        own=$(ours "$2" "$1" "${@:4}") && theirs=$(peer "$2" "$3") &&
            [[ -n $own && -n $theirs ]] && rates+="$own $theirs"$'\n' || status=$?
    done 2>"$work/log"
    case $status in
    0) summarise <<<"${rates%$'\n'}" ;;
    "$missing") echo "the peer is missing" ;;
    *) echo failed && tail -n 12 "$work/log" >&2 && return 1 ;;
    esac
}

wanted=("$@")
((${#wanted[@]})) || read -ra wanted <<<"cpu $("$build/archbench" list devices | grep -om1 cuda0 || true)"
failed=0 compared=0
printf '%-6s %-11s %-14s %10s %10s %7s  %s\n' device case peer 'ours, G/s' 'its, G/s' ratio rounds
while read -ra row <&3; do
    [[ " ${wanted[*]} " =~ \ ${row[0]}(/${row[1]})?\  ]] || continue
    compared=1
    compare "${row[@]}" || failed=1
done 3<<'ROWS'
cpu read likwid-bench
cpu copy likwid-bench
cpu fp32 likwid-bench
cpu fp64 likwid-bench
cpu matrix-fp64 OpenBLAS
cpu heat Devito
cpu rtm-iso Devito
cpu rtm-tti Devito --set nx=256 --set ny=256 --set nz=256
cpu rtm-shot Devito --save
cpu mjpeg libjpeg-turbo
cpu surf dlib --threads 1
cpu jitter numpy
cuda0 heat torch
cuda0 rtm-iso torch
cuda0 rtm-vti torch
cuda0 rtm-tti torch
cuda0 mjpeg nvJPEG
cuda0 jitter CuPy
ROWS
((compared)) || { echo "no peer is known for $*; name cpu, cuda0 or a row such as cpu/heat" >&2 && exit 2; }
exit $failed
