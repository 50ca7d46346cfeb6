$ show() { sbatch -Q -W -o out "$@" && cat out; }
# Counts of GPUs that are not the job's are dropped.
$ SLURM_JOB_GPUS=1 SLURM_STEP_GPUS=1 SLURM_GPUS_ON_NODE=2 show --wrap 'env | grep GPUS; echo step; srun env | grep -c GPUS; true'
  SLURM_STEP_GPUS=1
  step
  0
# Inherited tasks for each node count the job's tasks.
$ SLURM_NTASKS=9 SLURM_NTASKS_PER_NODE=3 show -N 2 --wrap 'printenv SLURM_NTASKS SLURM_NPROCS SLURM_TASKS_PER_NODE'
  6
  6
  1(x2)
# For srun, nothing follows NONE.
$ srun --export=NONE,C=1 /bin/sh -c 'echo "[$C]"'
  []
