package sched

import (
	"cmp"
	"slices"
	"sort"

	"sloop/compat/job"
)

const (
	// promiseDepth is how many waiting jobs of a partition are safe from delay.
	promiseDepth = 64
	// nearTerm is Slurm's backfill window. A job that is due within it is promised
	// whole nodes, as in Slurm. Slurm promises a later one nothing; we promise it
	// just what it needs, so that it cannot starve.
	nearTerm = job.Day
	// Up to fewMoments possible start times are all tried. Of more, only the first
	// firstMoments are, and the rest are bisected, which may miss a gap between promises.
	fewMoments, firstMoments = 80, 16
)

// fitAll returns entries for r and the other components of its job, if they can all
// start at t once the victims have given way.
func (p *pass) fitAll(r *request, t job.Time, limit job.Minutes, victims victimModes) []*entry {
	o := outlook{window: windowFrom(r.job, t, limit), victims: victims}
	leader := r.entry(p.fit(r, o, nil), o.window)
	if leader == nil {
		return nil
	}
	leader.timeLimit = limit
	entries := []*entry{leader}
	if r.job.HetSize <= 1 {
		return entries
	}
	for _, component := range p.view.components(r.job)[1:] {
		e := p.fitComponent(component, o, entries)
		if e == nil {
			return nil
		}
		entries = append(entries, e)
	}
	return entries
}

func (p *pass) fitComponent(j *job.Job, o outlook, siblings []*entry) *entry {
	trial := p.with(siblings...)
	for _, r := range p.requests(j) {
		if p.barrier(r).reason != "" {
			continue
		}
		o.window = windowFrom(r.job, o.from, r.timeLimit)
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
		// A deadline is in whole seconds, so count from the start of this one.
		limit = max(j.TimeMin, min(limit, p.minutesUntil(j, j.Deadline.Add(p.now.Sub(p.now.Whole())))))
	}
	if entries := p.fitAll(r, p.now, limit, nil); entries != nil || j.TimeMin == 0 {
		return entries
	}
	var gaps []job.Minutes
	for _, promise := range p.promises {
		gaps = append(gaps, p.minutesUntil(j, promise.from))
	}
	for _, change := range p.reservationChanges(p.now) {
		gaps = append(gaps, p.minutesUntil(j, change))
	}
	slices.Sort(gaps)
	for _, gap := range slices.Backward(slices.Compact(gaps)) {
		if gap >= j.TimeMin && gap < limit {
			if entries := p.fitAll(r, p.now, gap, nil); entries != nil {
				return entries
			}
		}
	}
	return nil
}

// minutesUntil is the longest time limit of j that ends by t.
func (p *pass) minutesUntil(j *job.Job, t job.Time) job.Minutes {
	return job.Minutes(max(0, min(float64(t.Sub(p.now))*j.Scale(), float64(year))) / float64(job.Minute))
}

// fitInLine is fitNow for a job that may be behind others. They are given their
// promises one by one, until it no longer fits or all are safe from it.
func (p *pass) fitInLine(r *request) []*entry {
	entries := p.fitNow(r)
	if entries == nil || !p.overtakes(entries) {
		return entries
	}
	if !p.Backfill {
		return nil
	}
	if p.planner == nil {
		p.planner = p.newPlanner(promiseDepth)
	}
	for entries != nil {
		ahead := p.planner.next(p, r.job)
		if ahead == nil {
			break
		}
		if overlapAny(p.provideFor(ahead), entries) {
			entries = p.fitNow(r)
		}
	}
	return entries
}

// provideFor gives a job that is about to be passed its promise, and returns its
// entries. If the walk skipped it and there is room, it starts instead.
func (p *pass) provideFor(requests []*request) []*entry {
	j := requests[0].job
	if !slices.Contains(p.seen, j.ID) {
		for _, r := range requests {
			if entries := p.fitNow(r); entries != nil && p.commit(entries, nil).reason == "" {
				return entries
			}
		}
	}
	if !p.deservesPromise(p.view, j, requests[0].partitionName) {
		return nil
	}
	return p.promise(requests, p.now+1)
}

func overlapAny(some, others []*entry) bool {
	return slices.ContainsFunc(some, func(e *entry) bool {
		return slices.ContainsFunc(others, func(other *entry) bool { return e.overlaps(other.window) })
	})
}

// overtakes reports whether the entries use anything that a job ahead may be waiting
// for. Real GPUs stand behind the nodes of all partitions.
func (p *pass) overtakes(entries []*entry) bool {
	if p.wanted == nil {
		return false
	}
	return p.Open || slices.ContainsFunc(entries, func(e *entry) bool {
		return len(e.allocation.HostGPUs) > 0 ||
			slices.ContainsFunc(e.allocation.Shares, func(s job.Share) bool { return p.wanted[p.positions[s.Node]] })
	})
}

// promise books a waiting job at the first time that it fits, and returns its entries.
func (p *pass) promise(requests []*request, notBefore job.Time) []*entry {
	entries := p.earliest(requests, notBefore)
	for _, e := range entries {
		p.book(e)
	}
	return entries
}

func (p *pass) book(e *entry) {
	e.planned = true
	e.wholeNodes = !p.Open && e.from > p.now && p.dueSoon(e)
	p.add(e)
}

func (p *pass) dueSoon(e *entry) bool { return e.from.Sub(p.now) <= e.job.Real(nearTerm) }

// earliest fits a job at the first time, from notBefore on, at which one of its
// requests has room for its least time limit. It returns nil if there is no such time.
func (p *pass) earliest(requests []*request, notBefore job.Time) []*entry {
	fit := func(t job.Time) []*entry {
		for _, r := range requests {
			if entries := p.fitAll(r, t, cmp.Or(r.job.TimeMin, r.timeLimit), p.wouldPreempt(r)); entries != nil {
				return entries
			}
		}
		return nil
	}
	if p.Preempt == "" && requests[0].sharers() == 1 {
		notBefore = max(notBefore, p.enoughCPUs(requests[0].demand.CPUs))
	}
	moments := p.moments(notBefore)
	exact := len(moments)
	if exact > fewMoments {
		exact = firstMoments
	}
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
	for _, t := range moments {
		moments = append(moments, l.reservationChanges(t)...)
	}
	slices.Sort(moments)
	return slices.Compact(moments)
}
