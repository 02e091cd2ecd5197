#!/bin/sh
# For netpipe.ini: netpipe.sh time|verify BYTES, or netpipe.sh version
set -eu

hosts=${ARCHBENCH_HOSTS:-}
if [ -z "$hosts" ] && [ -n "${SLURM_JOB_NODELIST:-}" ]; then
    hosts=$(scontrol show hostnames | head -n 2 | paste -s -d ,)
fi
case $hosts in
?*,?*) ;;
*)
    echo "a network needs two hosts; name them as in ARCHBENCH_HOSTS=node1,node2"
    exit 1
    ;;
esac

# The other host may not have this folder.
exchange() {
    sh mpi.sh -n 2 --host "$hosts" --wdir / NPopenmpi -p 0 -o /dev/null "$@" \
        >"$ARCHBENCH_SCRATCH/said" 2>&1 || { cat "$ARCHBENCH_SCRATCH/said" && exit 126; }
    cat "$ARCHBENCH_SCRATCH/said"
}

case $1 in
time)
    exchange -l "$2" -u "$2"
    # NetPIPE's megabit has 2^20 bits.
    awk -v bytes="$2" '/Mbps/ { rate = $(NF - 4) * 1048576 / 8
        printf "%.0f B/s, %.1f messages/s\n", rate, rate / bytes }' "$ARCHBENCH_SCRATCH/said"
    ;;
verify)
    exchange -i -n 10 -l "$2" -u "$(($2 + 1))"
    grep -q 'Integrity check passed' "$ARCHBENCH_SCRATCH/said"
    ;;
version) echo "between $hosts, with $(mpirun --version | head -n 1)" ;;
esac
