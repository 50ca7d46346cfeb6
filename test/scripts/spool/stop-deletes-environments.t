# No dispatcher is there to delete the environments of ended jobs in time, so they go at once.
$ SECRET=open-sesame sbatch -Q -W --wrap true; sbatch -Q -H --wrap 'echo $KEPT' --export=KEPT=still-here
$ payloads() { grep -c '"Payload"' $SLOOP_SPOOL/data/journal; }; payloads; sloop stop 2>/dev/null; payloads
  2
  1
# The job is still in the queue with its script, but cannot run again.
$ squeue -h -t all -j 1 -o %T; scontrol write batch_script 1 - | tail -n 1; scontrol requeue 1
  COMPLETED
  true
! scontrol: error: the job's environment is no longer in the spool; submit it again
! Requested operation is presently disabled for job 1
? 1
$ scontrol release 2; await 2 COMPLETED; cat slurm-2.out
  still-here
