package restapi

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/scancel"
	"sloop/cmd/internal/scontrol"
	"sloop/cmd/internal/squeue"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// ref fails the request unless text names a job.
func (x *exchange) ref(text string) job.Ref {
	ref, err := job.ParseRef(text)
	if err != nil || ref.ID == 0 && !strings.HasPrefix(text, "s") {
		x.failWith(errQuery, "Rejecting request. Failure parsing parameters")
	}
	return ref
}

// findJob returns the records that the path names. It fails the request if there is none.
func (x *exchange) findJob() []*job.Job {
	ref := x.ref(x.subject)
	if x.failed() {
		return nil
	}
	jobs, err := wire.Jobs.All(x.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	if err != nil {
		x.failWith(errConnection, err.Error())
	} else if len(jobs) == 0 {
		x.failWith(job.ErrInvalidJobID, "Unable to query JobId="+x.subject)
	}
	return jobs
}

// inFull takes the parameters with which a client asks for less. All that it asks for is in the whole.
func (x *exchange) inFull() { x.query.ignore("update_time", "flags") }

func showJobs(x *exchange) {
	x.inFull()
	x.show(scontrol.Command, "--all", "show", "jobs")
}

func showJob(x *exchange) {
	x.inFull()
	x.findJob()
	x.show(scontrol.Command, "show", "job", x.subject)
	if x.Listed() == 0 && statusOf(job.ErrInvalidJobID) == x.status {
		x.Jobs(nil)
	}
}

func showJobStates(x *exchange) {
	x.show(squeue.Command, append(x.query.arguments([]field{{path: "job_id", name: "--jobs"}}, true), "--all", "--states=all", "--only-job-state")...)
}

func showLayout(x *exchange) {
	var running *job.Job
	jobs := x.findJob()
	if at := slices.IndexFunc(jobs, func(j *job.Job) bool { return j.State == job.Running }); at >= 0 {
		running = jobs[at]
	} else if !x.failed() {
		x.failWith(errNotRunning, "Unable to query JobId="+x.subject)
	}
	x.Layout(running)
}

func updateJob(x *exchange) {
	x.findJob()
	x.body.ignore("job_id")
	x.body.ignoreZero("begin_time", "deadline")
	hold, holdGiven := x.body.text("hold")
	keys := x.body.arguments(jobKeys(), false)
	if nodes := nodeRange(x.body); nodes != "" {
		keys = append(keys, "NumNodes="+nodes)
	}
	x.body.refuse(unservedJobFields()...)
	x.body.refuse(fieldsOfSubmission()...)
	x.Null("results")
	if keys != nil {
		x.do(scontrol.Command, append([]string{"update", "JobId=" + x.subject}, keys...)...)
	}
	switch {
	case isTrue(hold):
		x.do(scontrol.Command, "hold", x.subject)
	case holdGiven:
		x.do(scontrol.Command, "release", x.subject)
	}
}

func signalJob(x *exchange) {
	x.ref(x.subject)
	if x.failed() {
		return
	}
	s := signallingOf(x.query)
	x.query.refuseRest()
	x.signal(s, []string{x.subject})
}

// jobConditions has a user's id after the name, as the id counts where there are both.
func jobConditions() []field {
	return []field{
		{path: "account", name: "--account"}, {path: "job_name", name: "--name"}, {path: "partition", name: "--partition"},
		{path: "qos", name: "--qos"}, {path: "reservation", name: "--reservation"}, {path: "wckey", name: "--wckey"},
		{"job_state", "--state", lastOf}, {path: "nodes", name: "--nodelist"}, {path: "user_name", name: "--user"}, {path: "user_id", name: "--user"},
	}
}

func signalJobs(x *exchange) {
	q := x.query
	// An empty condition matches no job, and scancel would take it for none.
	unmet := slices.ContainsFunc(jobConditions(), func(f field) bool {
		items, ok := spell(q.peek(f.path))
		return ok && q.peek(f.path) != nil && strings.Join(items, "") == ""
	})
	filters, jobs, s := q.arguments(jobConditions(), true), q.list("jobs"), signallingOf(q)
	s.options = append(s.options, filters...)
	for _, text := range jobs {
		x.ref(text)
	}
	q.refuseRest()
	if unmet {
		x.JobRefusals(nil)
		return
	}
	if filters == nil && jobs == nil {
		x.failWith(errNoFilter, "Signal request failed")
	}
	x.signal(s, jobs)
}

// lastOf converts a list of states, of which Slurm heeds only the last.
func lastOf(text string) (string, bool) { return text[strings.LastIndex(text, ",")+1:], true }

// signalling is what scancel is told.
type signalling struct {
	options   []string
	stepsOnly bool
}

func signallingOf(o *object) (s signalling) {
	const stepsOnly = "steps only"
	flags := o.flags("flags", map[string]string{
		"BATCH_JOB": "--batch", "FULL_JOB": "--full", "HURRY": "--hurry", "CRON_JOBS": "--cron", "FULL_STEPS_ONLY": stepsOnly,
		"ARRAY_TASK": "", "NO_SIBLING_JOBS": "", "VERBOSE": "",
	})
	s.stepsOnly = slices.Contains(flags, stepsOnly)
	flags = slices.DeleteFunc(flags, func(flag string) bool { return flag == stepsOnly })
	s.options = append(o.arguments([]field{{path: "signal", name: "--signal"}}, true), flags...)
	return s
}

// signal succeeds even where jobs refuse, as Slurm does, and lists those.
func (x *exchange) signal(s signalling, jobs []string) {
	var refusals []dump.JobRefusal
	if !x.failed() {
		command := &cli.Command{Name: scancel.Command.Name, Run: func(c *cli.Call) int { return scancel.Run(c, s.stepsOnly) }}
		o := call(command, nil, slices.Concat(s.options, []string{"--verbose", "--"}, jobs)...)
		for _, match := range regexp.MustCompile(`(?m)Kill job error on job (?:step )?id (\S+): (.*)$`).FindAllStringSubmatch(o.messages, -1) {
			code := job.Code(match[2])
			id, _ := strconv.ParseUint(match[1], 10, 32) // a task has none
			if code == job.ErrInvalidJobID {
				id = 0
			}
			refusals = append(refusals, dump.JobRefusal{Name: match[1], ID: job.ID(id), Code: code, Number: numberOf(code)})
		}
		if o.failed && refusals == nil {
			x.failWith(codeIn(o.said()), o.said())
		}
	}
	x.JobRefusals(refusals)
}

func requeueJob(x *exchange) {
	flags := slices.DeleteFunc([]string{"Incomplete", "Hold", "SpecialExit"}, func(name string) bool { return !x.query.switchedOn(name) })
	x.requeue(flags, []string{x.subject})
}

func requeueJobs(x *exchange) {
	flags := x.body.flags("flags", map[string]string{"INCOMPLETE": "Incomplete", "HOLD": "Hold", "SPECIALEXIT": "SpecialExit"})
	x.requeue(flags, x.body.list("jobs"))
}

func (x *exchange) requeue(flags, jobs []string) {
	args := []string{"requeue"}
	if slices.Contains(flags, "Hold") || slices.Contains(flags, "SpecialExit") {
		args[0] = "requeuehold"
	}
	if slices.Contains(flags, "SpecialExit") {
		args = append(args, "State=SpecialExit")
	}
	if slices.Contains(flags, "Incomplete") {
		args = append(args, "Incomplete")
	}
	for _, text := range jobs {
		x.ref(text)
	}
	x.JobRefusals(nil)
	if x.failed() {
		return
	}
	for _, text := range jobs {
		if o := call(scontrol.Command, nil, append(args, text)...); o.failed {
			x.failWith(codeIn(o.said()), o.said())
		}
	}
}
