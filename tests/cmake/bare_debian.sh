#!/usr/bin/env bash
# bare_debian.sh FOLDER [MIRROR]: runs every case in a bare Debian root that it makes there: from a
# clone of the last commit, from its Debian package, and from its bundle. Needs root and debootstrap.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
mkdir -p "$1"
folder=$(cd "$1" && pwd)
job='--quick --out /run-folder'

start_bare() {
    rm -rf --one-file-system "$folder/machine"
    cp -a "$folder/bare" "$folder/machine"
}

# The mounts end with the command, as they are in a namespace of its own.
inside() {
    # shellcheck disable=SC2016
    unshare --mount sh -c 'for name in proc sys dev; do mount --rbind "/$name" "$1/$name"; done
        exec chroot "$1" env -i PATH=/usr/bin:/usr/sbin HOME=/root bash -ec "$2"' \
        - "$folder/machine" "$1" >>"$folder/log" 2>&1 || {
        tail -n 30 "$folder/log" >&2
        exit 1
    }
}

# expect_results NAME PROGRAM: also that it finds its mixes, parts and files of cases.
expect_results() {
    local run=$folder/machine/run-folder
    inside "$2 rank --part B200 --part MI300X --mix seismic | grep forecast
        $2 run disk-write 2>&1 | grep 'install fio'"
    if tail -n +2 "$run/results.csv" | grep -v ,ok, >&2 || ! grep -q 'image/svg' "$run/report.html"; then
        exit 1
    fi
    echo "$1: $(grep -c ,ok, "$run/results.csv") results, $(find "$run" -name '*.svg' | wc -l) charts"
}

if [[ ! -d $folder/bare ]]; then
    debootstrap --variant=minbase bookworm "$folder/draft" "${@:2}" >"$folder/log"
    mv "$folder/draft" "$folder/bare"
fi

start_bare
git clone --quiet "file://$root" "$folder/machine/clone"
inside "/clone/run_all.sh $job"
expect_results clone /clone/build/archbench
inside '/clone/run_all.sh --bundle; apt-get install -y --no-install-recommends dpkg-dev file
    cd /clone/build; cpack'
mv "$folder"/machine/clone/build/archbench{_*.deb,-bundle.tar.gz} "$folder"

start_bare
cp "$folder"/archbench_*.deb "$folder/machine"
inside "apt-get update; apt-get install -y /archbench_*.deb; archbench run $job"
expect_results package archbench

start_bare
tar -C "$folder/machine" -xf "$folder/archbench-bundle.tar.gz"
inside "/archbench-bundle/run_all.sh $job"
expect_results bundle /archbench-bundle/bin/archbench
