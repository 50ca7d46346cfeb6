package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// Schedule decides which queued jobs start at now, and on what.
//
// A job overtakes one that is ahead of it only if it cannot delay it. The work does
// not grow with the length of the queue, so Plan.Wait covers the jobs near the front,
// those that are new, and in turn a few of the others that wait for more than their
// priority. It covers all when the cluster has changed.
func Schedule(v View, now job.Time) Plan {
	s := v.site()
	due := v.Queue.due()
	if v.Queue.Len() == 0 && !slices.ContainsFunc(v.Running, awaitsResumption) {
		return Plan{}
	}
	p := newPass(v, s, now)
	p.walkQueue()
	p.explainUnseen(due)
	p.resume()
	wakes := p.reservationChanges(now)
	if p.recheck != 0 {
		wakes = append(wakes, now.Add(p.recheck))
	}
	if len(wakes) > 0 {
		p.plan.Wake = slices.Min(wakes)
	}
	return p.plan
}

// pass is one run of the scheduler over the queue.
type pass struct {
	*ledger
	view View
	plan Plan
	// seen lists the jobs looked at.
	seen []job.ID
	// blocked lists the lines in which a job waits for any of the nodes.
	blocked []waitingLine
	// claimed marks the nodes that Slurm would keep for the first job in a line, and
	// wanted those that any waiting job could use. Both are nil until a job waits.
	claimed, wanted []bool
	// planner makes the promises. It starts only when a job could overtake another,
	// which on a full cluster is never.
	planner *planner
	// victims lists the jobs that must give way, or stay suspended, for others to start.
	victims []job.ID
	// recheck is how soon to plan again, once a job waits for a limit that time alone may lift.
	recheck job.Span
}

func newPass(v View, s *site, now job.Time) *pass {
	return &pass{ledger: newLedger(s, v.Running, now), view: v}
}

func (p *pass) requests(j *job.Job) []*request { return p.requestsOf(p.view, j) }

const (
	// explainDepth is how many waiting jobs, for each partition, a pass looks at while
	// nothing can start.
	explainDepth = 3
	// changeDepth is how many jobs a pass looks at for free because their reason has
	// changed, as that of the next one then probably has too.
	changeDepth = 256
)

func (p *pass) walkQueue() {
	w, stalledLeft := p.view.Queue.walk(), explainDepth*len(p.Partitions)
	for left := queueDepth; left > 0 && stalledLeft > 0; {
		at, ok := w.next()
		if !ok {
			return
		}
		p.seen = append(p.seen, at.first.ID)
		requests := p.requests(at.first)
		why := p.startAll(requests)
		if why.reason == "" || p.record(at.first, why) && len(p.plan.Wait) <= changeDepth {
			continue
		}
		left--
		if p.stalled() {
			stalledLeft--
		}
		switch {
		case why.scope == ofClass && !p.mayFindRoom(requests):
			at.spend(0, oneTry*groupDepth/explainDepth)
		case why.scope == ofClass && *at.class <= oneTry && p.smallerMayFit(at.branch):
			at.spend(0, oneTry/8)
		default:
			at.spendOn(why)
		}
	}
}

// mayFindRoom reports whether a job of the same group as the requests' could start.
func (p *pass) mayFindRoom(requests []*request) bool {
	if lender := p.lender(requests[0].job); lender != nil {
		if cpus, _ := p.spare(lender); cpus > 0 {
			return true
		}
	}
	return slices.ContainsFunc(requests, func(r *request) bool {
		return !r.orphaned() && (p.hasFreeCPUs(r.partition, 1) || len(p.preemptable(r)) > 0)
	})
}

// stalled reports whether no job at all could start.
func (p *pass) stalled() bool {
	for i := range p.Partitions {
		if p.hasFreeCPUs(p.partitions[p.Partitions[i].Name], 1) {
			return false
		}
	}
	return p.Preempt == "" && !p.hasLender()
}

// startAll starts a job, or as many of an array's tasks as it can. It returns why
// any are left waiting, unless that is the array's throttle.
func (p *pass) startAll(requests []*request) obstacle {
	for range p.startable(requests[0].job) {
		if why := p.startOne(requests); why.reason != "" {
			return why
		}
	}
	return obstacle{}
}

// startable is how many more jobs the record j may start, going by its array's throttle.
func (p *pass) startable(j *job.Job) int {
	count := 1
	if j.Unsplit {
		count = j.ArrayTasks.Len()
	}
	if j.Array == nil || j.Array.Throttle == 0 {
		return count
	}
	room := j.Array.Throttle
	for _, e := range p.entries {
		if e.job.ArrayID == j.ArrayID && e.from == p.now && !e.planned {
			room--
		}
	}
	return min(count, room)
}

// startOne starts a job under the first of its requests that has room.
func (p *pass) startOne(requests []*request) obstacle {
	var why obstacle
	var waiting []*request
	for _, r := range requests {
		why = p.barrier(r)
		if why.reason == "" {
			why = p.start(r)
			if why.reason == "" {
				return why
			}
		}
		if why == noRoom {
			waiting = append(waiting, r)
		}
	}
	if len(waiting) == 0 {
		return why
	}
	if entries, adaptations := p.makeRoom(waiting); entries != nil && p.commit(entries, adaptations).reason == "" {
		return obstacle{}
	}
	why = p.wait(waiting)
	if why.reason == ReasonNodeNotAvailable && requests[0].attracted && requests[0].early(p.now) {
		return obstacle{reason: ReasonReservation} // it will have the reserved nodes once that begins
	}
	return why
}

// start starts r in what is free and not promised.
func (p *pass) start(r *request) obstacle {
	if !p.hasFreeCPUs(r.partition, r.demand.CPUs) {
		return noRoom
	}
	entries := p.fitInLine(r)
	if entries == nil {
		return noRoom
	}
	return p.commit(entries, nil)
}

// makeRoom finds room in what other jobs hold: by borrowing, or else by preempting.
func (p *pass) makeRoom(requests []*request) ([]*entry, []job.Adaptation) {
	for _, r := range requests {
		if e, adaptations := p.borrow(r); e != nil {
			return []*entry{e}, adaptations
		}
		if entries, acted := p.preempt(r); acted {
			return entries, nil
		}
	}
	return nil, nil
}

// commit starts the components of a job, unless what they would get breaks a limit.
func (p *pass) commit(entries []*entry, adaptations []job.Adaptation) obstacle {
	for _, e := range entries {
		if why := p.brokenLimit(e.job, e.partition, e.allocation); why.reason != "" {
			return why
		}
	}
	for _, e := range entries {
		e.allocation.Backfilled = p.wanted != nil
		p.add(e)
		p.plan.Start = append(p.plan.Start, Start{e.job.ID, e.partition, e.timeLimit, e.allocation, adaptations})
	}
	return obstacle{}
}

// entry returns nil if a is nil.
func (r *request) entry(a *job.Allocation, w window) *entry {
	if a == nil {
		return nil
	}
	return &entry{job: r.job, partition: r.partitionName, allocation: a, window: w, timeLimit: r.timeLimit}
}

func windowFrom(j *job.Job, start job.Time, limit job.Minutes) window {
	return window{start, start.Add(length(j, limit))}
}

// recheckFor has the plan made again in a minute of j's time, as what holds it up passes with time.
func (p *pass) recheckFor(j *job.Job) {
	minute := max(1, j.Real(job.Minute))
	p.recheck = min(cmp.Or(p.recheck, minute), minute)
}
