package sched

import (
	"fmt"
	"slices"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// lender returns the running job that may lend CPUs and memory to j, or nil.
func (l *ledger) lender(j *job.Job) *entry {
	if !l.Open {
		return nil
	}
	return l.runningAncestor(j)
}

// runsInPlaceOfAncestor reports whether j may start though the host runs as many jobs as it can.
// A job may be waiting for those that it submitted, so one of them at a time has its place.
func (l *ledger) runsInPlaceOfAncestor(j *job.Job) bool {
	ancestor := l.runningAncestor(j)
	return ancestor != nil && !slices.ContainsFunc(l.entries, func(e *entry) bool {
		return e.from <= l.now && descendsFrom(e.job, ancestor.job.ID)
	})
}

// runningAncestor is the job that submitted j or, once that has ended, the nearest one above.
func (l *ledger) runningAncestor(j *job.Job) *entry {
	for id := range j.Ancestors() {
		for _, e := range l.entries {
			if e.job.ID == id && e.job.UID == j.UID && e.job.State == job.Running && !e.job.Completing {
				return e
			}
		}
	}
	return nil
}

func descendsFrom(j *job.Job, ancestor job.ID) bool {
	for id := range j.Ancestors() {
		if id == ancestor {
			return true
		}
	}
	return false
}

// spare is what a job has not yet lent.
func (l *ledger) spare(lender *entry) (cpus int, memory job.Megabytes) {
	cpus, memory = lender.allocation.HostCPUCount, lender.allocation.HostMemory
	for _, e := range l.entries {
		if e.allocation.Lender == lender.job.ID && e.job.Family() != lender.job.Family() {
			cpus, memory = cpus-e.allocation.BorrowedCPUs, memory-e.allocation.BorrowedMemory
		}
	}
	return cpus, memory
}

// borrow fits r into what the job that submitted it can lend, and what is free. It
// heeds no promise, as the lender may not end until r has run.
func (p *pass) borrow(r *request) (*entry, []job.Adaptation) {
	lender := p.lender(r.job)
	if lender == nil || r.job.HetSize > 1 {
		return nil, nil
	}
	spareCPUs, spareMemory := p.spare(lender)
	a := p.hostCharge(&r.demand)
	a.Lender = lender.job.ID
	relation := "it"
	if a.Lender != r.job.Parent {
		relation = "a job that led to it"
	}
	adaptations := []job.Adaptation{{
		Rule: job.RuleBorrowed,
		Text: fmt.Sprintf("borrowed the CPUs and memory of job %d, which submitted %s, because too little else was free", a.Lender, relation),
	}}
	cpus := spareCPUs + int(max(0, p.free[cpuPool]))
	memory := spareMemory + job.Megabytes(max(0, p.free[memoryPool]))
	if a.HostCPUCount > cpus || a.HostMemory > memory {
		if spareCPUs < lender.allocation.HostCPUCount || a.HostMemory > 0 && memory == 0 || !p.deadlocked() {
			return nil, nil
		}
		adaptations = append(adaptations, shrink(&a, cpus, memory)...)
	}
	a.BorrowedCPUs, a.BorrowedMemory = min(a.HostCPUCount, spareCPUs), min(a.HostMemory, spareMemory)
	w := windowFrom(r.job, p.now, r.timeLimit)
	license, ok := p.pickLicenses(r, p.free, w)
	if !ok || !r.allows(w) {
		return nil, nil
	}
	return r.entry(p.noteChoices(r, p.settleOnHost(r, a, outlook{window: w}, p.free, nil), license), w), adaptations
}

// deadlocked reports whether every running job has submitted others that have not
// ended, so that none can be expected to free anything.
func (p *pass) deadlocked() bool {
	return !slices.ContainsFunc(p.entries, func(e *entry) bool {
		if e.from > p.now || p.view.Queue.descendants[e.job.ID] > 0 {
			return false
		}
		return !slices.ContainsFunc(p.entries, func(child *entry) bool { return child.from == p.now && descendsFrom(child.job, e.job.ID) })
	})
}

// shrink lowers a to the given CPUs and memory.
func shrink(a *job.Allocation, cpus int, memory job.Megabytes) []job.Adaptation {
	const cause = "as the rest is held by jobs that wait for their own jobs"
	var adaptations []job.Adaptation
	if a.HostCPUCount > cpus {
		a.HostCPUCount = cpus
		adaptations = append(adaptations, job.Adaptation{Rule: job.RuleBorrowed, Text: fmt.Sprintf("runs on %s, %s", unit.Counted(cpus, "CPU"), cause)})
	}
	if a.HostMemory > memory {
		a.HostMemory = memory
		adaptations = append(adaptations, job.Adaptation{Rule: job.RuleBorrowed, Text: fmt.Sprintf("is held to %s of memory, %s", unit.Memory(memory), cause), ChangesResult: true})
	}
	return adaptations
}

// hasLender reports whether a running job could lend to one that is queued.
func (p *pass) hasLender() bool {
	return p.Open && slices.ContainsFunc(p.view.Running, func(j *job.Job) bool { return p.view.Queue.descendants[j.ID] > 0 })
}
