package scontrol

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/wire"
)

func jobVerb(name string, shortest int, verb wire.Verb, help string) command {
	return command{keyword: keyword{name, shortest}, least: 1, most: many, args: "JOB...", help: help, operand: getopt.Jobs,
		run: func(s *session, args []string) error { return s.act(verb, args) }}
}

func holdsOrReleases(verb wire.Verb) bool {
	return verb == wire.Hold || verb == wire.UserHold || verb == wire.Release
}

func (s *session) act(verb wire.Verb, args []string) error {
	action := &wire.Action{Verb: verb}
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		switch key = strings.ToLower(key); {
		case verb == wire.RequeueHold && key == "state" && (keyword{"specialexit", 1}.matches(value) || strings.EqualFold(value, "se")):
			action.SpecialExit = true
		case (verb == wire.Requeue || verb == wire.RequeueHold) && key == "incomplete":
			action.Incomplete = true
		case holdsOrReleases(verb) && (key == "name" || key == "jobname"):
			refs, err := s.jobsNamed(value, &wire.JobFilter{Unfinished: true})
			if err != nil {
				return err
			}
			action.Targets = append(action.Targets, refs...)
		case key == "job" || key == "jobid":
			action.Targets = append(action.Targets, s.parseRefs(verb, value)...)
		default:
			action.Targets = append(action.Targets, s.parseRefs(verb, arg)...)
		}
	}
	if len(action.Targets) == 0 {
		return nil
	}
	cli.OutliveOwnJob()
	outcomes, err := wire.Act.Do(s.client, action)
	if err != nil {
		return err
	}
	return s.reportFailures(verb, action.Targets, outcomes.Failures)
}

// parseRefs reads a list of jobs, and reports those that it cannot.
func (s *session) parseRefs(verb wire.Verb, list string) []job.Ref {
	var refs []job.Ref
	for _, text := range job.SplitRefs(list) {
		switch ref, err := job.ParseRef(text); {
		case text == "":
		case err != nil || ref.Step != nil:
			s.refuse(verb, text, job.Refusal{Code: job.ErrInvalidJobID})
		default:
			refs = append(refs, ref)
		}
	}
	return refs
}

func (s *session) jobsNamed(name string, filter *wire.JobFilter) ([]job.Ref, error) {
	var refs []job.Ref
	err := wire.Jobs.Each(s.client, filter, func(j *job.Job) error {
		if j.Name == name {
			refs = append(refs, j.Ref())
		}
		return nil
	})
	return refs, err
}

func (s *session) refuse(verb wire.Verb, name string, refusal job.Refusal) {
	for _, detail := range refusal.Details {
		s.call.Errorf("%s", detail)
	}
	s.fail(complaint("%s for job %s", refusal.Code, name))
	if holdsOrReleases(verb) {
		s.fail(complaint("slurm_suspend error:%s", refusal.Code))
	}
}

// reportFailures tells of each target's failures; the verb of an update is empty.
func (s *session) reportFailures(verb wire.Verb, targets []job.Ref, failures []wire.Failure) error {
	for len(failures) > 0 {
		first := failures[0]
		count := slices.IndexFunc(failures, func(f wire.Failure) bool { return f.Target != first.Target })
		if count < 0 {
			count = len(failures)
		}
		target := targets[first.Target]
		if record, _ := job.ParseRef(first.Job); target.Tasks == nil && (record.Tasks == nil || record.ID != target.ID) {
			s.refuse(verb, target.String(), first.Refusal)
		} else if err := s.reportTasks(verb, target, failures[:count]); err != nil {
			return err
		}
		failures = failures[count:]
	}
	return nil
}

// noError is what Slurm lists an array's other tasks under when some fail.
const noError job.Code = "No error"

