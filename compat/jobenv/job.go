package jobenv

import (
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/release"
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
	env.Set("SLURM_JOB_ID", j.ID.String())
	env.Set("SLURM_JOB_NAME", j.Name)
	env.Set("SLURM_JOB_NODELIST", hostlist.Compress(job.NodeNames(shares)))
	env.SetInt("SLURM_JOB_NUM_NODES", len(shares))
	env.Set("SLURM_JOB_CPUS_PER_NODE", CPUsPerNode(j, shares))
	env.Set("SLURM_TASKS_PER_NODE", perShare(shares, func(s job.Share) int { return s.Tasks }))
	env.setGiven("SLURM_JOB_PARTITION", strings.Join(j.Partitions, ","))
	env.setGiven("SLURM_JOB_ACCOUNT", j.Account)
	env.setGiven("SLURM_JOB_QOS", j.QOS)
	env.setGiven("SLURM_JOB_RESERVATION", j.ReservationUnder(j.Allocation))
	setTasks(env, askedTasks(j))
}

// setTasks sets the number of tasks, unless it is 0.
func setTasks(env *Env, tasks int) {
	if tasks > 0 {
		env.SetInt("SLURM_NTASKS", tasks)
		env.SetInt("SLURM_NPROCS", tasks)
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

// Owner sets the variables that tell whose job it is, and which attempt.
func Owner(env *Env, j *job.Job) {
	env.Set("SLURM_JOB_USER", j.User)
	env.SetInt("SLURM_JOB_UID", int(j.UID))
	env.SetInt("SLURM_JOB_GID", int(j.GID))
	env.Set("SLURM_JOB_SLUID", job.SLUID(j.ID, j.Restarts))
}

// OnNode sets the variables that the node's daemon gives to a script and to a
// task: the job's owner and times, and the node's name.
func OnNode(env *Env, j *job.Job, node string) {
	end := j.ExpectedEnd()
	if end == 0 {
		end = j.StartTime.Add(365 * job.Day)
	}
	Owner(env, j)
	env.SetInt("SLURM_JOB_START_TIME", int(j.StartTime.Unix()))
	env.SetInt("SLURM_JOB_END_TIME", int(end.Unix()))
	env.Set("SLURMD_NODENAME", node)
	env.Set("SLURM_TOPOLOGY_ADDR", node)
	env.Add("SLURM_TOPOLOGY_ADDR_PATTERN=node")
	env.Default("SLURM_OOM_KILL_STEP", "0")
	env.Default("SLURM_PRIO_PROCESS", "0")
	env.setGiven("SLURM_JOB_LICENSES", jobtext.Licenses(j))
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

// PaidCPUs corrects the variables of a job whose --cpus-per-task was raised to pay for its --mem-per-cpu.
func PaidCPUs(env *Env, j *job.Job) {
	if cpus := jobtext.ListedCPUsPerTask(j); j.CPUsPerTask > 0 && cpus != j.CPUsPerTask {
		env.SetInt("SLURM_CPUS_PER_TASK", cpus)
		if j.Slurm.Has(release.StepsInheritCPUs) {
			env.Set("SLURM_TRES_PER_TASK", jobtext.TRESPer(j, job.PerTask))
		}
	}
}

// Submitted tells where the job of a salloc or an srun was asked for.
func Submitted(env *Env, j *job.Job) {
	env.Set("SLURM_SUBMIT_DIR", j.SubmitDir)
	env.Set("SLURM_SUBMIT_HOST", j.SubmitHost)
}
