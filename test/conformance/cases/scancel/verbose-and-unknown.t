$ sbatch --wrap true; settle; sbatch --wrap 'gate go'; sbatch -H -J many -a 1-9 --wrap true; sbatch -H -n1 : -n1 --wrap true; await 2 RUNNING
  Submitted batch job 1
  Submitted batch job 2
  Submitted batch job 3
  Submitted batch job 4
# -v says what is done, and what a plain scancel passes over.
$ scancel -v 99
! scancel: Terminating job 99
! scancel: error: Kill job error on job id 99: Invalid job id specified
$ scancel -v 1
! scancel: Terminating job 1
! scancel: error: Kill job error on job id 1: Job/step already completing or completed
$ scancel -v 3_9
! scancel: Terminating job 3_9
$ scancel -v -n many '3_[7-8]'; squeue -h -j 3 -o %i
  3_[1-6]
! scancel: Terminating job 3_7
! scancel: Terminating job 3_8
$ scancel -v -n none -p batch -A a -q b -t pd -w node1 -R r
! scancel: error: No active jobs match ALL job filters, including: account=a job_name=none nodelist=node1 partition=batch qos=b reservation=r state=PENDING 
$ scancel -v -s USR1 2
! scancel: Signal 10 to job 2
# With a filter, a signal or a step, an unknown job is an error.
$ scancel -n none 99
! scancel: error: Kill job error on job id 99: Invalid job id specified
? 1
$ scancel -b 99
! scancel: error: Kill job error on job id 99: Invalid job id specified
? 1
$ scancel -f 99
$ scancel -s KILL 99
! scancel: error: Kill job error on job id 99: Invalid job id specified
? 1
$ scancel -Q -s USR1 99
? 1
$ scancel 99.0
! scancel: error: Kill job error on job step id 99.0: Invalid job id specified
? 1
$ scancel -s USR1 2.5
$ scancel 99,
! scancel: error: Invalid job id 
? 1
$ scancel -s 0 2
! Unknown job signal: 0
? 1
$ scancel -t R,PD
! Invalid job state specified: R,PD
! Valid job states are PENDING, RUNNING, and SUSPENDED
? 1
$ scancel -M nowhere 2
! scancel: error: No cluster 'nowhere' known by database.
! scancel: error: 'nowhere' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.
! scancel: fatal: Could not get cluster information
? 1
$ SCANCEL_BATCH=x scancel 99
! scancel: error: Unrecognized SCANCEL_BATCH value: x
$ SCANCEL_STATE=x scancel 99
! Unrecognized SCANCEL_STATE value: x
! Valid job states are PENDING, RUNNING, and SUSPENDED
? 1
# A waiting heterogeneous job goes whole or not at all.
$ scancel 4+1
! scancel: error: Kill job error on job id 4+1: Operation not permitted on individual component of heterogeneous job
? 60
$ scancel 4; squeue -h -S i -o %i
  2
  3_[1-6]
$ scancel -s STOP 2; eventually 'squeue -h -j 2 -o %t | grep ST'; scancel -s CONT 2; await 2 RUNNING
$ scancel -b 3; squeue -h -o %i
  2
