package accounting

import (
	"cmp"
	"slices"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Window is the time that a report covers, in whole seconds. End is not part of it.
type Window struct{ Start, End job.Time }

// fill supplies the ends that were not given, which depend on whether jobs and
// states were named.
func (w Window) fill(now time.Time, jobs, states bool) Window {
	w.Start, w.End = w.Start.Whole(), w.End.Whole()
	present := job.TimeOf(now).Whole()
	switch {
	case w.Start != 0 || jobs:
	case states:
		w.Start = present
	default:
		year, month, day := now.Date()
		w.Start = job.TimeOf(time.Date(year, month, day, 0, 0, 0, 0, now.Location()))
	}
	if states && w.End == 0 {
		w.End = w.Start
	}
	// Accounting has no delay here, so "now" takes in what happened in this second.
	w.End = cmp.Or(w.End, present)
	if w.End == w.Start || w.End == present {
		w.End = w.End.Add(job.Second)
	}
	return w
}

// holds reports whether a job that has existed since a moment was there in w.
func (w Window) holds(j *job.Job, since job.Time) bool {
	return since != 0 && since < w.End && (j.EndTime == 0 || j.EndTime >= w.Start)
}

// sees reports whether the job was in one of the states at some time in w.
func (w Window) sees(j *job.Job, states []job.State) bool {
	start, end := Row{Job: j}.times()
	eligible := jobtext.Eligible(j)
	return slices.ContainsFunc(states, func(state job.State) bool {
		switch state {
		case job.Pending:
			return eligible != 0 && eligible < w.End && (j.State == job.Pending || w.Start < cmp.Or(start, end))
		case job.Running:
			return start != 0 && start < w.End && (j.State == job.Running || w.Start < end)
		case job.Suspended:
			return j.State == job.Suspended && j.SuspendTime < w.End ||
				j.Suspended > 0 && j.SuspendTime.Add(-j.Suspended) < w.End && w.Start < j.SuspendTime.Whole()
		}
		return j.State == state && w.Start <= end && end <= w.End
	})
}
