# A component that is cancelled alone stays so across a restart, and its job can no longer be requeued.
$ export SLOOP_CPUS=2; sbatch -Q -n1 : -n1 --wrap 'srun --het-group=1 sh -c "touch up; exec sleep 600"; gate go'; eventually 'test -e up'
$ scancel 1+1; sloop stop 2>/dev/null; eventually 'squeue -h -t ca | grep 1+1'; squeue -h -o '%i %t'
  1+0 R
$ scontrol update job=1+0 Requeue=1; scontrol requeue 1
! Requested operation is presently disabled for job 1+0
! Requested operation is presently disabled for job 1
? 1
$ scancel 1+0; settle; sacct -nPX -o JobID,State | sed 's/ by .*//'
  1+0|CANCELLED
  1+1|CANCELLED
