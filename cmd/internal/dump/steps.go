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
	leaders := map[job.ID]*job.Job{} // the srun of every component runs where the first's script does
	for _, s := range steps {
		if s.Job.ID == s.Job.HetID {
			leaders[s.Job.ID] = s.Job
		}
	}
	tree.Each(d.Writer, "steps", steps, func(s Step) { d.runningStep(s, jobtext.BatchHost(cmp.Or(leaders[s.Job.HetID], s.Job))) })
	d.moment("last_update", d.now)
	d.warnIfNone(len(steps), "Zero steps to dump")
}

func (d *Document) runningStep(s Step, srunHost string) {
	task, ok := s.Job.ArrayTask()
	if !ok {
		task = jobtext.NoValue
		if d.version >= v43 {
			d.warnings = append(d.warnings, Problem{Description: "Dumping (0xfffffffe) as place holder for null"})
		}
	}
	d.Int("array.job_id", int64(s.Job.ArrayID))
	d.Int("array.task_id", int64(task))
	d.Text("cluster", d.cluster.Name)
	d.Blank("container", "container_id")
	d.since(v45).Blank("container_type")
	frequency := jobtext.StepFrequency(s.Step)
	d.frequency("cpu.frequency.min", frequency.Min)
	d.frequency("cpu.frequency.max", frequency.Max)
	d.frequency("cpu.frequency.governor", frequency.Governor)
	// The script is shown holding nothing.
	held, perSocket, host := jobtext.TRES{}, "", ""
	if s.ID.Numbered() {
		held, perSocket, host = jobtext.StepTRES(s.Step), jobtext.TRESPer(s.Job, job.PerSocket), srunHost
	}
	d.stepTRES(s.Step, held, perSocket)
	d.Text("name", s.Name)
	d.Text("network", s.Network)
	d.Text("nodes", jobtext.NodeList(s.Shares))
	d.count("number_cpus", held.CPUs)
	d.count("number_tasks", jobtext.StepTasks(s.Step))
	d.Text("partition", jobtext.Partitions(s.Job))
	d.Blank("reserved_ports")
	d.given("time.running", jobtext.StepElapsed(s.Job, s.Step, d.now).Seconds())
	d.moment("time.start", s.StartTime)
	d.limit("time.limit", cmp.Or(s.TimeLimit, job.Unlimited))
	d.Text("srun.host", host)
	d.count("srun.pid", s.ClientPID)
	d.Words("state", string(s.State))
	d.since(v45).Text("sluid", job.SLUID(s.Job.ID, s.Job.Restarts))
	d.Text("id", rawStepID(s.Job, s.Step))
	d.since(v43).stepPatterns(s.Step)
	d.since(v43).expandedFiles(jobtext.StepPaths(s.Job, s.Step, true))
	d.Text("submit_line", s.SubmitLine)
	d.Text("task.distribution", cmp.Or(s.Distribution, "Unknown"))
	d.Text("user", s.Job.User)
}

func rawStepID(j *job.Job, step *job.Step) string {
	return string(jobtext.AppendStepID([]byte(j.ID.String()), step))
}

func (d *Document) stepPatterns(step *job.Step) {
	d.Text("stderr", step.Stderr)
	d.Text("stdin", step.Stdin)
	d.Text("stdout", step.Stdout)
}

func (d *Document) stepTRES(step *job.Step, held jobtext.TRES, perSocket string) {
	d.Text("tres.per.cpu", step.CPUsPerTRES)
	d.Text("tres.per.memory", step.MemoryPerTRES)
	d.Text("tres.per.step", step.TRESPerStep)
	d.Text("tres.per.node", step.TRESPerNode)
	d.Text("tres.per.socket", perSocket)
	d.Text("tres.per.task", step.TRESPerTask)
	d.Text("tres.allocation", string(held.AppendSorted(nil, jobtext.Units{})))
	d.Text("tres.binding", step.TRESBind)
	d.Text("tres.frequency", step.TRESFrequency)
}
