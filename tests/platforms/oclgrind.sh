#!/usr/bin/env bash
# oclgrind.sh PROGRAM [CASE]...: runs every GPU kernel in Oclgrind, which fails on a race or a stray
# access. The problems are very small, as it is a simulator.
set -euo pipefail

program=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/vendors"
echo /usr/lib/oclgrind/liboclgrind-rt-icd.so >"$scratch/vendors/oclgrind.icd"

# Oclgrind 21.10 adds up the local memory of all of a program's kernels, and lacks the intrinsics
# that optimisation and inlining bring.
export OCL_ICD_VENDORS=$scratch/vendors/ XDG_CACHE_HOME=$scratch OCLGRIND_DATA_RACES=1 \
    OCLGRIND_LOCAL_MEM_SIZE=1048576 OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline=noinline'

# check CASE SETTING...
check() {
    local settings=("${@:2}") run=$scratch/$BASHPID
    [[ -z $wanted || " $wanted " == *" $1 "* ]] || return 0
    if "$program" run "$1" --size tiny "${settings[@]/#/--set=}" --variant all --device opencl \
        --no-ceilings --no-report --sample-time 0 --out "$run" >/dev/null 2>"$run.log" &&
        ! grep -qvE '^(opencl0|archbench:|about) ' "$run.log"; then
        echo "clean after $SECONDS s: $*"
    else
        head -n 30 "$run.log" >&2
        return 1
    fi
}

export program scratch wanted=${*:2}
export -f check
xargs -L 1 -P "$(nproc)" bash -c 'check "$@"' - <<'CASES'
acoustics rate=700 steps=2
cmp gathers=2 traces=5 samples=70 velocities=7
heat width=70 height=9 steps=8
heat-f64 width=70 height=9 steps=8
inpaint width=70 height=30 steps=2
jitter samples=5000
mandelbrot width=21 height=5 iterations=70
mandelbrot-f64 width=21 height=5 iterations=70
mjpeg width=50 height=20 frames=1
rtm-iso nx=9 ny=10 nz=5
rtm-vti nx=9 ny=10 nz=5
rtm-tti nx=9 ny=10 nz=3
rtm-shot nx=8 ny=1 nz=12 steps=100 border=4
rtm-shot nx=8 ny=1 nz=12 steps=100 border=4 scheme=checkpoint
rtm-shot nx=8 ny=1 nz=12 steps=100 border=4 scheme=compress
rtm-shot nx=8 ny=1 nz=12 steps=100 border=4 scheme=subsample
rtm-shot nx=8 ny=1 nz=12 steps=100 border=4 scheme=random
surf width=70 height=60 frames=1 threshold=0.00001
CASES
