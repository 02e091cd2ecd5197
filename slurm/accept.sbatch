#!/bin/bash
#SBATCH --job-name=archbench
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --mem=0
#SBATCH --time=1:00:00
#SBATCH --no-kill
#
# Runs archbench once on every node of the job, then names the nodes that are slow, invalid or
# missing. The job fails if there are any. DIR must be on a file system that all nodes share.
#
#   sbatch --nodes 64 --gpus-per-node 4 accept.sbatch DIR [run's options]
#
# ARCHBENCH names the program if it is not on the PATH, and EXPECT a file of expectations.
set -euo pipefail

program=${ARCHBENCH:-archbench}
folder=${1:?name a folder for the runs, as in: sbatch --nodes 64 accept.sbatch acceptance}
shift

if [[ -n $(ls -A "$folder" 2>/dev/null) ]]; then
    echo "$folder is not empty, and earlier runs would be judged as these; name a new one" >&2
    exit 2
fi
mkdir -p "$folder"

# A node that fails must neither stop the others nor keep the verdict from being given.
srun --whole --cpu-bind=none --kill-on-bad-exit=0 --wait=0 --no-kill --output="$folder/%N.log" \
    "$program" run --out "$folder/%h" "$@" || true

"$program" fleet "$folder" --hosts "$SLURM_JOB_NODELIST" ${EXPECT:+--expect "$EXPECT"}
