#!/usr/bin/env bash
# side_by_side.sh [ROUNDS]: the cpu device beside its peers, in alternation, as ratios.
# Needs `./run_all.sh --test` first, and likwid-bench (Debian's likwid) for the ceilings.
set -euo pipefail

build=${ARCHBENCH_BUILD:-$(dirname "$0")/../../build}
runs=$(mktemp -d)
trap 'rm -rf "$runs"' EXIT

vectors=avx
! grep -q avx512f /proc/cpuinfo || vectors=avx512

# cell FILE KEY_COLUMN KEY COLUMN. The cells up to those used here hold no commas.
cell() {
    awk -F, -v key_column="$2" -v key="$3" -v column="$4" '
        NR == 1 { for (i = 1; i <= NF; i++) number[$i] = i; next }
        $number[key_column] == key { print $number[column] }' "$1"
}

# likwid KERNEL SIZE LINE
likwid() {
    likwid-bench -t "$1" -w "N:$2" 2>/dev/null | awk -v line="$3:" '$1 == line { print $2 * 1e6 }'
}

report() {
    awk -v name="$1" -v ours="$2" -v peer="$3" 'BEGIN {
        if (peer == "") printf "%-6s %10.4g    (the peer is missing)\n", name, ours
        else printf "%-6s %10.4g %10.4g %6.2f\n", name, ours, peer, ours / peer }'
}

ceiling() {
    report "$1" "$(cell "$run/ceilings.csv" ceiling "$1" value)" "$(likwid "${@:2}" || true)"
}

printf '%-6s %10s %10s %6s\n' '' archbench peer ratio
for ((round = 1; round <= ${1:-3}; round++)); do
    run=$runs/$round
    "$build/archbench" run mjpeg --device cpu --sample-time 2 --no-report --out "$run" >/dev/null 2>&1
    report mjpeg "$(cell "$run/results.csv" case mjpeg rate)" \
        "$(OMP_PROC_BIND=true "$build/archbench-libjpeg")"
    ceiling read "load_$vectors" 2GB MByte/s
    ceiling copy "copy_mem_$vectors" 4GB MByte/s
    ceiling fp32 "peakflops_sp_${vectors}_fma" "$((16 * $(nproc)))kB" MFlops/s
    ceiling fp64 "peakflops_${vectors}_fma" "$((16 * $(nproc)))kB" MFlops/s
done
