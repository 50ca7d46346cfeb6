package dump

import (
	"cmp"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
)

// Step is a step with its job.
type Step struct {
	Job *job.Job
	*job.Step
}

// Steps describes running steps, as squeue --steps and scontrol show step do.
func (d *Document) Steps(steps []Step) {
	tree.Each(d.Writer, "steps", steps, d.runningStep)
	d.moment("last_update", d.now)
	d.warnIfNone(len(steps), "Zero steps to dump")
}

func (d *Document) runningStep(s Step) {
	task, ok := s.Job.ArrayTask()
	if !ok {
		task = jobtext.NoValue
	}
	d.Int("array.job_id", int64(s.Job.ArrayID))
	d.Int("array.task_id", int64(task))
	d.Text("cluster", d.cluster.Name)
	d.Blank("container", "container_id", "container_type")
	d.frequencies(s.Step, "cpu.frequency.min", "cpu.frequency.max", "cpu.frequency.governor")
	// The script has none of what a step takes over from its job.
	heir, held, host := &job.Job{}, jobtext.TRES{}, ""
	if s.ID.Numbered() {
		heir, held, host = s.Job, jobtext.StepTRES(s.Step), jobtext.BatchHost(s.Job)
	}
	d.stepTRES(heir, held)
	d.Text("name", s.Name)
	d.Blank("network")
	d.Text("nodes", jobtext.NodeList(s.Shares))
	d.count("number_cpus", held.CPUs)
	d.count("number_tasks", jobtext.StepTasks(s.Step))
	d.Text("partition", jobtext.Partitions(s.Job))
	d.Blank("reserved_ports")
	d.given("time.running", d.now.Unix()-s.StartTime.Unix())
	d.moment("time.start", s.StartTime)
	d.limit("time.limit", cmp.Or(s.TimeLimit, job.Unlimited))
	d.Text("srun.host", host)
	d.count("srun.pid", s.ClientPID)
	d.Words("state", string(s.State))
	d.Text("sluid", jobtext.SLUID(s.Job.ID, s.Job.Restarts))
	d.Text("id", string(jobtext.AppendStepID([]byte(s.Job.ID.String()), s.Step)))
	d.Blank("stderr", "stdin", "stdout", "stdin_expanded", "stdout_expanded", "stderr_expanded")
	d.Text("submit_line", s.SubmitLine)
	d.Text("task.distribution", cmp.Or(s.Distribution, "Unknown"))
	d.Text("user", s.Job.User)
}

func (d *Document) stepTRES(j *job.Job, held jobtext.TRES) {
	d.Text("tres.per.cpu", jobtext.CPUsPerTRES(j))
	d.Text("tres.per.memory", jobtext.MemoryPerTRES(j))
	d.Text("tres.per.step", jobtext.TRESPer(j, job.PerJob))
	d.Text("tres.per.node", jobtext.TRESPer(j, job.PerNode))
	d.Text("tres.per.socket", jobtext.TRESPer(j, job.PerSocket))
	d.Text("tres.per.task", jobtext.TRESPer(j, job.PerTask))
	d.Text("tres.allocation", string(held.AppendSorted(nil, jobtext.Units{})))
	d.Text("tres.binding", j.Notes[job.NoteTRESBind])
	d.Text("tres.frequency", j.Notes[job.NoteTRESFreq])
}

// frequencies writes that a step asked for none, which the script does with a 0.
func (d *Document) frequencies(step *job.Step, paths ...string) {
	for _, path := range paths {
		d.number(path, 0, !step.ID.Numbered(), false)
	}
}
