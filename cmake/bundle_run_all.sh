#!/bin/sh
# The bundle's run_all.sh. It never builds or installs: all that it needs is beside it.
set -eu

root=$(cd "$(dirname "$(readlink -f "$0")")" && pwd)

command=
for argument in "$@"; do
    shift
    case $command$argument in
    --) command=started && set -- "$@" -- ;;
    --yes | --no-install) ;;
    --test | --bundle)
        echo "run_all.sh: $argument needs the source; run it in a checkout" >&2
        exit 2
        ;;
    *) set -- "$@" "$argument" ;;
    esac
done

[ ! -w "$root" ] || export ARCHBENCH_RESULTS="${ARCHBENCH_RESULTS:-$root/results}"
exec "$root/bin/archbench" run "$@"