// reportTasks lists the tasks of an array by what became of them.
func (s *session) reportTasks(verb wire.Verb, target job.Ref, failures []wire.Failure) error {
	tasks := map[job.Code][]uint32{}
	var failed []uint32
	for _, failure := range failures {
		record, err := job.ParseRef(failure.Job)
		if err != nil {
			record = target
		}
		code := failure.Code
		for _, detail := range failure.Details {
			code += job.Code(" (" + detail + ")")
		}
		tasks[code] = slices.AppendSeq(tasks[code], record.Tasks.All())
		failed = slices.AppendSeq(failed, record.Tasks.All())
	}
	if verb != "" && target.Tasks.Len() != 1 {
		refused := job.IndicesOf(failed)
		err := wire.Jobs.Each(s.client, &wire.JobFilter{Refs: []job.Ref{target}}, func(j *job.Job) error {
			for index := range j.ArrayTasks.All() {
				if !refused.Contains(index) && (target.Tasks == nil || target.Tasks.Contains(index)) {
					tasks[noError] = append(tasks[noError], index)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	type outcome struct {
		code  job.Code
		tasks job.Indices
	}
	var outcomes []outcome
	for code, indices := range tasks {
		if len(indices) > 0 {
			outcomes = append(outcomes, outcome{code, job.IndicesOf(indices)})
		}
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.tasks.First(), b.tasks.First()) })
	for _, o := range outcomes {
		s.fail(complaint("%s_[%s]: %s", target.ID, o.tasks, o.code))
	}
	return nil
}

func (s *session) notify(args []string) error {
	ref, err := job.ParseRef(args[0])
	if err != nil {
		return complaint("Invalid job_id %s", args[0])
	}
	outcomes, err := wire.Act.Do(s.client, &wire.Action{Verb: wire.Notify, Targets: []job.Ref{ref}, Message: strings.Join(args[1:], " ")})
	if err == nil && len(outcomes.Failures) > 0 {
		return complaint("job notify failure: %s", outcomes.Failures[0].Code)
	}
	return err
}

// waitJob never has to wait: a node is ready as soon as a job has it.
func (s *session) waitJob(args []string) error {
	ref, err := job.ParseRef(args[0])
	if err != nil {
		return complaint("Invalid job_id %s", args[0])
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	switch {
	case err != nil:
		return err
	case len(jobs) == 0:
		return complaint("%s: Problem running job %s", s.call.Name, ref)
	case jobs[0].State != job.Running && jobs[0].State != job.Suspended:
		return complaint("%s: Job %s no longer running", s.call.Name, ref)
	}
	s.call.Infof("Nodes are ready for job %s", ref)
	return nil
}

func (s *session) write(args []string) error {
	switch {
	case keyword{"config", 1}.matches(args[0]):
		return errors.New("write config is not supported: use sloop export")
	case !keyword{"batch_script", 5}.matches(args[0]):
		return complaint("invalid write argument:%s", args[0])
	case len(args) < 2:
		return nil
	}
	// Slurm reports a failure here and still exits with 0.
	if err := s.writeScript(args[1], args[2:]); err != nil {
		s.call.Sayf("%v", err)
	}
	return nil
}

func (s *session) writeScript(id string, file []string) error {
	ref, err := job.ParseRef(id)
	var payload *job.Payload
	if err == nil {
		payload, err = wire.Script.Do(s.client, &ref)
	}
	if errors.Is(err, job.ErrAccessDenied) {
		err = job.ErrInvalidUser
	} else if err == nil && len(payload.Script) == 0 {
		err = job.Code("Job script not specified")
	}
	if err != nil {
		return complaint("job script retrieval failed: %v", err)
	}
	path := cmp.Or(strings.Join(file, ""), "slurm-"+ref.ID.String()+".sh")
	if path == "-" {
		_, err := s.call.Out.Write(payload.Script)
		return err
	}
	if err := os.WriteFile(path, payload.Script, 0o666); err != nil {
		return complaint("failed to open file `%s`: %s", path, message.Strerror(err))
	}
	s.call.Printf("batch script for job %s written to %s\n", ref.ID, path)
	return nil
}
