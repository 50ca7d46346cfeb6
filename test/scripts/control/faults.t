# Each fault takes the path of the real one: its line in the log, its state, and its requeue.
$ printf '#!/bin/sh\n#SBATCH --open-mode=append\n[ -z "$SLURM_RESTART_COUNT" ] || exec echo again\ntouch up.$SLURM_JOB_ID; exec sleep 600\n' >job.sh
$ suffer() { local id; id=$(sbatch --parsable "${@:2}" job.sh); eventually "test -e up.$id"; sloop inject $1 $id; settle; sed 's/^[^ ]* error: //' slurm-$id.out; sacct -nXPD -j $id -o State; }
$ suffer timeout
  *** JOB 1 ON ... DUE TO TIME LIMIT ***
  TIMEOUT
$ suffer oom
  Detected 1 oom_kill event in StepId=2.batch. Some of the step tasks have been OOM Killed.
  OUT_OF_MEMORY
$ suffer preempt
  *** JOB 3 ON ... DUE TO PREEMPTION ***
  again
  PREEMPTED
  COMPLETED
$ suffer preempt --no-requeue
  *** JOB 4 ON ... DUE TO PREEMPTION ***
  PREEMPTED
$ suffer node-fail
  *** JOB 5 ON ... DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***
  again
  NODE_FAIL
  COMPLETED
$ suffer node-fail --no-requeue
  *** JOB 6 ON ... DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***
  NODE_FAIL
$ sloop inject oom 1 99
! sloop inject: error: job 1: Job is not running
! sloop inject: error: job 99: Invalid job id specified
? 1
$ sloop inject flood 1
! sloop inject: error: give a fault (timeout, oom, preempt or node-fail), then a job
? 2
