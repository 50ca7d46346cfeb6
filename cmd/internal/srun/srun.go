// Package srun is the command that runs a step: in the job that it is inside,
// in one that it names, or in one that it makes for the purpose.
//
// The job's supervisor lays the step out and starts its tasks. srun settles what
// to ask for, prepares each task's command, environment and descriptors, relays
// the streams, and tells how the tasks ended.
package srun

import (
	"errors"
	"os"
	"slices"

	"sloop/cmd/internal/allocate"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/profile"
	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// Command is srun.
var Command = &cli.Command{Name: "srun", Summary: "run a command as a step of a job", Manual: manual, Run: submit.Noted(run)}

func run(call *cli.Call, outcome *submit.Outcome) int {
	outcome.InJob = os.Getenv("SLURM_JOB_ID") != ""
	caller, err := submit.NewCaller(option.Srun, call.Args)
	if err != nil {
		return call.Fail("", err)
	}
	var adopted *profile.Profile
	if _, inJob := caller.Lookup("SLURM_JOB_ID"); !inJob {
		adopted, err = submit.AdoptProfile(call, caller, "")
		if err != nil {
			return call.Fail("", err)
		}
	}
	parser := option.NewParser(caller)
	components, err := parser.Parse(call.Args)
	submit.GiveProfile(adopted, components)
	submit.Say(call, components...)
	if _, conflict := errors.AsType[*option.Error](err); err == nil || conflict {
		warnOfLargeTasks(call, components[0])
	}
	if err != nil {
		return submit.Report(call, manual, err)
	}
	s := &step{call: call, caller: caller, options: components[0], signals: make(chan os.Signal, 8)}
	defer s.tell(outcome)
	s.protocol, err = parseProtocol(s.options.MPI)
	if err != nil {
		return call.Fail("", err)
	}
	if s.protocol == listMPI {
		listProtocols(call)
		return 0
	}
	for _, o := range components {
		submit.ListOptions(call, o)
		if err := s.check(o); err != nil {
			return s.fail(err)
		}
	}
	s.client, err = wire.NewClient()
	if err != nil {
		return s.fail(err)
	}
	if s.options.JobID == nil {
		return s.runAlone(components)
	}
	return s.runInside(parser, components)
}

// tell says how far srun has come.
func (s *step) tell(outcome *submit.Outcome) {
	outcome.Meant = s.options.TestOnly || s.signalled || s.cancelled || s.ending && !s.terminating && !s.alone
	if s.alone {
		outcome.Job = s.job.ID
	} else if s.tasks != nil {
		outcome.Step = s.parts[0].grant.Step.Name
	}
}

// runAlone makes a job, runs the step in it, and gives it up.
func (s *step) runAlone(components []*option.Options) int {
	submission, err := submit.NewSubmission(components)
	submit.Say(s.call, components...)
	if err != nil {
		return s.refused(err)
	}
	for i, o := range components {
		submission.Components[i].Command = o.Operands[0]
		if !o.Given("job-name") {
			submission.Components[i].Name = s.options.Name
		}
	}
	s.catchSignals()
	request := allocate.Request{Call: s.call, Client: s.client, Options: s.options, Signals: s.signals, Heterogeneous: len(components) > 1}
	receipt, err := request.Submit(submission)
	if err != nil {
		return s.refused(err)
	}
	if submission.TestOnly {
		return submit.AnswerTest(s.call, s.options, receipt, nil)
	}
	held, err := request.Hold(receipt)
	switch {
	case errors.Is(err, allocate.ErrInterrupted):
		s.infof("Job allocation %d has been revoked", receipt.ID)
		return 1
	case errors.Is(err, allocate.ErrTimedOut):
		return s.refused(job.ErrNodesBusy)
	case err != nil:
		return s.refused(err)
	}
	s.job, s.notices, s.alone = held.Job, held.Events, true
	for i, o := range components {
		followFilter(o, &submission.Components[i], held.Components[i])
		s.parts = append(s.parts, &part{Options: o, record: held.Components[i]})
	}
	status := s.run()
	held.Release(s.worst)
	return status
}

// followFilter has a step ask for the memory and devices that a submit filter gave its job.
func followFilter(o *option.Options, asked *job.Request, got *job.Job) {
	if asked.Memory > 0 {
		o.Memory, o.MemoryPer = got.Memory, got.MemoryPer
	}
	if !slices.Equal(got.GRES, asked.GRES) {
		o.GRES = got.GRES
	}
}

// runInside runs the step in a job that is running already.
func (s *step) runInside(parser *option.Parser, components []*option.Options) int {
	ref := *s.options.JobID
	ref.HetOffset = nil // only --het-group picks a component
	err := s.call.CheckClusters(s.client, s.options.Notes[job.NoteClusters])
	if err != nil {
		return s.fail(err)
	}
	s.job, err = allocate.Find(s.client, ref)
	if err == nil && s.job.ID != s.job.Components[0].ID {
		err = job.Code("Job not heterogeneous job leader")
	}
	if err != nil {
		if errors.Is(err, job.ErrAlreadyDone) {
			s.call.Errorf("Slurm job %d has expired", ref.ID)
		} else {
			s.call.Errorf("Unable to confirm allocation for job %d: %v", ref.ID, err)
		}
		s.call.Infof("Check SLURM_JOB_ID environment variable. Expired or invalid job %d", ref.ID)
		return allocate.FailureStatus(err)
	}
	if s.options.TestOnly {
		return s.refused(job.ErrDisabled)
	}
	if err := s.assign(parser, components); err != nil {
		return s.fail(err)
	}
	s.catching.Go(s.catchSignals)
	return s.run()
}

func (s *step) infof(format string, args ...any) {
	if !s.options.Quiet {
		s.call.Infof(format, args...)
	}
}
