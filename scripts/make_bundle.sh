#!/usr/bin/env bash
# make_bundle.sh PROGRAM BUNDLED_PROGRAM BUILD_FOLDER: writes archbench-bundle.tar.gz there.
# PROGRAM tells where the libraries are; BUNDLED_PROGRAM is the same code, looking in ../lib.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
program=$1 bundled_program=$2 build=$3
bundle=$build/archbench-bundle

# Copies a library, and the licence that its package has.
carry() {
    local real package licence
    real=$(readlink -f "$1")
    install -m 644 "$real" "$2"
    package=$({ dpkg -S "$real" || dpkg -S "${real#/usr}" ||
        rpm -qf --queryformat '%{NAME}' "$real"; } 2>/dev/null) || return 0
    for licence in "/usr/share/doc/${package%%:*}/copyright" "/usr/share/licenses/$package"; do
        [[ ! -e $licence ]] || cp -RL "$licence" "$bundle/licences/${package%%:*}"
    done
}

rm -rf "$bundle"
mkdir -p "$bundle"/{bin,lib/fallback,licences}
install -m 755 "$bundled_program" "$bundle/bin/archbench"
install -m 755 "$root/scripts/bundle_run_all.sh" "$bundle/run_all.sh"
cp -R "$root/README.md" "$root/LICENSE" "$root"/{docs,machines,mixes,slurm} "$bundle"

# The C library must be the machine's own, because its GPU drivers are built against that.
while read -r name _ path; do
    case $name in
    libc.so.* | libm.so.* | libdl.so.* | libpthread.so.* | librt.so.* | *ld-linux*) ;;
    *) carry "${path% (*}" "$bundle/lib/$name" ;;
    esac
done < <(ldd "$program" | grep '=>')

# For machines that have a GPU's OpenCL driver but no loader. The machine's own comes first.
for loader in "/usr/lib/$(uname -m)-linux-gnu/libOpenCL.so.1" /usr/lib64/libOpenCL.so.1; do
    [[ ! -e $loader ]] || carry "$loader" "$bundle/lib/fallback/libOpenCL.so.1"
done

tar -C "$build" --owner=0 --group=0 -czf "$bundle.tar.gz" archbench-bundle
rm -rf "$bundle"
