package srun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// notes are what the step's record shows back of a part that has its shape.
func (s *step) notes(p *part) job.StepNotes {
	asked := &job.Job{Request: job.Request{Resources: p.shape.Resources}}
	notes := job.StepNotes{
		Stdin: streamNote(p.Stdin), Stdout: streamNote(p.Stdout), Stderr: streamNote(p.Stderr),
		Network: p.Text("network"), CPUFrequency: p.Notes[job.NoteCPUFreq], TRESFrequency: p.Notes[job.NoteTRESFreq],
		CPUsPerTRES: jobtext.CPUsPerTRES(asked), MemoryPerTRES: jobtext.MemoryPerTRES(asked),
	}
	if notes.Stdin+notes.Stdout+notes.Stderr != "" {
		notes.WorkDir = cmp.Or(p.WorkDir, s.caller.Dir)
	}
	if binding := p.gpuBind(); binding != "" {
		notes.TRESBind = "gres/gpu:" + binding
	}
	if p.shape.InheritsGRES {
		asked = p.record
	}
	notes.TRESPerStep, notes.TRESPerNode = jobtext.TRESPer(asked, job.PerJob), jobtext.TRESPer(asked, job.PerNode)
	if p.shape.InheritsGRES {
		notes.TRESPerTask = jobtext.TRESPer(asked, job.PerTask)
		return notes
	}
	if s.alone && p.Given("gpus-per-node") { // Slurm reads the option once for the job and once for the step
		notes.TRESPerNode = list(notes.TRESPerNode, notes.TRESPerNode)
	}
	notes.TRESPerStep, notes.TRESPerTask = list(s.cpuNote(p), notes.TRESPerStep), p.TRESPerTask()
	if p.NoGRES {
		notes.TRESPerTask = jobtext.TRESPer(asked, job.PerTask)
	}
	if p.CPUsPerTask > 0 {
		notes.TRESPerTask = list(notes.TRESPerTask, fmt.Sprint("cpu:", p.CPUsPerTask))
	}
	return notes
}

func streamNote(text string) string {
	if strings.EqualFold(text, "none") {
		return filename.Null
	}
	return text
}

// cpuNote is what Slurm counts as the CPUs that a part asks for.
func (s *step) cpuNote(p *part) string {
	const notCounted = 1<<32 - 2
	cpus := int64(p.shape.CPUCount())
	switch {
	case s.alone && (p.Overcommit || !p.countsTasks() && p.CPUsPerTask+p.CPUsPerGPU == 0):
		cpus = int64(job.Total(p.record.Allocation.Shares).CPUs)
	case p.Overcommit:
		cpus = int64(p.shape.MinNodes)
	case cpus == 0 && p.CPUsPerGPU > 0:
		return ""
	}
	return fmt.Sprint("cpu:", cmp.Or(cpus, notCounted))
}

// list joins the items that are not empty.
func list(items ...string) string {
	return strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == "" }), ",")
}
