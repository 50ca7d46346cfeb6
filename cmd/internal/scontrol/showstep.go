package scontrol

import (
	"cmp"
	"fmt"
	"slices"

	"sloop/cmd/internal/dump"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

func liveSteps(jobs []*job.Job, wanted *job.StepID) []dump.Step {
	var steps []dump.Step
	for _, j := range jobs {
		for _, step := range j.Steps {
			if j.Occupies() && !step.State.Ended() && (wanted == nil || *wanted == step.ID) {
				steps = append(steps, dump.Step{Job: j, Step: step})
			}
		}
	}
	return steps
}

// parseStep reads JOB[.STEP]. A word is the number 0 here, unless it may be a SLUID.
func parseStep(text string) (job.Ref, error) {
	if _, _, numbered := unit.LeadingInt(text); !numbered && text != "" && text[0] != 's' {
		text = "0"
	}
	return jobtext.ParseID(text)
}

func (s *session) showSteps(args []string) error {
	filter := &wire.JobFilter{Steps: true, Unfinished: len(args) == 0}
	var ref job.Ref
	if len(args) > 0 {
		var err error
		ref, err = parseStep(args[0])
		if err != nil {
			return fmt.Errorf("scontrol_print_step: slurm_get_job_steps(%s) failed: %w", args[0], err)
		}
		filter.Refs = []job.Ref{{ID: ref.ID}}
	}
	jobs, err := wire.Jobs.All(s.client, filter)
	known := len(jobs) > 0
	steps := liveSteps(slices.DeleteFunc(inSlurmOrder(jobs), func(j *job.Job) bool { return len(args) > 0 && !ref.Matches(j) }), ref.Step)
	switch {
	case s.dump.Wanted():
		return s.dumpJobs(err, func(d *dump.Document) { d.Steps(steps) })
	case err != nil:
		return err
	case len(args) > 0 && !known:
		return fmt.Errorf("scontrol_print_step: slurm_get_job_steps(%s) failed: %w", args[0], job.ErrInvalidJobID)
	case len(args) > 0 && len(steps) == 0:
		ref.HetOffset = nil
		return s.missing("Job step %s%s not found", ref, either(ref.Step == nil, ".", ""))
	case len(steps) == 0 && !s.quiet:
		s.call.Printf("No job steps in the system\n")
	}
	for _, step := range steps {
		s.print(s.describeStep(step))
	}
	return nil
}

func (s *session) describeStep(step dump.Step) record {
	j, size, host := step.Job, job.Total(step.Shares), step.Job.SubmitHost
	id, nodes, tres := j.ID.String(), step.Shares, string(jobtext.StepTRES(step.Step).AppendSorted(nil, jobtext.Units{}))
	if j.ArrayID != 0 {
		id = j.Label()
	}
	if step.ID == job.BatchStep {
		size, tres, host = job.Size{Nodes: 1, Tasks: 1}, "", ""
	}
	var r record
	r.add("StepId=%s%s UserId=%d StartTime=%s TimeLimit=%s", id, jobtext.AppendStepID(nil, step.Step), j.UID,
		s.date(step.StartTime), unit.Limit(cmp.Or(step.TimeLimit, job.Unlimited)))
	if s.details {
		r.add("SLUID=%s", job.SLUID(j.ID, j.Restarts))
	}
	r.add("State=%s Partition=%s NodeList=%s", step.State, jobtext.Partitions(j), jobtext.NodeList(nodes))
	r.add("Nodes=%d CPUs=%d Tasks=%d Name=%s Network=%s", size.Nodes, size.CPUs, size.Tasks, step.Name, orNull(step.Network))
	r.add("TRES=%s", orNull(tres))
	r.add("ResvPorts=(null)")
	speed := frequency(step.CPUFrequency)
	if speed == nil {
		speed.add("CPUFreqReq=Default")
	}
	if step.ID != job.BatchStep {
		speed.addAny("Dist", step.Distribution)
	}
	r.addJoined(speed)
	r.add("SrunHost:Pid=%s:%d", orNull(host), step.ClientPID)
	describeStepNotes(&r, step)
	return r
}

func describeStepNotes(r *record, step dump.Step) {
	r.addAny("CpusPerTres", step.CPUsPerTRES)
	r.addAny("MemPerTres", step.MemoryPerTRES)
	r.addAny("TresBind", step.TRESBind)
	r.addAny("TresFreq", step.TRESFrequency)
	r.addAny("TresPerStep", step.TRESPerStep)
	r.addAny("TresPerNode", step.TRESPerNode)
	r.addAny("TresPerTask", step.TRESPerTask)
	paths := jobtext.StepPaths(step.Job, step.Step, true)
	r.addAny("StdIn", paths.Stdin)
	r.addAny("StdErr", paths.Stderr)
	r.addAny("StdOut", paths.Stdout)
}
