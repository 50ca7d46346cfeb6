# A job that fills the host lends it to the jobs that it submits, once over.
$ export SLOOP_CPUS=2
$ sbatch -Q -J head -c 2 --wrap 'for i in 1 2 3; do sbatch -Q -J child --wrap "gate child\$SLURM_JOB_ID"; done; touch up; gate head'
$ eventually '[ -e up ]'; sbatch -Q -J stranger --wrap true; squeue -S i -o '%i %j %T'
  JOBID NAME STATE
  1 head RUNNING
  2 child RUNNING
  3 child RUNNING
  4 child PENDING
  5 stranger PENDING
$ sloop why 2 | tail -n 1
    - borrowed the CPUs and memory of job 1, which submitted it, because too little else was free
$ touch child2; await 4 RUNNING

# Borrowers outlive the lender, and are then charged in full.
$ touch head; await 1 COMPLETED; squeue -S i -o '%i %j %T'
  JOBID NAME STATE
  3 child RUNNING
  4 child RUNNING
  5 stranger PENDING
$ touch child3 child4; settle

# So jobs that wait for their own jobs do not deadlock, however deep or wide.
$ sbatch -Q -W -c 2 --wrap "sbatch -W -c 2 --wrap 'sbatch -W -c 32 --wrap \"touch deep\"'"; ls deep
  deep
$ sbatch -Q -W -a 1-2 --wrap 'touch head$SLURM_ARRAY_TASK_ID; gate head1; gate head2; sbatch -W -c 2 --wrap "echo done >>wide"'; cat wide
  done
  done
