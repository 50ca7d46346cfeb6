package jobtext

import (
	"cmp"

	"sloop/compat/job"
)

// Eligible is when the job became or will become free to start, or 0. Tasks that
// wait for their array's throttle are not free.
func Eligible(j *job.Job) job.Time {
	if j.Allocation == nil && j.Reason == job.ReasonArrayTaskLimit {
		return 0
	}
	return j.EligibleTime
}

// AccrueTime is when the job began to gain priority by waiting, or 0. A task that
// was split off its array in order to start never did.
func AccrueTime(j *job.Job) job.Time {
	switch {
	case j.State == job.Pending && (j.Hold != job.NotHeld || j.Reason == job.ReasonBeginTime),
		j.EndTime != 0 && j.EndTime < j.EligibleTime, StartedOnSubmit(j),
		j.ArrayID != 0 && j.ArrayID != j.ID && j.Allocation != nil:
		return 0
	}
	return Eligible(j)
}

// StartedOnSubmit reports whether the job of an srun or a salloc did not have to wait.
func StartedOnSubmit(j *job.Job) bool {
	return j.Kind != job.Batch && j.Allocation != nil && j.StartTime.Whole() == j.SubmitTime.Whole()
}

// EndedOnSubmit reports whether the job was cancelled as it came, for a dependency
// that had already failed. Slurm never ranks such a job, and records a start for it.
func EndedOnSubmit(j *job.Job) bool {
	return j.State == job.Cancelled && j.Reason == job.ReasonNeverSatisfied && j.EndTime == j.SubmitTime
}

// NoValue is how Slurm prints a number that was never set.
const NoValue = 1<<32 - 2

// Priority is the job's priority in the queue, or NoValue. A job that an
// administrator has suspended has none, as if it were held.
func Priority(j *job.Job) uint32 {
	switch {
	case EndedOnSubmit(j):
		return NoValue
	case j.State == job.Suspended && j.PreemptedBy == 0:
		return 0
	}
	return j.Priority
}

// LastSchedEval is when the scheduler last looked at the job with any result.
func LastSchedEval(j *job.Job) job.Time {
	if j.Allocation != nil {
		return j.StartTime
	}
	return j.SubmitTime
}

// RunBeforeSuspension is how long the job had run at its last suspension, or 0.
func RunBeforeSuspension(j *job.Job) job.Span {
	if j.SuspendTime == 0 {
		return 0
	}
	// A resumption moves SuspendTime on by as much as it adds to Suspended.
	return max(0, j.SuspendTime.Whole().Sub(j.StartTime.Whole())-j.Suspended.Whole())
}

// Start is when the job started or is expected to, or 0. Slurm has a job that
// was cancelled as it waited start and end at that moment.
func Start(j *job.Job, now job.Time) job.Time {
	if j.StartTime == 0 && j.State == job.Pending && j.Begin > now {
		return j.Begin
	}
	return cmp.Or(j.StartTime, j.EndTime)
}

// End is when the job ended or will reach its limit, or 0.
func End(j *job.Job, now job.Time) job.Time {
	if start := Start(j, now); start != 0 && j.StartTime == 0 && j.EndTime == 0 && j.TimeLimit.Finite() {
		return start.Add(j.Real(j.TimeLimit.Span()))
	}
	return j.ExpectedEnd()
}
