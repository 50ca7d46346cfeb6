# Ranks of Open MPI that share real cores are told to yield them, unless the user has chosen.
$ export SLOOP_CPUS=1
$ show='echo "[$OMPI_MCA_mpi_yield_when_idle]"'
$ for n in 1 4; do sbatch -Q -W -o out -n $n --wrap "$show"; tail -n 1 out; done
  []
  [1]
$ OMPI_MCA_mpi_yield_when_idle=0 sbatch -Q -W -o out -n 4 --wrap "$show"; tail -n 1 out
  [0]
