package dispatch

import "sloop/compat/job"

// throttle files the pending records of an array that may run only so many tasks
// at once. Some of them may have stopped waiting.
type throttle struct {
	// stopped wait for a running task to end, and passed for resources.
	stopped, passed []job.ID
}

// throttles reports whether its array's limit keeps a job waiting, and files it accordingly.
func (d *Dispatcher) throttles(j *job.Job) bool {
	a := d.arrays[j.ArrayID]
	if a == nil || j.Array.Throttle == 0 {
		return false
	}
	full, line := a.running >= j.Array.Throttle, &a.passed
	if full {
		line = &a.stopped
	}
	if n := len(*line); n == 0 || (*line)[n-1] != j.ID {
		*line = append(*line, j.ID)
	}
	return full
}

// reviewThrottle follows the start or the end of a task. It gives as many records
// another look as there are places to fill, or stops all if there is none.
func (d *Dispatcher) reviewThrottle(a *array, limit int) {
	if limit > 0 && a.running >= limit {
		for _, id := range a.passed {
			d.markForReview(id)
		}
		a.passed = nil
		return
	}
	for places := max(limit-a.running, 1); places > 0 && len(a.stopped) > 0; {
		j := d.jobs[a.stopped[0]]
		a.stopped = a.stopped[1:]
		if j != nil && j.State == job.Pending && j.Reason == job.ReasonArrayTaskLimit {
			d.markForReview(j.ID)
			places--
		}
	}
}
