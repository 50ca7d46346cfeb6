package sched

import (
	"iter"
	"slices"

	"sloop/compat/job"
)

// forecastDepth is how many waiting jobs of a partition are given a start time.
const forecastDepth = 256

// Booking is when and where a job is expected to start.
type Booking struct {
	Start     job.Time
	Nodes     []string
	CPUs      int
	Partition string
}

func (e *entry) booking() Booking {
	shares := e.allocation.Shares
	return Booking{Start: e.from, Nodes: job.NodeNames(shares), CPUs: job.Total(shares).CPUs, Partition: e.partition}
}

// Forecast returns when and where the jobs that wait for nodes at the front of the
// queue are expected to start, as squeue shows it.
//
// Slurm plans a day ahead. A job that is due later is promised nothing and shows no
// nodes, and it shows no time either if it is another waiting job that keeps it so long.
func Forecast(v View, now job.Time) map[job.ID]Booking {
	p := newPass(v, v.site(), now)
	bookings := map[job.ID]Booking{}
	for requests := range p.waitingJobs() {
		for _, e := range p.earliest(requests, now) {
			booking := Booking{Start: e.from}
			if p.dueSoon(e) {
				p.book(e)
				booking = e.booking()
			} else if p.followsWaitingJob(e) {
				continue
			}
			// The record of an array's tasks goes by the first of them.
			if _, known := bookings[e.job.ID]; !known {
				bookings[e.job.ID] = booking
			}
		}
	}
	return bookings
}

func (p *pass) followsWaitingJob(e *entry) bool {
	return slices.ContainsFunc(p.entries, func(other *entry) bool { return other.planned && other.until == e.from })
}

// waitingJobs yields the requests of the jobs that are given a start time, in order.
func (p *pass) waitingJobs() iter.Seq[[]*request] {
	return func(yield func([]*request) bool) {
		ahead := p.newPlanner(forecastDepth)
		for requests := ahead.next(p, nil); requests != nil && yield(requests); requests = ahead.next(p, nil) {
		}
	}
}

// Estimate returns when and where j would start, if it were queued now. As in Slurm,
// the place is in the first partition that could hold it, and goes by the running jobs
// alone. The time also allows for the jobs that would be ahead of it.
func Estimate(v View, j *job.Job, now job.Time) (Booking, bool) {
	p, notBefore := newPass(v, v.site(), now), max(now, j.Begin)
	for _, r := range slices.DeleteFunc(p.requests(j), (*request).orphaned) {
		if reason, _ := p.partitionRule(v, r); reason != "" {
			continue
		}
		// Slurm's estimate looks only at the nodes that the job names, and takes as many as it could have.
		if len(r.required) > 0 {
			r.pool = r.required
		}
		r.demand.Widen(p.mostNodes(&r.demand))
		if entries := p.earliest([]*request{r}, notBefore); entries != nil {
			booking := entries[0].booking()
			booking.Start = max(booking.Start, p.startInLine(r, notBefore))
			return booking, true
		}
	}
	return Booking{}, false
}

// startInLine is when r could start behind the queued jobs of its priority or more, or 0.
func (p *pass) startInLine(r *request, notBefore job.Time) job.Time {
	priority := Priority(p.view, r.job, p.now).Total()
	for requests := range p.waitingJobs() {
		if requests[0].job.Priority < priority {
			break
		}
		p.promise(requests, p.now)
	}
	if entries := p.earliest([]*request{r}, notBefore); entries != nil {
		return entries[0].from
	}
	return 0
}
