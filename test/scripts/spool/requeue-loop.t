# A job that keeps requeueing itself at once is slowed down, after a few free restarts.
$ sbatch --wrap 'echo >>runs; scontrol requeue $SLURM_JOB_ID; exec sleep 999'
  Submitted batch job 1
$ reason 1 BeginTime; scancel 1; settle; [ $(wc -l <runs) -ge 6 ] && [ $(wc -l <runs) -le 12 ] && echo slowed
  slowed
# The command that requeues its own job is not killed before it can say that it did.
$ sbatch -Q -W --wrap 'trap : TERM; [ -n "$SLURM_RESTART_COUNT" ] || { scontrol requeue $SLURM_JOB_ID; echo $? >status; }'; cat status
  0
