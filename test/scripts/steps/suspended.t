# A step from outside says why it waits, and starts once its job is resumed.
$ salloc -Q --no-shell; scontrol suspend 1
$ srun --jobid=1 echo ran >out 2>err &
$ eventually '[ -s err ]'; scontrol resume 1; wait $!; cat err out
  srun: Job 1 step creation temporarily disabled, retrying (Requested operation is presently disabled)
  srun: Step created for StepId=1.0
  ran
