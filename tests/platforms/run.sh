#!/usr/bin/env bash
# run.sh [CHECK]...: tries archbench with other people's compilers, runtimes and launchers. Without
# a name it makes every check. They come from Debian and conda-forge, so it needs micromamba.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
here=$root/tests/platforms
build=${ARCHBENCH_BUILD:-$root/build}
tools=${XDG_CACHE_HOME:-$HOME/.cache}/archbench-ci/platforms
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# from_conda NAME PACKAGE...: puts them in $tools/NAME.
from_conda() {
    grep -qsxF "$*" "$tools/$1/complete" && return
    rm -rf "${tools:?}/$1"
    micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge \
        "${@:2}" >/dev/null
    echo "$*" >"$tools/$1/complete"
}

from_debian() {
    dpkg -s "$@" &>/dev/null && return
    echo "run.sh: this check needs: apt-get install --no-install-recommends $*" >&2
    return 2
}

# make_in FOLDER TARGET [CMAKE OPTION]...
make_in() {
    cmake -S "$root" -B "$1" "${@:3}" >/dev/null
    cmake --build "$1" --parallel "$(nproc)" --target "$2" >/dev/null
}

# every_case PROGRAM [OPTION]...: fails unless each case and variant is right.
every_case() {
    rm -rf "$scratch/run"
    XDG_CACHE_HOME=$scratch "$1" run --size tiny --variant all --no-ceilings --no-report \
        --counters none --sample-time 0 --tune-time 0 --out "$scratch/run" "${@:2}" \
        >"$scratch/log" 2>&1 || { cat "$scratch/log" && return 1; }
    echo "$(grep -c ,ok, "$scratch/run/results.csv") rows are right"
}

check_intel-opencl() {
    from_conda intel intel-opencl-rt
    make_in "$build" archbench
    OCL_ICD_VENDORS=$tools/intel/etc/OpenCL/vendors LD_LIBRARY_PATH=$tools/intel/lib \
        every_case "$build/archbench" --device opencl
    grep -q '^opencl0.platform,OpenCL .* LINUX' "$scratch/run/machine.csv"
}

# Ubuntu 24.04 has this release, which miscompiles kernels that others get right.
check_pocl-5() {
    from_conda pocl5 pocl-cpu=5
    make_in "$build" archbench
    PATH=$tools/pocl5/bin:$PATH OCL_ICD_VENDORS=$tools/pocl5/etc/OpenCL/vendors POCL_CACHE_DIR=$scratch \
        every_case "$build/archbench" --device opencl
    grep -q '^opencl0.platform,.*PoCL 5' "$scratch/run/machine.csv"
}

check_other-cards() {
    from_debian clang-19 intel-opencl-icd
    from_conda rocm --no-deps rocm-device-libs=6.4
    make_in "$build" archbench-kernels -DARCHBENCH_TESTS=ON
    python3 "$here/other_cards.py" "$build/archbench-kernels" "$tools/rocm/lib/amdgcn/bitcode" \
        gfx90a gfx942 gfx1100 pvc acm-g10
}

check_nvrtc-11() {
    from_conda cuda11 cudatoolkit=11.8
    make_in "$build" archbench-ship-ptx
    CUDA_HOME=$tools/cuda11 LD_LIBRARY_PATH=$tools/cuda11/lib "$build/archbench-ship-ptx" "$scratch/ptx"
    grep -x 'cuda_version: 11080' "$scratch/ptx/index"
}

check_gcc-8() {
    # shellcheck source=cmake/packages.sh
    source "$root/cmake/packages.sh"
    # shellcheck source=cmake/old_glibc.sh
    source "$root/cmake/old_glibc.sh"
    use_old_glibc "$tools/libraries"
    from_conda gcc8 gcc_impl_linux-64=8.5 sysroot_linux-64=2.28
    CC=$tools/gcc8/bin/x86_64-conda-linux-gnu-gcc make_in "$build/gcc-8" archbench \
        -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    every_case "$build/gcc-8/archbench" --device cpu
    grep -q '^compiler,.* 8\.5' "$scratch/run/machine.csv"
}

# with_mpi NAME PACKAGE: the manual's commands, from the bundle, must use the whole node.
with_mpi() {
    from_conda "$1" "$2"
    [[ -e $build/archbench-bundle.tar.gz ]] || "$root/run_all.sh" --bundle
    tar -C "$scratch" -xf "$build/archbench-bundle.tar.gz"
    export PATH=$scratch/archbench-bundle/bin:$tools/$1/bin:$PATH OMPI_CC=cc MPICH_CC=cc \
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export LD_LIBRARY_PATH=$tools/$1/lib # as its module would
    "$scratch/archbench-bundle/make_mpi.sh" >/dev/null
    local briefly=(--size tiny --device cpu --no-report --tune-time 0 --sample-time 0)
    mpirun -n 2 archbench-mpi run rtm "${briefly[@]}" --out "$scratch/$1-ranks" >/dev/null
    grep mpi.library "$scratch/$1-ranks/machine.csv"
    (($(grep -c ,ok, "$scratch/$1-ranks/results.csv") == 3))
    ! grep crowded "$scratch/$1-ranks/results.csv" || return
    mpirun "${@:3}" archbench run heat "${briefly[@]}" --no-ceilings --out "$scratch/$1/%h" >/dev/null
    grep -x "cpu.threads,$(nproc)" "$scratch/$1"/*/machine.csv
}

check_open-mpi-5() {
    with_mpi open-mpi openmpi=5 --map-by ppr:1:node
}

check_mpich() {
    with_mpi mpich mpich -ppn 1 -n 1
}

check_large-node() {
    make_in "$build" archbench
    HWLOC_SYNTHETIC='package:2 l3:4 [numa] core:32 pu:1' every_case "$build/archbench" --device cpu
    grep -x cpu.threads,256 "$scratch/run/machine.csv"
}

check_arm() {
    from_debian gcc-aarch64-linux-gnu qemu-user
    "$here/aarch64.sh" "$build/aarch64"
}

check_races() {
    from_debian oclgrind
    make_in "$build" archbench
    "$here/oclgrind.sh" "$build/archbench"
}

mapfile -t known < <(compgen -A function check_ | sed s/^check_//)
(($# > 0)) || set -- "${known[@]}"
for name in "$@"; do
    [[ " ${known[*]} " == *" $name "* ]] || { echo "run.sh: the checks are ${known[*]}" >&2 && exit 2; }
done
for name in "$@"; do
    printf '== %s (at %d s)\n' "$name" "$SECONDS"
    ("check_$name")
done
echo "== passed (at $SECONDS s)"
