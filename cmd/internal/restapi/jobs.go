package restapi

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	hold, holds := x.body.peek("hold") != nil, x.body.switchedOn("hold")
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
	case holds:
		x.do(scontrol.Command, "hold", x.subject)
	case hold:
		x.do(scontrol.Command, "release", x.subject)
	}
}

func signalJob(x *exchange) {
	x.ref(x.subject)
	if x.failed() {
		return
	}
	args := signalOptions(x.query)
	x.query.refuseRest()
	x.signal(args, []string{x.subject})
}

func signalJobs(x *exchange) {
	filters := x.body.arguments([]field{
		{path: "account", name: "--account"}, {path: "job_name", name: "--name"}, {path: "partition", name: "--partition"},
		{path: "qos", name: "--qos"}, {path: "reservation", name: "--reservation"}, {path: "job_state", name: "--state"},
		{path: "user_id", name: "--user"}, {path: "user_name", name: "--user"}, {path: "wckey", name: "--wckey"}, {path: "nodes", name: "--nodelist"},
	}, true)
	jobs, args := x.body.list("jobs"), signalOptions(x.body)
	for _, text := range jobs {
		x.ref(text)
	}
	x.body.refuseRest()
	x.query.refuseRest()
	if filters == nil && jobs == nil {
		x.failWith(errNoFilter, "Signal request failed")
	}
	x.signal(append(args, filters...), jobs)
}

func signalOptions(o *object) []string {
	args := o.arguments([]field{{path: "signal", name: "--signal"}}, true)
	return append(args, o.flags("flags", map[string]string{
		"BATCH_JOB": "--batch", "FULL_JOB": "--full", "HURRY": "--hurry", "CRON_JOBS": "--cron",
		"ARRAY_TASK": "", "FULL_STEPS_ONLY": "", "NO_SIBLING_JOBS": "", "VERBOSE": "",
	})...)
}

// signal succeeds even where jobs refuse, as Slurm does, and lists those.
func (x *exchange) signal(options, jobs []string) {
	var refusals []dump.JobRefusal
	if !x.failed() {
		o := call(scancel.Command, nil, slices.Concat(options, []string{"--verbose", "--"}, jobs)...)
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
	flags := x.body.flags("flags", map[string]string{"Incomplete": "Incomplete", "Hold": "Hold", "SpecialExit": "SpecialExit"})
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
