# beside 'OPTION...' SCRIPT: in a job, runs SCRIPT while a step with those options runs.
$ cat >beside <<'END'
> #!/bin/bash
> srun $1 sh -c "touch up$SLURM_JOB_ID; gate down$SLURM_JOB_ID" &
> gate up$SLURM_JOB_ID; eval "$2"; touch down$SLURM_JOB_ID; wait
> END
$ chmod +x beside
# Even a step that overlaps needs its memory for each CPU to be free.
$ salloc -Q --mem-per-cpu=100 ./beside '' 'srun --overlap echo a; srun --overlap --mem=0 printenv SLURM_STEP_ID'
  2
! srun: error: Unable to create step for job 1: Memory required by task is not available
# A node where a step overlaps is not idle.
$ salloc -Q -N 2 -n 8 ./beside '-N 1 -n 1 --overlap' 'for i in 1 2; do srun -N 1 -n 1 --exact printenv SLURMD_NODENAME; done'
  node2
  node2
# A step that is to fill its nodes waits for all of their CPUs.
$ salloc -Q -N 1 -c 2 --exclusive ./beside '-n 1' 'srun -I true'
! srun: error: Unable to create step for job 3: Requested nodes are busy
# A step that asks for no memory holds none.
$ salloc -Q -n 2 ./beside '-n 1 --exact' 'srun -I -n 1 --exact --mem=1000 echo fits'
  fits
# From outside, a step is told of the memory that the job asked for, and is not warned of its tasks.
$ settle; salloc -Q --no-shell -n 2 --mem-per-cpu=200
$ srun --jobid=5 -N 1 -n 2 --ntasks-per-node=1 printenv SLURM_MEM_PER_CPU
  200
  200
$ srun --jobid=5 --mem=100 sh -c 'ulimit -m'
  102400
# A step that overcommits holds its CPUs, though it is accounted none.
$ salloc -Q -n 1 ./beside '-n 2 -O --exact' 'srun -I -n 1 -O --exact true'
! srun: error: Unable to create step for job 6: Requested nodes are busy
