#!/usr/bin/env bash
# error_rates.sh against|paired FOLDER TRIALS PERCENT CASE... -- OPTION...
# How often a comparison errs on this machine, with nothing else running. A trial is one comparison
# with no change; every third adds one in which a case takes PERCENT longer. Call it again with the
# same FOLDER to spread the trials over hours. BASELINE_RUNS (10) is for `against`.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
mode=$1 work=$(realpath -m "$2") trials=$3 percent=$4
shift 4
cases=()
while [[ $1 != -- ]]; do cases+=("$1") && shift; done
chosen=("${cases[@]}" "${@:2}")
program=$work/archbench
wanted=${BASELINE_RUNS:-10}
export TMPDIR=$work

# In this build, a batch of the case SLOW_CASE waits for SLOW_PERCENT of its own time.
build_program() {
    mkdir -p "$work/source"
    git -C "$root" ls-files -z | (cd "$root" && xargs -0 cp --parents -t "$work/source")
    patch_source "$work/source/harness/measure/prepared_job.c"
    cmake -S "$work/source" -B "$work/build" >/dev/null
    cmake --build "$work/build" --parallel "$(nproc)" --target archbench >/dev/null
    cp "$work/build/archbench" "$program"
}

patch_source() {
    sed -i -e 's/^#include <string.h>/#include <stdlib.h>\n&/' \
        -e 's/^    const double seconds = clock_seconds() - start;/\
    if (text_equal(prepared->job.problem->bench->name, text_or_empty(getenv("SLOW_CASE"))))\
        for (double end = start + (clock_seconds() - start) * (1 + atof(getenv("SLOW_PERCENT")) \/ 100);\
             clock_seconds() < end;) {}\n&/' "$1"
    grep -q SLOW_CASE "$1"
}

# Links so many of the unchanged runs, evenly from the first on.
choose_baseline() {
    local runs=("$work"/unchanged/*/) i
    [[ -d ${runs[0]} ]] || runs=()
    rm -rf "$work/baseline" && mkdir "$work/baseline"
    for ((i = 0; i < wanted && i < ${#runs[@]}; i++)); do
        ln -s "${runs[${#runs[@]} > wanted ? i * ${#runs[@]} / wanted : i]}" "$work/baseline/$i"
    done
}

# Prints the cases that were called slower. The arguments are a folder and the case to slow down.
slower() {
    local compared=("$work/baseline" "$1")
    if [[ $mode == against ]]; then
        SLOW_CASE=$2 SLOW_PERCENT=$percent "$program" run "${chosen[@]}" --no-report \
            --against "$work/baseline" --out "$1" >"$1.log" 2>&1 || (($? % 2))
    else
        printf '#!/bin/sh\nSLOW_CASE=%q SLOW_PERCENT=%q exec %q "$@"\n' "$2" "$percent" "$program" \
            >"$work/new"
        chmod +x "$work/new"
        compared=(--paired "$program" "$work/new" "${chosen[@]}" --out "$1")
    fi
    { "$program" compare --csv "${compared[@]}" 2>/dev/null || true; } | tee "$1.csv" |
        awk -F, '$4 == "slower" { print $1 }' | sort -u | xargs
}

mkdir -p "$work"/{unchanged,slowed}
touch "$work/trials"
[[ -x $program ]] || build_program
for ((made = 0; made < trials; made++)); do
    number=$(find "$work/unchanged" -mindepth 1 -maxdepth 1 -type d | wc -l)
    name=$(printf %04d "$number")
    choose_baseline
    alarms=$(slower "$work/unchanged/$name" none)
    [[ $mode != against ]] || ((number >= wanted)) || continue
    echo "$(date -u +%FT%TZ),none,$alarms" >>"$work/trials"
    ((number % 3 == 0)) || continue
    slowed=${cases[number / 3 % ${#cases[@]}]}
    echo "$(date -u +%FT%TZ),$slowed,$(slower "$work/slowed/$name" "$slowed")" >>"$work/trials"
done
awk -F, '$2 == "none" { all++; alarms += $3 != "" } $2 != "none" { losses++; found += $3 == $2 }
    END { printf "False alarms: %d of %d. The loss, and no other, was found in %d of %d.\n",
          alarms, all, found, losses }' "$work/trials"
