package scontrol

import (
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/spool/wire"
)

// update stands among the verbs where failures are reported.
const update wire.Verb = "update"

func jobVerb(name string, shortest int, verb wire.Verb, help string) command {
	return command{Keyword: setting.Word(name, shortest), least: 1, most: many, args: "JOB...", help: help, operand: getopt.Jobs,
		run: func(s *session, args []string) error { return s.act(verb, args) }}
}

func requeues(verb wire.Verb) bool { return verb == wire.Requeue || verb == wire.RequeueHold }

func holdsOrReleases(verb wire.Verb) bool {
	return verb == wire.Hold || verb == wire.UserHold || verb == wire.Release
}

// jobList is an argument that names jobs.
type jobList struct {
	text string
	refs []job.Ref
	// unreadable is set for a list with a bad item, of which no item counts.
	unreadable bool
	// started is set for a name that a job which has started goes by.
	started bool
}

func parseJobList(text string) jobList {
	list := jobList{text: text}
	for _, item := range job.SplitRefs(text) {
		switch ref, ok := parseJob(item); {
		case ok:
			list.refs = append(list.refs, ref)
		case item != "":
			return jobList{text: text, unreadable: true}
		}
	}
	return list
}

// parseJob reads the id of a job, or of some of its tasks or components.
func parseJob(text string) (job.Ref, bool) {
	ref, err := job.ParseRef(text)
	return ref, err == nil && ref.Step == nil && !strings.HasSuffix(text, "*")
}

// jobsNamed lists the jobs of a name, from those of the owners if any are given.
func (s *session) jobsNamed(name string, owners []job.UID) (jobList, error) {
	list := jobList{text: name}
	err := wire.Jobs.Each(s.client, &wire.JobFilter{UIDs: owners}, func(j *job.Job) error {
		switch {
		case j.Name != name:
		case j.ArrayID == 0:
			list.refs, list.started = append(list.refs, job.Ref{ID: j.ID, Exact: true}), list.started || j.State != job.Pending
		case j.Unsplit || !j.State.Ended():
			list.refs = append(list.refs, j.Ref())
		}
		return nil
	})
	return list, err
}

func (s *session) act(verb wire.Verb, args []string) error {
	action := &wire.Action{Verb: verb}
	var lists []jobList
	for _, arg := range args {
		key, value, _ := strings.Cut(arg, "=")
		key = strings.ToLower(key)
		switch {
		case requeues(verb) && key == "state" && (setting.Word("specialexit", 1).Matches(value) || strings.EqualFold(value, "se")):
			action.SpecialExit = true
		case requeues(verb) && key == "incomplete":
			action.Incomplete = true
		case holdsOrReleases(verb) && (key == "name" || key == "jobname"):
			list, err := s.jobsNamed(value, nil)
			if err != nil {
				return err
			}
			lists = append(lists, list)
		case key == "job" || key == "jobid":
			lists = append(lists, parseJobList(value))
		default:
			lists = append(lists, parseJobList(arg))
		}
	}
	for _, list := range lists {
		action.Targets = append(action.Targets, list.refs...)
	}
	cli.OutliveOwnJob()
	outcomes, err := wire.Act.Do(s.client, action)
	if err != nil {
		return err
	}
	return s.reportLists(verb, lists, outcomes)
}

func (s *session) notify(args []string) error {
	ref, err := job.ParseRef(args[0])
	if err != nil {
		return setting.Complainf("Invalid job_id %s", args[0])
	}
	outcomes, err := wire.Act.Do(s.client, &wire.Action{Verb: wire.Notify, Targets: []job.Ref{ref}, Message: strings.Join(args[1:], " ")})
	if err == nil && len(outcomes.Failures) > 0 {
		return setting.Complainf("job notify failure: %s", outcomes.Failures[0].Code)
	}
	return err
}

// waitJob never has to wait: a node is ready as soon as a job has it.
func (s *session) waitJob(args []string) error {
	ref, err := job.ParseRef(args[0])
	if err != nil {
		return setting.Complainf("Invalid job_id %s", args[0])
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	switch {
	case err != nil:
		return err
	case len(jobs) == 0:
		return setting.Complainf("%s: Problem running job %s", s.call.Name, ref)
	case jobs[0].State != job.Running && jobs[0].State != job.Suspended:
		return setting.Complainf("%s: Job %s no longer running", s.call.Name, ref)
	}
	s.call.Infof("Nodes are ready for job %s", ref.ID)
	return nil
}
