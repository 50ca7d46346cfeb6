package accounting

import (
	"slices"

	"sloop/compat/job"
)

// Statistics are sdiag's counts of jobs. Each task of an array counts, and each attempt that started.
type Statistics struct {
	Since, Now job.Time
	// Submitted to HetBackfilled count what happened from Since on. A job is
	// completed when it has ended by itself, whatever its exit status.
	Submitted, Started, Completed, Cancelled int
	Backfilled, HetBackfilled                int
	Pending, Running                         int
}

// Add counts one attempt at a job.
func (s *Statistics) Add(j *job.Job) {
	count := func(counter *int, applies bool) {
		if applies {
			*counter += max(1, j.ArrayTasks.Len())
		}
	}
	started, ended := j.Allocation != nil && j.StartTime >= s.Since, j.State.Ended() && j.EndTime >= s.Since
	count(&s.Submitted, j.Restarts == 0 && j.SubmitTime >= s.Since)
	count(&s.Started, started)
	count(&s.Backfilled, started && j.Allocation.Backfilled)
	count(&s.HetBackfilled, started && j.Allocation.Backfilled && j.HetID != 0)
	count(&s.Completed, ended && j.Allocation != nil && slices.Contains([]job.State{job.Completed, job.Failed, job.OutOfMemory}, j.State))
	count(&s.Cancelled, ended && j.State == job.Cancelled)
	count(&s.Pending, j.State == job.Pending)
	count(&s.Running, j.State == job.Running)
}
