package dispatch

import (
	"cmp"
	"math"

	"sloop/compat/job"
	"sloop/spool/sched"
)

// timeEdits change how long a job may run.
func (a *amendment) timeEdits() []edit {
	p := a.patch
	return []edit{
		with(0, p.TimeMin, a.setTimeMin),
		with(0, p.TimeLimit, a.setTimeLimit),
		with(privileged, p.Deadline, a.setDeadline),
		with(0, p.EndTime, a.setEndTime),
	}
}

func (a *amendment) setTimeMin(least job.Minutes) error {
	switch {
	case least > cmp.Or(*cmp.Or(a.patch.TimeLimit, &a.job.TimeLimit), job.Unlimited):
		return sched.ErrTimeMin
	case a.job.State == job.Pending:
		a.job.TimeMin = least
	}
	return nil
}

// setTimeLimit lets anyone lower a limit, or raise a pending job's as far as its
// partitions allow.
func (a *amendment) setTimeLimit(limit job.Minutes) error {
	j := a.job
	old := cmp.Or(j.TimeLimit, job.Unlimited)
	switch limit = cmp.Or(limit, job.Unlimited); {
	case limit > old && !a.caller.admin && (j.State != job.Pending || limit > a.longestTime()):
		return job.ErrAccessDenied
	case limit < j.TimeMin && j.State == job.Pending:
		return sched.ErrTimeMin
	}
	j.TimeLimit, j.PartitionLimit = limit, j.PartitionLimit && limit == old
	return nil
}

// longestTime is the longest limit that all the job's partitions allow.
func (a *amendment) longestTime() job.Minutes {
	longest := job.Unlimited
	for _, name := range a.job.Partitions {
		if partition := a.d.cluster.Partition(name); partition != nil {
			longest = min(longest, cmp.Or(partition.MaxTime, job.Unlimited))
		}
	}
	return longest
}

func (a *amendment) setDeadline(deadline job.Time) error {
	switch {
	case a.job.State != job.Pending:
	case deadline < a.d.now:
		return job.ErrInvalidTime
	default:
		a.job.Deadline = a.d.onClock(deadline)
	}
	return nil
}

func (a *amendment) setEndTime(end job.Time) error {
	j, now := a.job, a.d.now
	switch {
	case j.State != job.Running:
		return job.ErrNotRunning
	case end < now.Whole():
		return job.ErrInvalidTime
	}
	used := float64(now.Sub(j.StartTime)-j.Suspended) * a.d.cluster.TimeScale
	minutes := math.Round((used + float64(end.Sub(now))) / float64(job.Minute))
	return a.setTimeLimit(job.Minutes(min(max(minutes, 1), float64(job.Unlimited))))
}

func (a *amendment) setBegin(begin job.Time) error {
	a.job.Begin = max(a.d.onClock(begin), a.d.now)
	a.job.EligibleTime = a.job.Begin
	return nil
}

func (a *amendment) accrualEdit() edit {
	if !a.patch.ResetAccrual {
		return edit{}
	}
	return assign(whilePending, new(job.Time), &a.job.EligibleTime)
}
