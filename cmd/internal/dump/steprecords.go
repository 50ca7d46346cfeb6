package dump

import (
	"cmp"

	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/tree"
)

func (d *Document) stepRecord(r accounting.Row) {
	d.Int("time.elapsed", r.Elapsed().Seconds())
	d.moment("time.end", r.End())
	d.moment("time.start", r.Start())
	d.timeUsed(r, cmp.Or(r.Step.TimeLimit, job.Unlimited))
	d.exitIf("exit_code", r.Outcome(), !r.Lost())
	d.count("nodes.count", len(r.Step.Shares))
	d.Text("nodes.range", r.NodeList())
	d.Words("nodes.list", job.NodeNames(r.Step.Shares)...)
	d.count("tasks.count", jobtext.StepTasks(r.Step))
	d.before(v45).Blank("pid")
	frequency := jobtext.StepFrequency(r.Step)
	d.frequency("CPU.requested_frequency.min", frequency.Min)
	d.frequency("CPU.requested_frequency.max", frequency.Max)
	d.Text("CPU.governor", frequency.Governor.Text())
	d.Text("kill_request_user", canceller(r))
	d.Words("state", string(r.Status()))
	d.zero("statistics.CPU.actual_frequency")
	d.given("statistics.energy.consumed", 0)
	d.Object("step", func() {
		d.Text("id", rawStepID(r.Job, r.Step))
		d.Text("name", r.Step.Name)
		d.since(v43).stepFiles(r)
	})
	d.since(v45).Text("submit_line", r.Step.SubmitLine)
	d.Text("task.distribution", r.Layout())
	d.usage("tres.requested", r, accounting.CPU, accounting.Resident, accounting.Energy, accounting.Read, accounting.Virtual, accounting.Faults)
	d.usage("tres.consumed", r, accounting.Energy, accounting.Written)
	d.tres("tres.allocated", r.Held(), true)
}

func (d *Document) stepFiles(r accounting.Row) {
	d.stepPatterns(r.Step)
	paths := jobtext.StepPaths(r.Job, r.Step, true)
	d.Text("stderr_expanded", paths.Stderr)
	d.Text("stdin_expanded", paths.Stdin)
	d.Text("stdout_expanded", paths.Stdout)
}

func (d *Document) usage(path string, r accounting.Row, resources ...accounting.Resource) {
	if !r.Measured() {
		resources = nil
	}
	list := func(key string, statistic accounting.Statistic) {
		tree.Each(d.Writer, path+key, resources, func(res accounting.Resource) {
			used := r.Used(res, statistic)
			d.amount(jobtext.Amount{ID: res.ID(), Name: res.Name(), Count: used.Amount})
			if statistic == accounting.Most || statistic == accounting.Least {
				d.count("task", used.Task)
				d.Text("node", r.NodeOf(used.Task))
			}
		})
	}
	list(".max", accounting.Most)
	list(".min", accounting.Least)
	list(".average", accounting.Average)
	list(".total", accounting.Total)
}
