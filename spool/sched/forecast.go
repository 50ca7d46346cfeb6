package sched

import (
	"slices"

	"sloop/compat/job"
)

// Forecast returns when and where the jobs at the front of the queue are expected to
// start. It leaves out those that wait for a limit, or for a job that has no time limit.
func Forecast(v View, now job.Time) map[job.ID]Booking {
	p := newPass(v, v.site(), now)
	bookings := map[job.ID]Booking{}
	p.promiseWhile(func(*job.Job) bool { return true }, func(e *entry) {
		if e.from.Sub(now) < year/2 {
			bookings[e.job.ID] = e.booking()
		}
	})
	return bookings
}

// Estimate returns when and where j would start, if it were queued now.
func Estimate(v View, j *job.Job, now job.Time) (Booking, bool) {
	p := newPass(v, v.site(), now)
	priority := Priority(v, j, now).Total()
	p.promiseWhile(func(ahead *job.Job) bool { return ahead.Priority >= priority }, func(*entry) {})
	requests := slices.DeleteFunc(p.requests(j), func(r *request) bool { return r.partition == nil })
	for _, r := range requests {
		// Slurm's estimate takes as many nodes as the job could have, unlike its placement.
		r.demand.Widen(p.mostNodes(&r.demand))
	}
	entries := p.earliest(requests, max(now, j.Begin))
	if entries == nil {
		return Booking{}, false
	}
	return entries[0].booking(), true
}

// promiseWhile makes promises to the queued jobs, in order, up to one that fails the test.
func (p *pass) promiseWhile(test func(*job.Job) bool, made func(*entry)) {
	if p.view.Queue == nil {
		return
	}
	left := max(promiseDepth, min(forecastDepth, forecastWork/len(p.nodes)))
	for j := range p.view.Queue.All() {
		if left--; left < 0 || !test(j) {
			return
		}
		requests := slices.DeleteFunc(p.requests(j), func(r *request) bool {
			why := p.barrier(r).reason
			return why != "" && why != ReasonLicenses && why != ReasonReservation
		})
		entries := p.earliest(requests, p.now)
		p.promise(entries)
		for _, e := range entries {
			made(e)
		}
	}
}

func (e *entry) booking() Booking {
	shares := e.allocation.Shares
	return Booking{Start: e.from, Nodes: job.NodeNames(shares), CPUs: job.Total(shares).CPUs, Partition: e.partition}
}

// Booking is when and where a job is expected to start.
type Booking struct {
	Start     job.Time
	Nodes     []string
	CPUs      int
	Partition string
}
