$ salloc -Q --no-shell -N 2 -n 4; export SLURM_JOB_ID=1 SLURM_JOB_NUM_NODES=2 SLURM_NTASKS=4
# A step's nodes must agree with its counts, and with the job's variables.
$ srun -w node1,node2 -N 1 -n 2 true
! srun: error: Unable to create step for job 1: Requested node configuration is not available
? 1
$ srun -N 1 -n 1 -w node1 -x node1 true
! srun: error: Requested node node1 is also in the excluded list.
! srun: error: Job not submitted.
? 1
$ srun -x node2 true
! srun: error: Only allocated 1 nodes asked for 2
! srun: error: Are required nodes explicitly excluded?
? 1
$ srun -r 1 true
! srun: error: --relative and SLURM_JOB_NUM_NODES option incompatible with count of allocated nodes (1+2>2)
? 1
$ srun -N 3 true
! srun: error: Only allocated 2 nodes asked for 3
? 1
$ srun -n 1 -N 1 --begin=now+100 true
! srun: error: --begin is ignored because nodes are already allocated.
$ srun --test-only true
! allocation failure: Requested operation is presently disabled
? 1
