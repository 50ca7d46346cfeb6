package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Explanation is what stands between a queued job and its start.
type Explanation struct {
	// Limit is the limit that the job would break, if any.
	Limit *Limit
	// Holders are the running jobs that use up that limit, or else those whose end
	// would make room.
	Holders []Holder
	// Ahead holds the first few of the jobs that are ahead of it in its partitions,
	// and AheadCount says how many they are.
	Ahead      []job.Ref
	AheadCount int
	// Unplaceable is set for a request that Slurm queues and never starts.
	Unplaceable bool
	// Expected is its start if every job runs to its time limit, where that is known.
	Expected *Booking
}

// Holder is a running job that is in another's way.
type Holder struct {
	Job *job.Job
	// Until is 0 if it has no time limit.
	Until job.Time
}

// aheadShown is the most jobs that Explanation.Ahead names.
const aheadShown = 5

// Explain finds out why a queued job has not started. Of any other it says nothing.
func Explain(v View, j *job.Job, now job.Time) Explanation {
	p := newPass(v, v.site(), now)
	requests := slices.DeleteFunc(p.requests(j), func(r *request) bool { return r.orphaned() || r.optional() })
	if len(requests) == 0 || v.Queue.jobs[j.ID] == nil {
		return Explanation{}
	}
	r := requests[0]
	limit, sharers := p.firstBroken(j, r.partitionName, nil)
	if limit.Reason == "" {
		limit, sharers = p.firstBroken(j, r.partitionName, p.fit(r, outlook{window: windowFrom(r.job, now, r.timeLimit)}, nil))
	}
	if limit.Reason != "" {
		return Explanation{Limit: &limit, Holders: holdersOf(sharers)}
	}
	if !p.Open && (r.demand.NeverStarts() || !p.fitsIdle(r, everyNode) && p.lacksOnlyNodes(r)) {
		return Explanation{Unplaceable: true}
	}
	e := Explanation{Holders: holdersOf(p.inTheWay(r))}
	for ahead := range v.Queue.All() {
		if ahead.ID == j.ID {
			break
		}
		if slices.ContainsFunc(ahead.Partitions, func(name string) bool { return p.partition(name) == r.partition }) {
			e.AheadCount++
			if e.AheadCount <= aheadShown {
				e.Ahead = append(e.Ahead, ahead.Ref())
			}
		}
	}
	e.Expected = p.expected(j, requests)
	return e
}

// expected is when j should start, or nil if that rests on a job with no time limit.
// Unlike Forecast, it looks beyond a day, and answers for a job that waits for a
// reservation or a licence.
func (p *pass) expected(j *job.Job, requests []*request) *Booking {
	var entries []*entry
	for ahead := range p.waitingJobs() {
		if promised := p.promise(ahead, p.now); ahead[0].job.ID == j.ID {
			entries = promised
			break
		}
	}
	if j.Reason == ReasonReservation || j.Reason == ReasonLicenses {
		entries = p.earliest(requests, p.now)
	}
	if entries == nil || entries[0].from.Sub(p.now) > year/2 {
		return nil
	}
	return new(entries[0].booking())
}

// inTheWay returns the fewest running jobs, of those due to end first, without which r
// would fit.
func (p *pass) inTheWay(r *request) []*entry {
	var running []victim
	for _, e := range p.entries {
		running = append(running, victim{entry: e, mode: cluster.PreemptCancel})
	}
	slices.SortStableFunc(running, func(a, b victim) int { return cmp.Compare(a.until, b.until) })
	needed, _ := p.fewestVictims(r, running)
	var entries []*entry
	for _, v := range needed {
		entries = append(entries, v.entry)
	}
	return entries
}

func holdersOf(entries []*entry) []Holder {
	var holders []Holder
	for _, e := range entries {
		h := Holder{Job: e.job}
		if e.job.TimeLimit.Finite() {
			h.Until = e.until
		}
		holders = append(holders, h)
	}
	slices.SortFunc(holders, func(a, b Holder) int { return cmp.Compare(a.Job.ID, b.Job.ID) })
	return holders
}
