package jobenv

import (
	"strconv"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// TaskPID is the variable that holds a task's own process id.
const TaskPID = "SLURM_TASK_PID"

// Batch adds what a script gets when it starts to the environment that it was
// submitted with, but for TaskPID and the variables of GPUs. The script runs in
// the first of components.
func Batch(env *Env, components []*job.Job, cluster string) {
	j := components[0]
	first := j.Allocation.Shares[0]
	Allocation(env, j, cluster)
	OnNode(env, j, first.Node)
	Memory(env, j.Sized())
	Launchers(env)
	Unbound(env, j)
	Array(env, j)
	sharing(env, j)
	env.Add("ENVIRONMENT=BATCH", "SLURM_GTIDS=0", "SLURM_LOCALID=0", "SLURM_NODEID=0", "SLURM_PROCID=0",
		"SLURM_STEPID=-5", "SLURM_STEP_ID=-5")
	env.Set("HOSTNAME", first.Node)
	env.SetInt("SLURM_CPUS_ON_NODE", first.UsableCPUs(&j.Resources))
	// A count that was inherited from an enclosing job is corrected, not removed.
	if env.Has("SLURM_CPUS_PER_TASK") {
		env.SetInt("SLURM_CPUS_PER_TASK", max(1, j.Sized().CPUsPerTask))
	}
	PaidCPUs(env, j)
	// Tasks for each node count the tasks even where they were inherited.
	if each, _ := strconv.Atoi(env.Get("SLURM_NTASKS_PER_NODE")); each > 0 && j.Tasks == 0 {
		setTasks(env, each*len(j.Allocation.Shares))
	}
	env.Unset("SLURM_JOB_GPUS", "SLURM_GPUS_ON_NODE")
	if j.Restarts > 0 {
		env.SetInt("SLURM_RESTART_COUNT", j.Restarts)
	}
	if len(components) > 1 {
		describeComponents(env, components)
	}
}

// Array sets the variables of a task of an array.
func Array(env *Env, j *job.Job) {
	task, ok := j.ArrayTask()
	if !ok {
		return
	}
	all := j.Array.Tasks
	env.Set("SLURM_ARRAY_JOB_ID", j.ArrayID.String())
	env.SetInt("SLURM_ARRAY_TASK_ID", int(task))
	env.SetInt("SLURM_ARRAY_TASK_COUNT", all.Len())
	env.SetInt("SLURM_ARRAY_TASK_MIN", int(all.First()))
	env.SetInt("SLURM_ARRAY_TASK_MAX", int(all.Last()))
	env.SetInt("SLURM_ARRAY_TASK_STEP", int(max(j.Array.Step, 1)))
}

func sharing(env *Env, j *job.Job) {
	env.Set("SLURM_JOB_EXCLUSIVE", jobtext.Exclusive(j))
	env.Set("SLURM_JOB_OVERSUBSCRIBE", jobtext.OverSubscribe(j))
}
