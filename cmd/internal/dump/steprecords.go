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
	d.usage("tres.requested", r, takenIn)
	d.usage("tres.consumed", r, givenOut)
	d.tres("tres.allocated", r.Held(), true)
}

func (d *Document) stepFiles(r accounting.Row) {
	d.stepPatterns(r.Step)
	paths := jobtext.StepPaths(r.Job, r.Step, true)
	d.Text("stderr_expanded", paths.Stderr)
	d.Text("stdin_expanded", paths.Stdin)
	d.Text("stdout_expanded", paths.Stdout)
}

func takenIn(use accounting.Use) []jobtext.Amount {
	return []jobtext.Amount{
		{ID: 1, Name: "cpu", Count: int64(use.CPU)}, {ID: 2, Name: "mem", Count: use.RSS}, {ID: 3, Name: "energy"},
		{ID: 6, Name: "fs/disk", Count: use.Read}, {ID: 7, Name: "vmem", Count: use.VM}, {ID: 8, Name: "pages", Count: use.Faults},
	}
}

func givenOut(use accounting.Use) []jobtext.Amount {
	return []jobtext.Amount{{ID: 3, Name: "energy"}, {ID: 6, Name: "fs/disk", Count: use.Written}}
}

func (d *Document) usage(path string, r accounting.Row, amounts func(accounting.Use) []jobtext.Amount) {
	of := func(measure func(accounting.Row) accounting.Use) []jobtext.Amount {
		if !r.Measured() {
			return nil
		}
		return amounts(measure(r))
	}
	placed := func(a jobtext.Amount) {
		d.amount(a)
		d.count("task", r.Step.MaxTask)
		d.Text("node", r.MaxNode())
	}
	tree.Each(d.Writer, path+".max", of(accounting.Largest), placed)
	tree.Each(d.Writer, path+".min", of(accounting.Average), placed)
	tree.Each(d.Writer, path+".average", of(accounting.Average), d.amount)
	tree.Each(d.Writer, path+".total", of(accounting.Total), d.amount)
}
