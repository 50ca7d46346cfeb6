# The throttle also holds back tasks that have records of their own.
$ sbatch -Q -H -a 1-3%1 --wrap 'gate go.$SLURM_ARRAY_TASK_ID'; for i in 1 2; do scontrol update job 1_$i Comment=own; done; scontrol release 1
$ eventually '[ "$(squeue -h -r -o %r | sort | paste -sd,)" = JobArrayTaskLimit,JobArrayTaskLimit,None ]'; squeue -h -r -o '%T %r' | sort
  PENDING JobArrayTaskLimit
  PENDING JobArrayTaskLimit
  RUNNING None

# A task cannot depend on itself.
$ touch go.1 go.2 go.3; settle; sbatch -H -a 1-2 --wrap true; scontrol update job 4_2 Dependency=after:4_2
  Submitted batch job 4
! 4_[2]: Job dependency problem
? 1
