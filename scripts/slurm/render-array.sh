#!/usr/bin/env bash
# One task of a Slurm job array that shares a run of headlight. Submitting it again carries on where it stopped.
#
#   sbatch --wait --array=1-8 render-array.sh render --from meshes.txt -o 'thumbs/{path}.png'
#   headlight merge timings/*.json -o all.json
#
# Submit the whole array each time: its size is the number of shards.
#SBATCH --job-name=headlight
#SBATCH --output=headlight-%A-%a.log
set -euo pipefail

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
# exec, so that Slurm's SIGTERM reaches headlight, which then finishes its files and writes its timings.
exec "${HEADLIGHT:-headlight}" "$@" --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --resume --jobs "${SLURM_CPUS_ON_NODE:-1}" \
  --timings "timings/$SLURM_ARRAY_JOB_ID-$shard.json"
