#!/usr/bin/env bash
# with_hyperfine.sh [ROUNDS]: archbench and hyperfine time the same commands in turns. It prints
# each side's median over all rounds with its 95 % interval, and fails if two do not overlap.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
archbench=${ARCHBENCH_BUILD:-$here/../../build}/archbench
rounds=${1:-10}
command -v hyperfine >/dev/null || { echo "the peer is missing; install hyperfine" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
seq 100000 >"$work/numbers"

# Reads the median of each round, in seconds. Prints their median and its interval, in ms.
estimate() {
    sort -g | LC_ALL=C awk '{ value[NR] = 1000 * $1 } END {
        edge = int((NR + 1) / 2 - 0.98 * sqrt(NR)); if (edge < 1) edge = 1
        printf "%.3f %.3f %.3f\n", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2, value[edge], value[NR + 1 - edge] }'
}

# compare NAME COMMAND...
compare() {
    local round ours peers
    rm -f "$work/ours" "$work/peers"
    for ((round = 0; round < rounds; round++)); do
        rm -rf "$work/run"
        "$archbench" run --device cpu --counters none --no-report --sample-time 0.3 \
            --out "$work/run" -- "${@:2}" 2>/dev/null | grep -oP 'run_seconds=\K\S+' >>"$work/ours"
        hyperfine --shell none --warmup 1 --runs 20 --output "$work/printed" --export-csv "$work/peer.csv" "${*:2}" &>/dev/null
        awk -F, 'NR == 2 { print $4 }' "$work/peer.csv" >>"$work/peers"
    done
    read -ra ours < <(estimate <"$work/ours")
    read -ra peers < <(estimate <"$work/peers")
    printf '%-6s %8s (%s to %s) %8s (%s to %s)  ' "$1" "${ours[@]}" "${peers[@]}"
    LC_ALL=C awk "BEGIN { apart = ${ours[1]} > ${peers[2]} || ${peers[1]} > ${ours[2]}
        print apart ? \"differ\" : \"agree\"; exit apart }"
}

printf '%-6s %-28s %s\n' '' '  archbench, ms' 'hyperfine, ms'
failed=0
compare true true || failed=1
compare sleep sleep 0.02 || failed=1
compare gzip gzip -c "$work/numbers" || failed=1
exit $failed
