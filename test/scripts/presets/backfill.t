# A constraint picks the kind of GPU, and each job leaves a summary.
$ sloop init backfill >/dev/null; sed -i.old 's/^gpus_from_zero/gpus = "pretend"\
> &/' $SLOOP_CONF
$ sbatch -Q -W -A climate -q research -C a100_80 -G 1 --wrap 'echo $SLURMD_NODENAME'; cat slurm-1.out; ls slurm-1.*
  bask-pg03
  slurm-1.out
  slurm-1.stats
# A project has only its own QOS, and an array at most 4096 tasks.
$ sbatch -A course -q research --wrap true
! sbatch: error: Batch job submission failed: Invalid qos specification
? 1
$ sbatch --array=1-4097 --wrap true
! sbatch: error: Batch job submission failed: Invalid job array specification
? 1
# A job's GPUs are numbered from 0, whichever it holds.
$ sbatch -Q -w bask-pg01 -G 2 --wrap 'gate go'; srun -w bask-pg01 -G 2 printenv SLURM_STEP_GPUS CUDA_VISIBLE_DEVICES
  2,3
  0,1
$ touch go; settle
