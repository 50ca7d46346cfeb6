# A job that is cancelled while it is suspended is killed at once.
$ sbatch -Q --wrap 'trap "echo heard" TERM; srun sh -c "touch up; exec sleep 100"'; eventually '[ -e up ]'
$ admin scontrol suspend 1; await 1 SUSPENDED; scancel 1; settle; grep -o '\*\*\*.*\|heard' slurm-1.out | sort
$ sacct -nP -o JobID,State,ExitCode | sed 's/ by [0-9]*//'
  1|CANCELLED|0:0
  1.batch|CANCELLED|0:9
  1.0|CANCELLED|0:9

# No step starts in a suspended job.
$ sbatch -Q --wrap 'touch up2; gate go'; eventually '[ -e up2 ]'; admin scontrol suspend 2; await 2 SUSPENDED; timeout 10 srun --jobid=2 -I true
! srun: error: Unable to create step for job 2: Requested operation is presently disabled
? 1
