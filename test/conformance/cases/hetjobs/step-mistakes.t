$ salloc -Q --no-shell -n 1 -w node1 : -n 2 -w node2
$ srun --jobid=1 --het-group=0 true : --het-group=0 true
! srun: fatal: Duplicate het groups in single srun not supported
? 1
$ srun --jobid=1 true : true : true
! srun: error: Attempt to run a job step with het group value of 2, but the job allocation has maximum value of 1
? 1
$ srun --jobid=2 true
! srun: error: Unable to confirm allocation for job 2: Job not heterogeneous job leader
! srun: Check SLURM_JOB_ID environment variable. Expired or invalid job 2
? 1
# The components are taken in their own order, and form one PMI world.
$ srun --jobid=1 -l --het-group=1,0 --mpi=pmi2 -n 1 sh -c 'echo $SLURMD_NODENAME $PMI_RANK $PMI_SIZE' | sort
  0: node1 0 2
  1: node2 1 2
$ scancel 1
# In an ordinary job, each part needs nodes of its own.
$ salloc -Q -n 2 srun -n 1 true : -n 1 true
! srun: error: Allocation failure of 1 nodes: job size of 1, already allocated 1 nodes to previous components.
? 1
