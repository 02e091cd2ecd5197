#!/usr/bin/env bash
# Sets up, builds and runs archbench. It stays in the caller's folder, so relative paths work.
set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")" && pwd)
build=${ARCHBENCH_BUILD:-$root/build}
# shellcheck source=cmake/packages.sh
source "$root/cmake/packages.sh"
# shellcheck source=cmake/old_glibc.sh
source "$root/cmake/old_glibc.sh"

usage() {
    cat <<'TEXT'
Usage: ./run_all.sh [--quick] [--yes] [--no-install] [CASE]... [OPTION]...
       ./run_all.sh --test [--quick]   build and run the tests, or those that take a minute in all
       ./run_all.sh --bundle           make build/archbench-bundle.tar.gz, which needs no compiler

Installs what is missing, builds archbench, and runs every case on every device.

  --quick        small sizes, for a first look
  --yes          use sudo without asking
  --no-install   never install; print the install line instead

Cases and other options go to `archbench run`; see `build/archbench run --help`.
CC, CFLAGS, CMAKE_PREFIX_PATH and CUDA_HOME choose the tools, and ARCHBENCH_BUILD the build folder.

Examples:
  ./run_all.sh --quick
  ./run_all.sh cmp --input line.su --save --label 'offer B'
TEXT
}

# Runs a build step quietly, and shows its output only if it fails.
step() {
    "$@" >"$build/last-step.log" 2>&1 && return
    # In a parallel build, the progress of other files follows the error.
    grep -v '^\[ *[0-9]*%\]' "$build/last-step.log" | tail -n 40 >&2 || true
    die 1 "the build failed; the whole output is in $build/last-step.log"
}

configure() {
    # CMake remembers its tools, so it starts afresh when the user's choice of them has changed.
    local choices="$root|${CC:-}|${CFLAGS:-}|${CMAKE_PREFIX_PATH:-}|${CUDA_HOME:-}|${CPATH:-}"
    if [[ $(cat "$build/choices" 2>/dev/null) != "$choices" ]]; then
        rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
    fi
    step env "CMAKE_INCLUDE_PATH=${CMAKE_INCLUDE_PATH:-}:${CPATH:-}:${C_INCLUDE_PATH:-}" \
        "CMAKE_LIBRARY_PATH=${CMAKE_LIBRARY_PATH:-}:${LIBRARY_PATH:-}" \
        cmake -S "$root" -B "$build" -DCMAKE_BUILD_TYPE=Release "-DARCHBENCH_TESTS=$1"
    grep 'built without' "$build/last-step.log" >&2 || true
    printf '%s\n' "$choices" >"$build/choices"
}

compile() {
    local toolset
    mkdir -p "$build" 2>/dev/null || true
    [[ -w $build ]] || die 2 "cannot write to $build; set ARCHBENCH_BUILD to another folder"
    say "building in $build"
    if wants_toolset && toolset=$(find_toolset); then
        export CC=$toolset
    fi
    configure "$1"
    step cmake --build "$build" --parallel "$(nproc)" --target "$2"
}

# A compiler that the user names is the one to use, and --no-install fetches nothing.
bundle() {
    local archive=$build/archbench-bundle.tar.gz
    if [[ -z ${CC:-} && $consent != never ]] && has_program micromamba &&
        mkdir -p "$build" && use_old_glibc "$(cd "$build" && pwd)/toolchain"; then
        build=$build/for-old-glibc
    else
        say "building with this system's libraries; with micromamba, it would start on glibc 2.28"
    fi
    compile OFF bundle
    grep -E '^(The bundle needs|There is no (NVRTC|PAPI|gnuplot))' "$build/last-step.log" >&2 || true
    [[ $build/archbench-bundle.tar.gz -ef $archive ]] || mv "$build/archbench-bundle.tar.gz" "$archive"
    printf '%s\n' "$archive"
}

mode=run
consent=ask
passed=()
while (($# > 0)); do
    argument=$1
    shift
    case $argument in
    --) passed+=(-- "$@") && break ;;
    -h | --help) usage && exit ;;
    --test | --bundle)
        [[ $mode == run ]] || die 2 "give --test or --bundle, not both"
        mode=${argument#--}
        ;;
    --yes) [[ $consent == never ]] || consent=yes ;;
    --no-install) consent=never ;;
    *) passed+=("$argument") ;;
    esac
done
labels=.
if [[ $mode == test && ${passed[*]:-} == --quick ]]; then
    labels=quick passed=()
fi
[[ $mode == run || ${#passed[@]} -eq 0 ]] || die 2 "--$mode takes no '${passed[0]}'; leave it out"

provide_packages "$mode" "$consent"
case $mode in
test)
    compile ON all
    # More than the processors, as many tests wait for a part of their time.
    exec ctest --test-dir "$build" --label-regex "$labels" --parallel "$(($(nproc) + 2))" \
        --output-on-failure --no-tests=error
    ;;
bundle)
    bundle
    ;;
run)
    compile OFF programs
    [[ ! -w $root ]] || export ARCHBENCH_RESULTS=${ARCHBENCH_RESULTS:-$root/results}
    exec "$build/archbench" run ${passed[@]+"${passed[@]}"}
    ;;
esac
