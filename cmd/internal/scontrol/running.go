package scontrol

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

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
		if ref, err = parseStep(args[0]); err != nil {
			return fmt.Errorf("scontrol_print_step: slurm_get_job_steps(%s) failed: %w", args[0], err)
		}
		filter.Refs = []job.Ref{ref}
	}
	jobs, err := wire.Jobs.All(s.client, filter)
	steps := liveSteps(jobs, ref.Step)
	switch {
	case s.dump.Wanted():
		return s.dumpJobs(err, func(d *dump.Document) { d.Steps(steps) })
	case err != nil:
		return err
	case len(args) > 0 && len(jobs) == 0:
		return fmt.Errorf("scontrol_print_step: slurm_get_job_steps(%s) failed: %w", args[0], job.ErrInvalidJobID)
	case len(args) > 0 && len(steps) == 0:
		return s.missing("Job step %s%s not found", args[0], either(ref.Step == nil, ".", ""))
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

func (s *session) showResources(args []string) error {
	if len(args) == 0 {
		s.call.Sayf("missing JobId: %s", noError)
		return nil
	}
	ref, err := job.ParseRef(args[0])
	if err != nil {
		return fmt.Errorf("JobId=Invalid SLUID=Invalid lookup failed: %w", err)
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	switch {
	case err != nil:
		return err
	case len(jobs) == 0:
		return fmt.Errorf("JobId=%s lookup failed: %w", args[0], job.ErrInvalidJobID)
	case jobs[0].State != job.Running:
		return fmt.Errorf("JobId=%s not running", args[0])
	}
	for _, share := range jobtext.Shares(jobs[0]) {
		var mask big.Int
		for _, cpu := range share.CPUs {
			mask.SetBit(&mask, cpu, 1)
		}
		s.call.Printf("Node=%s AbstractCores=0x%s Memory=%d\n", share.Node, strings.ToUpper(mask.Text(16)), share.Memory)
	}
	return nil
}

func (s *session) completing([]string) error {
	return wire.Jobs.Each(s.client, &wire.JobFilter{Unfinished: true}, func(j *job.Job) error {
		if j.Completing {
			ended := cmp.Or(j.EndTime, now())
			s.call.Printf("JobId=%s EndTime=%s CompletingTime=%s Nodes(COMPLETING)=%s \n",
				j.ID, s.date(ended), unit.Span(max(0, now().Sub(ended))), jobtext.NodeList(jobtext.Shares(j)))
		}
		return nil
	})
}

// stepsHere returns every live step: all nodes are this machine.
func (s *session) stepsHere() ([]dump.Step, error) {
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Steps: true, Unfinished: true})
	steps := liveSteps(jobs, nil)
	if err == nil && len(steps) == 0 {
		err = complaint("No slurmstepd's found on this node")
	}
	return steps, err
}

func (s *session) listJobs([]string) error {
	steps, err := s.stepsHere()
	if err != nil {
		return err
	}
	s.call.Printf("JOBID\n")
	for i, step := range steps {
		if i == 0 || steps[i-1].Job != step.Job {
			s.call.Printf("%-8s\n", step.Job.ID)
		}
	}
	return nil
}

func (s *session) listSteps([]string) error {
	steps, err := s.stepsHere()
	if err != nil {
		return err
	}
	const line = "%-8s %-8s\n"
	s.call.Printf(line, "JOBID", "STEPID")
	for _, step := range steps {
		s.call.Printf(line, step.Job.ID, step.ID)
	}
	return nil
}
