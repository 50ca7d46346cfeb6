package jobenv

import "sloop/compat/job"

// Launchers tells the launchers of MPI to start their daemons with srun, in a
// step that holds nothing.
func Launchers(env *Env) {
	const flag = "--external-launcher"
	env.Default("OMPI_MCA_plm_slurm_args", flag)
	env.Default("PRTE_MCA_plm_slurm_args", flag)
	for _, hydra := range [][2]string{
		{"HYDRA_BOOTSTRAP", "HYDRA_LAUNCHER_EXTRA_ARGS"},
		{"I_MPI_HYDRA_BOOTSTRAP", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"},
	} {
		env.Default(hydra[0], "slurm")
		if env.Get(hydra[0]) == "slurm" {
			env.Default(hydra[1], flag)
		}
	}
}

// Unbound keeps Open MPI 5 from binding a core to each rank, which fails where
// the job has more CPUs than the host has cores behind them. Ranks that do share
// cores are also told to yield them: by default each spins through its whole turn.
func Unbound(env *Env, j *job.Job) {
	cpus := job.Total(j.Allocation.Shares).CPUs
	if cpus > 1 {
		env.Default("PRTE_MCA_hwloc_default_binding_policy", "none")
	}
	if held := j.Allocation.HostCPUCount; held > 0 && cpus > held {
		env.Default("OMPI_MCA_mpi_yield_when_idle", "1")
	}
}
