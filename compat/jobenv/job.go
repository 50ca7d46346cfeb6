package jobenv

import (
	"strconv"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Allocation sets the variables that describe a running job's allocation, alike
// for a script, a task and the command of salloc.
func Allocation(env *Env, j *job.Job, cluster string) {
	shares := j.Allocation.Shares
	env.Set("SLURM_CLUSTER_NAME", cluster)
	component(env, j)
	env.Set("SLURM_JOBID", j.ID.String())
	env.Set("SLURM_NODELIST", env.Get("SLURM_JOB_NODELIST"))
	env.SetInt("SLURM_NNODES", len(shares))
}

// component sets the variables that each component of a heterogeneous job has.
func component(env *Env, j *job.Job) {
	shares := j.Allocation.Shares
	cpus := make([]int, len(shares))
	for i, share := range shares {
		cpus[i] = len(share.CPUs)
	}
	env.Set("SLURM_JOB_ID", j.ID.String())
	env.Set("SLURM_JOB_NAME", j.Name)
	env.Set("SLURM_JOB_NODELIST", hostlist.Compress(job.NodeNames(shares)))
	env.SetInt("SLURM_JOB_NUM_NODES", len(shares))
	env.Set("SLURM_JOB_CPUS_PER_NODE", PerNode(cpus))
	env.Set("SLURM_TASKS_PER_NODE", PerNode(TasksPerNode(j)))
	env.setGiven("SLURM_JOB_PARTITION", strings.Join(j.Partitions, ","))
	env.setGiven("SLURM_JOB_ACCOUNT", j.Account)
	env.setGiven("SLURM_JOB_QOS", j.QOS)
	env.setGiven("SLURM_JOB_RESERVATION", j.Reservation)
	if tasks := askedTasks(j); tasks > 0 {
		env.SetInt("SLURM_NTASKS", tasks)
		env.SetInt("SLURM_NPROCS", tasks)
	}
}

func (e *Env) setGiven(name, value string) {
	if value != "" {
		e.Set(name, value)
	}
}

// askedTasks is the number of tasks that a job's options name, or 0.
func askedTasks(j *job.Job) int {
	switch {
	case j.Tasks > 0:
		return j.Tasks
	case j.TasksPerNode > 0:
		return j.TasksPerNode * len(j.Allocation.Shares)
	case j.TasksPerGPU > 0:
		return job.Total(j.Allocation.Shares).Tasks
	}
	return 0
}

// TasksPerNode is how many tasks a running job has room for on each node, as
// SLURM_TASKS_PER_NODE tells it.
func TasksPerNode(j *job.Job) []int {
	tasks := make([]int, len(j.Allocation.Shares))
	for i, share := range j.Allocation.Shares {
		tasks[i] = share.Tasks
	}
	return tasks
}

// OnNode sets the variables that the node's daemon gives to a script and to a
// task: the job's owner and times, and the node's name.
func OnNode(env *Env, j *job.Job, node string) {
	end := j.ExpectedEnd()
	if end == 0 {
		end = j.StartTime.Add(365 * job.Day)
	}
	env.Set("SLURM_JOB_USER", j.User)
	env.SetInt("SLURM_JOB_UID", int(j.UID))
	env.SetInt("SLURM_JOB_GID", int(j.GID))
	env.Set("SLURM_JOB_SLUID", jobtext.SLUID(j.ID, j.Restarts))
	env.SetInt("SLURM_JOB_START_TIME", int(j.StartTime.Unix()))
	env.SetInt("SLURM_JOB_END_TIME", int(end.Unix()))
	env.Set("SLURMD_NODENAME", node)
	env.Set("SLURM_TOPOLOGY_ADDR", node)
	env.Add("SLURM_TOPOLOGY_ADDR_PATTERN=node")
	env.Default("SLURM_OOM_KILL_STEP", "0")
	env.Default("SLURM_PRIO_PROCESS", "0")
	env.setGiven("SLURM_JOB_LICENSES", licenses(j.Licenses))
}

func licenses(held []job.License) string {
	items := make([]string, len(held))
	for i, license := range held {
		if items[i] = license.Name; !license.Uncounted {
			items[i] += ":" + strconv.Itoa(license.Count)
		}
	}
	return strings.Join(items, ",")
}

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
		if env.Default(hydra[0], "slurm"); env.Get(hydra[0]) == "slurm" {
			env.Default(hydra[1], flag)
		}
	}
}

// Memory sets the variable that tells of a request for memory, if there is one.
func Memory(env *Env, r *job.Resources) {
	switch {
	case r.Memory == 0:
	case r.MemoryPer == job.PerNode:
		env.SetInt("SLURM_MEM_PER_NODE", int(r.Memory))
	case r.MemoryPer == job.PerCPU:
		env.SetInt("SLURM_MEM_PER_CPU", int(r.Memory))
	}
}

// HetSuffixes end the names of the variables of one component of a
// heterogeneous job: Slurm's present spelling, and its former one.
func HetSuffixes(offset int) [2]string {
	number := strconv.Itoa(offset)
	return [2]string{"_HET_GROUP_" + number, "_PACK_GROUP_" + number}
}

// Het describes each component of a heterogeneous job under its HetSuffixes.
func Het(env *Env, components []*job.Job) {
	env.SetInt("SLURM_HET_SIZE", len(components))
	env.SetInt("SLURM_PACK_SIZE", len(components))
	for offset, j := range components {
		own := NewEnv(nil)
		component(own, j)
		Memory(own, &j.Resources)
		for _, entry := range own.entries {
			name, value, _ := strings.Cut(entry, "=")
			for _, suffix := range HetSuffixes(offset) {
				env.Set(name+suffix, value)
			}
		}
	}
}
