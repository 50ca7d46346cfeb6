# On its own, srun --exclusive gives its step only the CPUs of the tasks that it counts.
$ cpus() { srun -Q "$@" printenv SLURM_CPUS_ON_NODE | paste -sd' '; }
$ cpus --exclusive; cpus --exclusive -N2; cpus --exclusive -n1; cpus --exclusive --ntasks-per-node=2
  4
  4 4
  1
  2 2
$ settle; sacct -nP -o JobID,AllocCPUS
  1|4
  1.0|4
  2|8
  2.0|8
  3|4
  3.0|1
  4|4
  4.0|2

# A task's input is a pipe even where srun has none, and --mpi=none leaves no trace.
$ srun -Q --mpi=none sh -c '[ -p /dev/stdin ] && echo pipe; cat; echo ${SLURM_MPI_TYPE-unset}' </dev/null
  pipe
  unset
