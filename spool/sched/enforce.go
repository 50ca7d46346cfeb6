package sched

import (
	"cmp"
	"strings"

	"sloop/compat/job"
	"sloop/spool/sched/place"
)

// amount is how much of a resource j holds under a, or asks for if a is nil. Of no
// resource in particular, a job holds one.
func amount(j *job.Job, a *job.Allocation, resource string) int64 {
	size := j.Asked
	if a != nil {
		size = a.Size()
	}
	switch kind, name, _ := strings.Cut(resource, "/"); kind {
	case "":
		return 1
	case "cpu":
		return int64(size.CPUs)
	case "billing":
		return int64(size.Cost())
	case "mem":
		return int64(size.Memory)
	case "node":
		return int64(size.Nodes)
	case "license":
		if a == nil && j.AnyLicense && len(j.Licenses) > 1 {
			return 0 // it may get another
		}
		return int64(licenseCount(j.LicensesUnder(a), name))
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
			if n.Name == name && (!typed || strings.EqualFold(n.Type, kind)) {
				sum += d.Amount(n)
			}
		}
		return sum
	}
	for _, share := range a.Shares {
		for _, grant := range share.GRES {
			if grant.Name == name && (!typed || strings.EqualFold(grant.Type, kind)) {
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
	case SubmittedJobs, SpentMinutes, AccruingJobs:
		return 0
	case JobMinutes, RunMinutes:
		return l.minutesOf(j, a, cmp.Or(j.TimeMin, j.TimeLimit))
	case PerNode:
		return amount(j, a, l.Resource) / max(1, amount(j, a, "node"))
	}
	return amount(j, a, l.Resource)
}

// minutesOf is what j holds of the limit's resource, times so many minutes.
func (l Limit) minutesOf(j *job.Job, a *job.Allocation, minutes job.Minutes) int64 {
	return amount(j, a, l.Resource) * int64(float64(min(minutes, job.Minutes(year/job.Minute)))*l.minuteFactor)
}

// brokenBy reports whether j breaks the limit by itself.
func (l Limit) brokenBy(j *job.Job, a *job.Allocation) bool {
	if l.Measure == LeastPerJob {
		mayGetMore := a == nil && j.Sharing == job.Exclusive && !l.denies
		return l.claim(j, a) < l.Bound && !mayGetMore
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
	for payer, balance := range p.view.balances(p.now) {
		if payer.QOS == budget.pool.qos && p.includes(budget.pool, membership{payer.User, payer.Account, payer.QOS, payer.Partition}) {
			seconds += balance.Of(cmp.Or(budget.Resource, wallTime))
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
				// A minute that has begun still counts whole.
				sum += l.minutesOf(e.job, e.allocation, p.minutesUntil(e.job, e.until.Add(e.job.Real(job.Minute)-1)))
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
		if limit.brokenBy(j, a) || limit.Measure == SpentMinutes && amount(j, a, limit.Resource) > 0 && p.spent(limit) {
			return limit, nil
		}
		if sharers := p.sharers(limit); len(sharers) > 0 && p.use(limit, sharers, j, a) > limit.Bound {
			return limit, sharers
		}
	}
	return Limit{}, nil
}

func (p *pass) brokenLimit(j *job.Job, partitionName string, a *job.Allocation) obstacle {
	if a == nil {
		if why := p.lapsedTerms(j, partitionName); why.reason != "" {
			return why
		}
	}
	limit, sharers := p.firstBroken(j, partitionName, a)
	switch {
	case limit.Reason == "":
		return obstacle{}
	case limit.Measure.fades():
		p.recheckFor(j)
		return obstacle{reason: limit.Reason, scope: ofJob}
	case limit.Measure == RunningJobs:
		return obstacle{reason: limit.Reason, scope: ofGroup}
	case sharers == nil:
		return obstacle{reason: limit.Reason, scope: ofJob}
	}
	return obstacle{reason: limit.Reason}
}
