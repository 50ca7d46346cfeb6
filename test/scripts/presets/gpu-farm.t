# gpumem picks the smallest card that is large enough.
$ sloop init gpu-farm >/dev/null; printf '[runner]\ngpus = "pretend"\n' >>$SLOOP_CONF
$ for size in 10g 20g 30g; do srun -q low -n 1 --gpus-per-task=1 --gres=gpumem:$size printenv SLURMD_NODENAME; done
  dlc-drowzee
  dlc-articuno
  dlc-groudon
# A second command can look into a running job.
$ sbatch -Q -q low -N 10 --exclusive --gpus-per-node=1 --wrap 'gate go'; await 4 RUNNING; srun -s -N 1 -n 1 --jobid 4 printenv SLURM_JOB_ID
  4
# A high job takes a low one's place, which is queued again.
$ srun -Q -q high -G 1 true; touch go; settle; sacct -nXDP -j 4 -o state
  PREEMPTED
  COMPLETED
