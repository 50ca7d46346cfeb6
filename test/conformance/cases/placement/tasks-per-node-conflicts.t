# Counts of tasks, nodes and tasks per node that contradict each other.
$ run() { id=$(sbatch --parsable -t 5 "$@" --wrap 'gate go') || return; await $id RUNNING; squeue -h -j $id -o '%D %C'; scancel $id; settle; }
$ run -N 1 -n 1 --ntasks-per-node=2 --exclusive
  1 4
$ run -N 1 -n 2 --ntasks-per-node=1 --exclusive
  1 4
$ run -p batch,debug -N 1 -n 2 --ntasks-per-node=1
! sbatch: error: Batch job submission failed: Requested node configuration is not available
? 1
$ run -p batch,debug -n 2 --ntasks-per-node=1
! sbatch: error: Batch job submission failed: Requested partition configuration not available now
? 1
$ sbatch -H -p debug -N 1 -n 8 --ntasks-per-node=1 --wrap true
  Submitted batch job 5
