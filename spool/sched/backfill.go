package sched

import (
	"cmp"
	"slices"
	"sort"

	"sloop/compat/job"
)

const (
	// promiseDepth is how many waiting jobs of a partition are safe from delay.
	promiseDepth = 16
	// forecastDepth is how many waiting jobs are given a start time. On a large
	// cluster they are fewer, so that jobs times nodes stays within forecastWork.
	forecastDepth, forecastWork = 256, 4096
	// nearTerm is Slurm's backfill window. A job that is due within it is promised
	// whole nodes, as in Slurm. Slurm promises a later one nothing; we promise it
	// just what it needs, so that it cannot starve.
	nearTerm = job.Day
	// exactMoments is how many possible start times are tried one by one. Later ones
	// are bisected, which may miss a gap between promises.
	exactMoments = 32
)

// fitAt returns entries for r and the other components of its job, if they can all
// start at t.
func (p *pass) fitAt(r *request, t job.Time, limit job.Minutes) []*entry {
	w := p.windowFrom(t, limit)
	leader := r.entry(p.fit(r, outlook{window: w}, nil), w)
	if leader == nil {
		return nil
	}
	leader.timeLimit = limit
	entries := []*entry{leader}
	if r.job.HetSize <= 1 {
		return entries
	}
	for _, component := range p.view.components(r.job)[1:] {
		e := p.fitComponent(component, t, entries)
		if e == nil {
			return nil
		}
		entries = append(entries, e)
	}
	return entries
}

func (p *pass) fitComponent(j *job.Job, t job.Time, siblings []*entry) *entry {
	trial := p.with(siblings...)
	for _, r := range p.requests(j) {
		if p.barrier(r).reason != "" {
			continue
		}
		o := outlook{window: p.windowFrom(t, r.timeLimit)}
		if a := trial.fit(r, o, siblings); a != nil {
			return r.entry(a, o.window)
		}
	}
	return nil
}

// fitNow fits r with its whole time limit or, if it has a --time-min, with the longest
// that ends before a promise, a reservation or its deadline.
func (p *pass) fitNow(r *request) []*entry {
	j := r.job
	limit := r.timeLimit
	if j.TimeMin > 0 && j.Deadline > p.now {
		limit = max(j.TimeMin, min(limit, p.minutesUntil(j.Deadline)))
	}
	if entries := p.fitAt(r, p.now, limit); entries != nil || j.TimeMin == 0 {
		return entries
	}
	var gaps []job.Minutes
	for _, promise := range p.promises {
		gaps = append(gaps, p.minutesUntil(promise.from))
	}
	for _, reservation := range p.Reservations {
		gaps = append(gaps, p.minutesUntil(reservation.Start))
	}
	slices.Sort(gaps)
	for _, gap := range slices.Backward(slices.Compact(gaps)) {
		if gap >= j.TimeMin && gap < limit {
			if entries := p.fitAt(r, p.now, gap); entries != nil {
				return entries
			}
		}
	}
	return nil
}

// minutesUntil is the longest time limit that ends by t.
func (p *pass) minutesUntil(t job.Time) job.Minutes {
	return job.Minutes(max(0, min(float64(t.Sub(p.now))*p.TimeScale, float64(year))) / float64(job.Minute))
}

func (p *pass) promise(entries []*entry) {
	for _, e := range entries {
		e.wholeNodes = !p.Open && e.from > p.now && e.from.Sub(p.now) <= p.Real(nearTerm)
		p.add(e)
	}
}

// earliest fits a job at the first time, from notBefore on, at which one of its
// partitions has room. It returns nil if there is no such time.
func (p *pass) earliest(requests []*request, notBefore job.Time) []*entry {
	fit := func(t job.Time) []*entry {
		for _, r := range requests {
			if entries := p.fitAt(r, t, r.timeLimit); entries != nil {
				return entries
			}
		}
		return nil
	}
	if len(requests) == 0 {
		return nil
	}
	moments := p.moments(max(notBefore, p.enoughCPUs(requests[0].demand.CPUs)))
	exact := min(len(moments), exactMoments)
	for _, t := range moments[:exact] {
		if entries := fit(t); entries != nil {
			return entries
		}
	}
	later := moments[exact:]
	if i := sort.Search(len(later), func(i int) bool { return fit(later[i]) != nil }); i < len(later) {
		return fit(later[i])
	}
	return nil
}

// enoughCPUs is a time before which the nodes together cannot have that many CPUs
// free. It spares the search most of the moments on a large cluster.
func (l *ledger) enoughCPUs(cpus int) job.Time {
	if l.Open {
		return 0
	}
	for i := range l.books {
		cpus -= l.books[i].room.CPUs()
	}
	var enough job.Time
	for _, e := range slices.SortedFunc(slices.Values(l.entries), func(a, b *entry) int { return cmp.Compare(a.until, b.until) }) {
		if cpus > 0 && e.from == l.now {
			cpus, enough = cpus-job.Total(e.allocation.Shares).CPUs, e.until
		}
	}
	return enough
}

// moments lists notBefore and the later times at which something comes free.
func (l *ledger) moments(notBefore job.Time) []job.Time {
	moments := make([]job.Time, 0, 1+len(l.entries))
	moments = append(moments, notBefore)
	for _, e := range l.entries {
		moments = append(moments, max(notBefore, e.until))
	}
	for _, reservation := range l.Reservations {
		moments = append(moments, max(notBefore, reservation.Start), max(notBefore, reservation.End))
	}
	slices.Sort(moments)
	return slices.Compact(moments)
}
