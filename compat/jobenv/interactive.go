package jobenv

import (
	"strings"

	"sloop/compat/job"
)

// Submitted tells where the job of a salloc or an srun was asked for.
func Submitted(env *Env, j *job.Job) {
	env.Set("SLURM_SUBMIT_DIR", j.SubmitDir)
	env.Set("SLURM_SUBMIT_HOST", j.SubmitHost)
}

// AddComponent adds the variables of one component of a heterogeneous job,
// under its HetSuffixes.
func AddComponent(env, own *Env, offset int) {
	for _, entry := range own.Entries() {
		name, value, _ := strings.Cut(entry, "=")
		for _, suffix := range HetSuffixes(offset) {
			env.Set(name+suffix, value)
		}
	}
}

// HetLeader sets the few variables without a suffix that the command of a
// heterogeneous salloc gets. tasks is what all the components asked for.
func HetLeader(env *Env, components []*job.Job, cluster string, tasks int) {
	env.Set("SLURM_CLUSTER_NAME", cluster)
	env.Set("SLURM_JOB_ID", components[0].ID.String())
	env.SetInt("SLURM_HET_SIZE", len(components))
	env.SetInt("SLURM_PACK_SIZE", len(components))
	if tasks > 0 {
		env.SetInt("SLURM_NTASKS", tasks)
		env.SetInt("SLURM_NPROCS", tasks)
	}
}

// Unbound keeps Open MPI 5 from binding a core to each rank, which fails where
// the job has more CPUs than the host has cores behind them.
func Unbound(env *Env, j *job.Job) {
	if job.Total(j.Allocation.Shares).CPUs > 1 {
		env.Default("PRTE_MCA_hwloc_default_binding_policy", "none")
	}
}

// Pack tells the tasks of an srun that made a heterogeneous job the little that
// Slurm tells them of its components.
func Pack(env *Env, components []*job.Job) {
	env.SetInt("SLURM_HET_SIZE", len(components))
	env.SetInt("SLURM_PACK_SIZE", len(components))
	for offset, j := range components {
		own := NewEnv(nil)
		Allocation(own, j, "")
		for _, name := range []string{"ID", "ACCOUNT", "CPUS_PER_NODE", "NODELIST", "PARTITION", "QOS"} {
			env.setGiven("SLURM_JOB_"+name+HetSuffixes(offset)[1], own.Get("SLURM_JOB_"+name))
		}
	}
}
