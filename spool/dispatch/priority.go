package dispatch

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
)

func (d *Dispatcher) priority(j *job.Job) uint32 {
	if j.Hold != job.NotHeld {
		return 0
	}
	if j.FixedPriority != 0 {
		return j.FixedPriority
	}
	return sched.Priority(d.view(), j, d.now).Total()
}

// rerankIfStale follows age and fair share. The longer the queue, the longer the
// pause between two passes, so that they take a small and constant part of the time.
func (d *Dispatcher) rerankIfStale() {
	if !sched.PrioritiesDrift(d.cluster) || d.now.Sub(d.rankedAt) < job.Span(d.queue.Len()) {
		return
	}
	d.rankedAt = d.now
	for _, queued := range slices.Collect(d.queue.All()) {
		if priority := d.priority(queued); priority != queued.Priority {
			j := d.jobs[queued.ID].Clone()
			j.Priority = priority
			d.relabel(j, true)
		}
	}
}
