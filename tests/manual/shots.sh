#!/usr/bin/env bash
# shots.sh DEVICE NX,NY,NZ,STEPS,BORDER...: times such shots in every scheme, and prints their rows.
# As shots.csv in a reference run, they show figures.py how far off its projections are.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

first_line=1
for shot in "${@:2}"; do
    IFS=, read -r nx ny nz steps border <<<"$shot"
    for scheme in edges store checkpoint compress subsample random; do
        rm -rf "$work/run"
        archbench run rtm-shot --device "$1" --set nx="$nx" --set ny="$ny" --set nz="$nz" \
            --set steps="$steps" --set border="$border" --set scheme="$scheme" --sample-time 0.5 \
            --counters none --no-ceilings --no-report --out "$work/run" >&2
        tail -n +"$first_line" "$work/run/results.csv"
        first_line=2
    done
done
