package sched

import (
	"cmp"
	"strings"

	"sloop/compat/job"
	"sloop/spool/sched/place"
)

// Tally counts the unfinished jobs, for the limits on submission. Each task of an
// array counts. The zero value is empty.
type Tally struct{ counts map[membership]int }

// Add counts j in, if sign is 1, or out, if it is -1.
func (t *Tally) Add(j *job.Job, sign int) {
	if t.counts == nil {
		t.counts = map[membership]int{}
	}
	key := membership{j.User, j.Account, j.QOS, ""}
	if len(j.Partitions) > 0 {
		key.partition = j.Partitions[0]
	}
	if t.counts[key] += sign * max(1, j.ArrayTasks.Len()); t.counts[key] == 0 {
		delete(t.counts, key)
	}
}

func (t *Tally) submitted(s *site, pool audience) int {
	if t == nil {
		return 0
	}
	sum := 0
	for key, count := range t.counts {
		if s.includes(pool, key) {
			sum += count
		}
	}
	return sum
}

// amount is how much of a resource j holds under a, or asks for if a is nil.
func amount(j *job.Job, a *job.Allocation, resource string) int64 {
	size := j.Asked
	if a != nil {
		size = job.Total(a.Shares)
	}
	switch kind, name, _ := strings.Cut(resource, "/"); kind {
	case "cpu", "billing":
		return int64(size.CPUs)
	case "mem":
		return int64(size.Memory)
	case "node":
		return int64(size.Nodes)
	case "license":
		return int64(licenseCount(j.Licenses, name))
	case "gres":
		return gresAmount(j, a, name)
	}
	return 0
}

// gresAmount counts a generic resource such as "gpu" or "gpu:a100".
func gresAmount(j *job.Job, a *job.Allocation, resource string) int64 {
	name, kind, typed := strings.Cut(resource, ":")
	var sum int64
	if a == nil {
		d := place.NewDemand(&j.Resources, j.Asked.Nodes)
		for _, n := range d.Needs {
			if n.Name == name && (!typed || n.Type == kind) {
				sum += d.Amount(n)
			}
		}
		return sum
	}
	for _, share := range a.Shares {
		for _, grant := range share.GRES {
			if grant.Name == name && (!typed || grant.Type == kind) {
				sum += grant.Count
			}
		}
	}
	return sum
}

// claim is how much of the limit j takes by itself.
func (l Limit) claim(j *job.Job, a *job.Allocation) int64 {
	switch l.Measure {
	case WallTime:
		return int64(j.TimeLimit)
	case RunningJobs:
		return 1
	case SubmittedJobs, SpentMinutes:
		return 0
	case JobMinutes, RunMinutes:
		return amount(j, a, l.Resource) * int64(min(j.TimeLimit, job.Minutes(year/job.Minute)))
	case PerNode:
		return amount(j, a, l.Resource) / max(1, amount(j, a, "node"))
	}
	return amount(j, a, l.Resource)
}

// brokenBy reports whether j breaks the limit by itself.
func (l Limit) brokenBy(j *job.Job, a *job.Allocation) bool {
	if l.Measure == LeastPerJob {
		return l.claim(j, a) < l.Bound
	}
	return l.claim(j, a) > l.Bound
}

// sharers returns the running jobs that count against a limit.
func (l *ledger) sharers(limit Limit) []*entry {
	if limit.Measure != InUse && limit.Measure != RunningJobs && limit.Measure != RunMinutes {
		return nil
	}
	var sharers []*entry
	for _, e := range l.entries {
		if e.from == l.now && l.includes(limit.pool, membership{e.job.User, e.job.Account, e.job.QOS, e.partition}) {
			sharers = append(sharers, e)
		}
	}
	return sharers
}

// spent reports whether the jobs that share a budget have used it up.
func (p *pass) spent(budget Limit) bool {
	seconds := 0.0
	for m, used := range usageByMember(p.view, p.now, nil) {
		if p.includes(budget.pool, membership{user: m.user, account: m.account}) {
			seconds += used
		}
	}
	return seconds/60 >= float64(budget.Bound)
}

// use is how much of a limit the sharers take. Added to them is j, under a. A node
// that several jobs share counts once.
func (p *pass) use(l Limit, sharers []*entry, j *job.Job, a *job.Allocation) int64 {
	if l.Resource != "node" || l.Measure == RunMinutes {
		sum := l.claim(j, a)
		for _, e := range sharers {
			if l.Measure == RunMinutes {
				sum += amount(e.job, e.allocation, l.Resource) * int64(p.minutesUntil(e.until))
			} else {
				sum += l.claim(e.job, e.allocation)
			}
		}
		return sum
	}
	nodes := map[string]bool{}
	for _, e := range append(sharers, &entry{allocation: cmp.Or(a, &job.Allocation{})}) {
		for _, share := range e.allocation.Shares {
			nodes[share.Node] = true
		}
	}
	return int64(len(nodes))
}

// firstBroken returns the first limit that j would break by starting under a, or as
// it asks if a is nil, and the running jobs that share the blame.
func (p *pass) firstBroken(j *job.Job, partitionName string, a *job.Allocation) (Limit, []*entry) {
	for _, limit := range p.limitsOf(p.view, j, partitionName) {
		if limit.brokenBy(j, a) || limit.Measure == SpentMinutes && p.spent(limit) {
			return limit, nil
		}
		if sharers := p.sharers(limit); len(sharers) > 0 && p.use(limit, sharers, j, a) > limit.Bound {
			return limit, sharers
		}
	}
	return Limit{}, nil
}

func (p *pass) brokenLimit(j *job.Job, partitionName string, a *job.Allocation) obstacle {
	limit, sharers := p.firstBroken(j, partitionName, a)
	switch {
	case limit.Reason == "":
		return obstacle{}
	case limit.Measure.fades():
		p.recheck = true
		return obstacle{reason: limit.Reason, scope: ofJob}
	case limit.Measure == RunningJobs:
		return obstacle{reason: limit.Reason, scope: ofGroup}
	case sharers == nil:
		return obstacle{reason: limit.Reason, scope: ofJob}
	}
	return obstacle{reason: limit.Reason}
}
