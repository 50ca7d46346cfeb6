# A failed node tells nothing of how its steps ended.
$ sbatch -Q --no-requeue -w node1 --wrap 'trap "exit 4" TERM; srun sh -c "touch up; exec sleep 600" 2>/dev/null & wait'; eventually 'test -e up'
$ admin scontrol update NodeName=node1 State=DOWN Reason=broken; await 1 NODE_FAIL; settle
$ scontrol show job 1 | grep -oE '(JobState|Reason|ExitCode)=[^ ]*'
  JobState=NODE_FAIL
  Reason=NodeDown
  ExitCode=0:1
$ sacct -P -o JobID,State,ExitCode,DerivedExitCode,FailedNode
  JobID|State|ExitCode|DerivedExitCode|FailedNode
  1|NODE_FAIL|1:0|0:0|node1
  1.batch|CANCELLED|||
  1.0|CANCELLED|||
