// Package accounting owns the reports of sacct, sstat and seff: which records of
// history they show, and each field of a job or a step.
package accounting

import (
	"cmp"
	"syscall"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// View is what all the rows of a report share.
type View struct {
	Now            job.Time
	Dates          unit.DateFormat
	Units          jobtext.Units
	Tasks          jobtext.TaskLimit
	ExpandPatterns bool
	// Truncate, if not nil, is the window that times are clipped to.
	Truncate *Window
	// Stepless leaves the CPU time of steps out of their job's row.
	Stepless bool
	// Live is set for sstat, which shows what running steps have used so far.
	Live bool
	// Site is nil for sstat, none of whose fields needs it.
	Site *Site
}

// Site is what a report needs to know about the cluster.
type Site struct {
	Cluster string
	// QOS and Reservations are names, in the order of their numbers.
	QOS, Reservations []string
	// Association numbers the association that a job is charged to.
	Association func(*job.Job) int
}

// Row is a line of a report.
type Row struct {
	*job.Job
	// Step is nil in the job's own row.
	Step *job.Step
	View *View
}

func (r Row) shares() []job.Share {
	if r.Step != nil {
		return r.Step.Shares
	}
	return jobtext.Shares(r.Job)
}

func (r Row) asked() job.Size {
	if r.Step != nil {
		return job.Total(r.Step.Shares)
	}
	return r.Asked
}

func (r Row) streams() filename.Streams {
	if r.Step != nil {
		return jobtext.StepPaths(r.Job, r.Step, r.View.ExpandPatterns)
	}
	return Streams(r.Job, r.View.ExpandPatterns)
}

// NodeList is the nodes held, or Slurm's words for none.
func (r Row) NodeList() string { return cmp.Or(jobtext.NodeList(r.shares()), "None assigned") }

// Status is the state of the job or the step.
func (r Row) Status() job.State {
	if r.Step == nil || r.State == job.Suspended && !r.Step.State.Ended() {
		return r.State
	}
	return r.Step.State
}

// Outcome is how the job or the step ended. Slurm records a job that is ended
// from outside at once, before its script has a status.
func (r Row) Outcome() job.Exit {
	if r.Step != nil {
		return r.Step.Exit
	}
	switch r.State {
	case job.Cancelled, job.Timeout, job.Preempted, job.Requeued, job.Pending:
		if r.State != job.Requeued || r.Cron == "" { // which has ended by itself
			return 0
		}
	}
	// The queue has a bare 1 for a lost node, and accounting takes a hang-up for that.
	if jobtext.Exit(r.Job) == job.KilledBy(syscall.SIGHUP) {
		return job.ExitCode(1)
	}
	return r.Exit
}

// Lost reports whether the row is a step that went with its node, and so has no Outcome.
func (r Row) Lost() bool { return r.Step != nil && r.Step.State == job.Cancelled && r.Step.Exit == 0 }

// times are the real start and end, of which either may be 0.
func (r Row) times() (start, end job.Time) {
	switch {
	case r.Step != nil:
		return r.Step.StartTime.Whole(), r.Step.EndTime.Whole()
	case jobtext.EndedOnSubmit(r.Job):
		return r.EndTime.Whole(), r.EndTime.Whole()
	case r.Allocation == nil:
		return 0, r.EndTime.Whole()
	}
	return r.StartTime.Whole(), r.EndTime.Whole()
}

// shownTimes are the start and end after any truncation.
func (r Row) shownTimes() (start, end job.Time) {
	start, end = r.times()
	window := r.View.Truncate
	if window == nil {
		return start, end
	}
	end = min(cmp.Or(end, window.End), window.End)
	return max(cmp.Or(start, end), window.Start), end
}

// Start is when the job or the step started, or 0.
func (r Row) Start() job.Time {
	start, _ := r.shownTimes()
	return start
}

// End is when the job or the step ended, or 0.
func (r Row) End() job.Time {
	_, end := r.shownTimes()
	return end
}

// Eligible is when the job became free to start, or 0, or when the step started.
func (r Row) Eligible() job.Time {
	if r.Step != nil {
		return r.Start()
	}
	return jobtext.Eligible(r.Job)
}

// Suspension is the time spent suspended. A step has the job's, if it ran when
// the job was last suspended or resumed.
func (r Row) Suspension() job.Span {
	start, end := r.times()
	if r.Step != nil && (start > r.SuspendTime || end != 0 && end < r.SuspendTime.Whole()) {
		return 0
	}
	if r.State == job.Suspended {
		return r.Suspended.Whole() + r.View.Now.Whole().Sub(r.SuspendTime.Whole())
	}
	return r.Suspended.Whole()
}

// Elapsed is the time that the job or the step has run.
func (r Row) Elapsed() job.Span {
	start, end := r.shownTimes()
	if start == 0 {
		return 0
	}
	return max(0, cmp.Or(end, r.View.Now.Whole()).Sub(start)-r.Suspension())
}

// Planned is how long the job waited once it was free to start. It is negative
// for a job that will be free only later.
func (r Row) Planned() job.Span {
	start, end := r.shownTimes()
	if r.Eligible() == 0 {
		return 0
	}
	return cmp.Or(start, end, r.View.Now.Whole()).Sub(r.Eligible().Whole())
}

// Layout is how a step's tasks were dealt to nodes.
func (r Row) Layout() string {
	if r.Step == nil {
		return ""
	}
	return cmp.Or(r.Step.Distribution, "Unknown")
}

// Canceller is who cancelled the job or the step, if anyone did.
func (r Row) Canceller() (uid job.UID, ok bool) {
	switch {
	case r.Status() != job.Cancelled:
		return 0, false
	case r.Step == nil:
		return r.CancelledBy, r.CancelledBy != 0 || r.Reason != job.ReasonNeverSatisfied && r.Reason != job.ReasonDependency
	case r.Step.CancelledBy == nil:
		return 0, false
	}
	return *r.Step.CancelledBy, true
}

// Held is the resources of the job or the step.
func (r Row) Held() jobtext.TRES {
	switch {
	case r.Step != nil:
		return jobtext.StepTRES(r.Step)
	case r.Allocation == nil && r.FormerSize != nil:
		return jobtext.TRES{Size: *r.FormerSize, Billed: true}
	}
	return jobtext.HeldTRES(r.Job)
}
