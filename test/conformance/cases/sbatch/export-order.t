# Of two items for one name the later wins, ALL included, and the submitter's SLURM_* variables always do.
$ export A=outer SLURM_MINE=outer
$ job() { sbatch -Q --wait -o got "$@" --wrap 'echo "${A-unset} ${B-unset} ${SLURM_MINE-unset} ${SLURM_EXPORT_ENV-unset}"'; cat got; }
$ job --export=ALL,A=given; job --export=A=given,B=given,ALL; job --export=A=given,A; job --export=ALL,SLURM_MINE=given
  given unset outer ALL,A=given
  outer given outer A=given,B=given,ALL
  outer unset outer A=given,A
  outer unset outer ALL,SLURM_MINE=given

# With a file, NONE passes nothing at all, and steps are not told of the list.
$ printf 'A=file\0PATH=/usr/bin:/bin\0' >vars
$ job --export-file=vars --export=B=given; job --export-file=vars --export=NONE
  file given unset unset
  unset unset unset unset

# The job learns how nice its submitter was.
$ sbatch -Q --wait -o before --wrap 'echo $SLURM_PRIO_PROCESS'; nice -n 1 sbatch -Q --wait -o after --wrap 'echo $SLURM_PRIO_PROCESS'
$ echo $(($(cat after) - $(cat before)))
  1

# A colon never reaches the script.
$ printf '#!/bin/sh\necho "$@"\n' >args.sh; sbatch -Q --wait -o got args.sh a : b; cat got
  a b
