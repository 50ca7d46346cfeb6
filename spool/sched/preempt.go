package sched

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// victim is a running job that could give way.
type victim struct {
	*entry
	mode  cluster.PreemptMode
	grace job.Span
	rank  int
}

// preemptedBy names the QOS whose jobs give way to j.
func (s *site) preemptedBy(j *job.Job) []string {
	if s.Preempt != cluster.PreemptByQOS {
		return nil
	}
	if qos := s.qosOf(j); qos != nil {
		return qos.Preempts
	}
	return nil
}

// asVictim returns how e would give way to r. The mode is empty if it would not.
func (s *site) asVictim(e *entry, r *request) victim {
	v := victim{entry: e}
	home := s.partition(e.partition)
	switch {
	case home == nil || e.job.Family() == r.job.Family():
	case s.Preempt == cluster.PreemptByPartition && home.PriorityTier < r.tier():
		v.mode, v.grace, v.rank = home.PreemptMode, home.GraceTime, home.PriorityTier
	case slices.Contains(s.preemptedBy(r.job), strings.ToLower(e.job.QOS)):
		if qos := s.qosOf(e.job); qos != nil {
			v.mode, v.grace, v.rank = cmp.Or(qos.PreemptMode, s.PreemptMode), qos.GraceTime, int(qos.Priority)
		}
	}
	// Its components stop and go on together, so no node could be given to another for long.
	if v.mode == cluster.PreemptSuspend && e.job.HetID != 0 {
		v.mode = ""
	}
	return v
}

// preemptable lists the jobs that would give way to r, in the order in which to take
// them: those on their way out already, then the least important, then those
// with the fewest nodes, then the oldest.
func (p *pass) preemptable(r *request) []victim {
	if p.Preempt == "" {
		return nil
	}
	var victims []victim
	for _, e := range p.entries {
		if !e.job.Occupies() || e.paused {
			continue
		}
		v := p.asVictim(e, r)
		if v.mode == "" {
			continue
		}
		if v.mode != cluster.PreemptSuspend && !e.job.Completing && p.now < p.exemptUntil(e.job, e.partition) {
			p.recheckFor(e.job)
			continue
		}
		if e.job.Completing {
			v.mode = cluster.PreemptCancel
		}
		if e.job.Completing || e.job.PreemptedBy != 0 || p.told(e.job) {
			v.rank = -1
		}
		victims = append(victims, v)
	}
	slices.SortFunc(victims, func(a, b victim) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), len(a.allocation.Shares)-len(b.allocation.Shares), cmp.Compare(a.job.ID, b.job.ID))
	})
	return victims
}

// wouldPreempt returns the jobs that need not end for r to start, or nil.
func (p *pass) wouldPreempt(r *request) victimModes {
	if victims := p.preemptable(r); len(victims) > 0 {
		return modesOf(victims)
	}
	return nil
}

// told reports whether the plan preempts j already.
func (p *pass) told(j *job.Job) bool {
	return slices.ContainsFunc(p.plan.Preempt, func(x Preemption) bool { return x.Job == j.ID })
}

// preempt makes room for r at the cost of as few jobs as will do, and reports whether
// it could. It returns entries if r can start at once, as it can if they are all only
// suspended.
func (p *pass) preempt(r *request) (entries []*entry, acted bool) {
	victims := p.preemptable(r)
	if len(victims) == 0 {
		return nil, false
	}
	victims, entries = p.fewestVictims(r, victims)
	if len(victims) == 0 || p.brokenLimit(r.job, r.partitionName, entries[0].allocation).reason != "" {
		return nil, false
	}
	atOnce := true
	for _, v := range victims {
		done := v.job.Completing || v.mode == cluster.PreemptSuspend && awaitsResumption(v.job)
		if !done && !p.told(v.job) {
			p.plan.Preempt = append(p.plan.Preempt, Preemption{Job: v.job.ID, By: r.job.ID, Mode: v.mode, Grace: v.grace})
		}
		p.victims = append(p.victims, v.job.ID)
		atOnce = atOnce && v.mode == cluster.PreemptSuspend
	}
	if atOnce {
		return entries, true
	}
	// The room is r's from now on, so that the next in line looks for other victims.
	for _, e := range entries {
		e.from++
		p.add(e)
	}
	return nil, true
}

// fewestVictims takes victims in order until r fits, and then spares those that made
// no difference. It returns none if r fits without any, or not at all.
func (p *pass) fewestVictims(r *request, victims []victim) (needed []victim, entries []*entry) {
	fit := func(modes victimModes) []*entry { return p.fitAll(r, p.now, r.timeLimit, modes) }
	if fit(modesOf(victims)) == nil {
		return nil, nil
	}
	victims = victims[:sort.Search(len(victims), func(n int) bool { return fit(modesOf(victims[:n])) != nil })]
	modes := modesOf(victims)
	entries = fit(modes)
	for _, v := range slices.Backward(victims) {
		delete(modes, v.job.ID)
		if spared := fit(modes); spared != nil {
			entries = spared
		} else {
			modes[v.job.ID] = v.mode
			needed = append(needed, v)
		}
	}
	return needed, entries
}

func modesOf(victims []victim) victimModes {
	modes := victimModes{}
	for _, v := range victims {
		modes[v.job.ID] = v.mode
	}
	return modes
}

func awaitsResumption(j *job.Job) bool {
	return j.State == job.Suspended && j.PreemptedBy != 0 && !j.Completing
}

// resume continues the preempted jobs whose CPUs no other job uses or is about to.
func (p *pass) resume() {
	for _, e := range p.entries {
		if awaitsResumption(e.job) && !slices.Contains(p.victims, e.job.ID) && p.hasItsCPUs(e) {
			p.plan.Resume = append(p.plan.Resume, e.job.ID)
		}
	}
}

func (p *pass) hasItsCPUs(suspended *entry) bool {
	active := func(e *entry) bool {
		return e.from == p.now && (e.job.State != job.Suspended || slices.Contains(p.plan.Resume, e.job.ID))
	}
	if p.Open {
		free := p.capacity()
		for _, e := range p.entries {
			p.charge(free, e, active(e) || e == suspended)
		}
		return free[cpuPool] >= 0
	}
	for _, share := range suspended.allocation.Shares {
		for _, line := range p.books[p.positions[share.Node]].lines {
			if active(line.entry) && slices.ContainsFunc(line.share.CPUs, func(cpu int) bool { return has(share.CPUs, cpu) }) {
				return false
			}
		}
	}
	return true
}
