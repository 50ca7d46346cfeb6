# A job that requeues itself while it is being ended keeps, in accounting, the state in which it was ended.
$ cat >job.sh <<'EOF'
> #!/bin/bash
> trap 'squeue -h -j $SLURM_JOB_ID -o "%T %r"; scontrol requeuehold $SLURM_JOB_ID; echo "status $?"; exit 0' TERM
> touch up.$SLURM_JOB_ID
> while :; do gate never & wait; done
> EOF
$ PATIENCE=150; sbatch -Q job.sh; sbatch -Q -t 1 job.sh; eventually 'test -e up.1 -a -e up.2'
$ scancel 1; eventually 'grep status slurm-1.out && grep status slurm-2.out'; grep -hv -e CANCELLED -e Terminated slurm-[12].out
  COMPLETING None
  status 0
  COMPLETING TimeLimit
  status 0
$ eventually '! squeue -h -o %T | grep COMPLETING'; squeue -t all -S i -o '%i %T %r'
  JOBID STATE REASON
  1 PENDING job requeued in held state
  2 PENDING job requeued in held state
$ eventually '! sacct -nXD -o State | grep RUNNING'; sacct -nXPD -o JobID,State | grep -v PENDING | cut -d' ' -f1 | sort
  1|CANCELLED
  2|TIMEOUT
