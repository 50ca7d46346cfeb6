# A head job that holds the host lends to a job that its own job has submitted.
$ export SLOOP_CPUS=2; printf '#!/bin/sh\nsbatch -Q -d afterok:$SLURM_JOB_ID --wrap "touch done"\n' >first.sh
$ sbatch -Q -W -c 2 --wrap 'sbatch -Q first.sh; gate done'; settle; sacct -nXP -o state
  COMPLETED
  COMPLETED
  COMPLETED
