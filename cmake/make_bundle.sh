#!/usr/bin/env bash
# make_bundle.sh PROGRAM BUNDLED_PROGRAM PTX_PROGRAM BUILD_FOLDER: writes archbench-bundle.tar.gz
# there. PROGRAM tells where the libraries are; BUNDLED_PROGRAM is the same code, looking in ../lib.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
program=$1 bundled_program=$2 ptx_program=$3 build=$4
bundle=$build/archbench-bundle
system_files=()

carry_conda_licence() {
    local record
    record=$(grep -lF "\"lib/${1##*/}\"" "${1%/lib/*}"/conda-meta/*.json | head -n 1)
    cp -RLT "$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")/info/licenses" \
        "$bundle/licences/$(basename "$record" .json)" 2>/dev/null ||
        grep '"license":' "$record" >"$bundle/licences/$(basename "$record" .json)"
}

# All at once, as dpkg reads its whole database for each question.
carry_system_licences() {
    local package licence
    for package in $({
        dpkg -S "$@" "${@#/usr}" || true
        rpm -qf --queryformat '%{NAME}: \n' "$@" || true
    } 2>/dev/null | grep -oE '^[^ :]+:' | tr -d : | sort -u); do
        for licence in "/usr/share/doc/$package/copyright" "/usr/share/licenses/$package"; do
            [[ ! -e $licence ]] || cp -RL "$licence" "$bundle/licences/$package"
        done
    done
}

# Copies a library, and sees to the licence that its package has.
carry() {
    local real
    real=$(readlink -f "$1")
    install -m 644 "$real" "$2"
    if [[ -d ${real%/lib/*}/conda-meta ]]; then
        carry_conda_licence "$real"
    else
        system_files+=("$real")
    fi
}

rm -rf "$bundle"
mkdir -p "$bundle"/{bin,lib/fallback,licences}
install -m 755 "$bundled_program" "$bundle/bin/archbench"
install -m 755 "$root/cmake/bundle_run_all.sh" "$bundle/run_all.sh"
cp -R "$root/README.md" "$root/LICENSE" "$root"/{cases,docs,mixes,slurm,results/reference} "$bundle"
install -D -m 644 -t "$bundle/machines" "$root"/suite/tender/{projection/published,parts}.csv
"$ptx_program" "$bundle/lib/ptx"

# The C library must be the machine's own, because its GPU drivers are built against that.
carry_needs_of() {
    local name path
    while read -r name _ path; do
        case $name in
        libc.so.* | libm.so.* | libdl.so.* | libpthread.so.* | librt.so.* | *ld-linux*) ;;
        *) carry "${path% (*}" "$bundle/lib/$name" ;;
        esac
        [[ $name != libhwloc.so.* ]] || libraries=$(dirname "${path% (*}")
    done < <(ldd "$1" | grep '=>')
}
carry_needs_of "$program"

# The program seeks this name first.
papi=$(find "$libraries/" -maxdepth 1 -name 'libpapi.so*' -print -quit)
if [[ -n $papi ]]; then
    carry "$papi" "$bundle/lib/libpapi.so"
    carry_needs_of "$papi"
else
    echo "There is no PAPI here, so the bundle needs one on its target to count events."
fi

# All of archbench-mpi that depends on which MPI it is, as source.
install -m 755 "$root/cmake/bundle_make_mpi.sh" "$bundle/make_mpi.sh"
install -D -m 644 -t "$bundle/mpi" "$build"/libarchbench_{commands,core}.a \
    "$build/generated/archbench_registry.c" "$root"/suite/mpi/*.c
(cd "$root" && find base backends benchmarks harness plots suite -name '*.h' \
    -exec cp --parents -t "$bundle/mpi" {} +)

# For machines that have a GPU's OpenCL driver but no loader. The machine's own comes first.
for folder in "$libraries" "/usr/lib/$(uname -m)-linux-gnu" /usr/lib64; do
    if [[ -e $folder/libOpenCL.so.1 ]]; then
        carry "$folder/libOpenCL.so.1" "$bundle/lib/fallback/libOpenCL.so.1"
        break
    fi
done

carry_gnuplot() {
    local name path
    install -D -m 755 "$root/cmake/bundle_gnuplot.sh" "$bundle/lib/gnuplot/gnuplot"
    carry "$1" "$bundle/lib/gnuplot/program"
    while read -r name _ path; do
        case $name in
        */ld-linux*) carry "$name" "$bundle/lib/gnuplot/loader" ;;
        lib*) carry "${path% (*}" "$bundle/lib/gnuplot/$name" ;;
        esac
    done < <(ldd "$1")
    chmod 755 "$bundle"/lib/gnuplot/{loader,program}
}
if gnuplot=$(command -v gnuplot); then
    carry_gnuplot "$gnuplot"
else
    echo "There is no gnuplot here, so the bundle needs one on its target to draw charts."
fi

((${#system_files[@]} == 0)) || carry_system_licences "${system_files[@]}"

glibc=$(cat "$bundle"/bin/* "$bundle"/lib/*.so* "$bundle"/lib/fallback/* 2>/dev/null |
    grep -aoE 'GLIBC_2\.[0-9]+' | sort -V | tail -n 1) || true
echo "The bundle needs glibc ${glibc#GLIBC_} or later."

tar -C "$build" --owner=0 --group=0 -czf "$bundle.tar.gz" archbench-bundle
rm -rf "$bundle"
