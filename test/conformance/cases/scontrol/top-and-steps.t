$ sbatch -Q -N2 --exclusive --wrap 'srun -N1 -n1 gate go'; eventually 'scontrol show step 1.0'
# top gives a job the best priority of its owner's, and those that had it give way.
$ for n in 0 0 0; do sbatch -Q -q high --nice=$n --wrap true; done; admin scontrol top 4; squeue -h -t pd -S i -o '%i %Q %y'
  2 999 1
  3 999 1
  4 1000 0
# A step's limit is only ever set, and a job's id stands for all its steps.
$ admin scontrol update step=1 timelimit=5; scontrol show step 1 | grep -o 'TimeLimit=.*'
  TimeLimit=00:05:00
  TimeLimit=00:05:00
$ admin scontrol update step=1.0 timelimit+=5
! Update of this parameter is not supported: timelimit+=5
! Request aborted
? 1
$ scontrol --json listjobs node1 | sed -n 2,6p; scontrol listjobs gpu1
    "jobs": [
      {
        "job_id": 1
      }
    ],
! No slurmstepd's found on this node
? 1
# A job without a script has no batch shell to signal.
$ salloc -Q -p gpu sh -c 'scancel -b -s USR1 $SLURM_JOB_ID; echo $?'
  217
! scancel: error: Kill job error on job id 5: Job script not specified
