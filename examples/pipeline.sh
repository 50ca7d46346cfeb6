#!/bin/bash
# A small pipeline: prepare, four tasks side by side, a merge, and a branch for failure.
set -eu

prepare=$(sbatch --parsable --job-name=prepare --wrap 'seq 100 >numbers')
# shellcheck disable=SC2016 # the job expands the variable
sum=$(sbatch --parsable --job-name=sum --array=0-3 --dependency="afterok:$prepare" \
  --wrap 'awk -v part=$SLURM_ARRAY_TASK_ID "NR % 4 == part { s += \$1 } END { print s }" numbers >part.$SLURM_ARRAY_TASK_ID')
sbatch --quiet --job-name=merge --dependency="afterok:$sum" --wrap "awk '{ s += \$1 } END { print s }' part.* >total"
sbatch --quiet --job-name=alert --dependency="afternotok:$sum" --wrap 'echo a task failed'
