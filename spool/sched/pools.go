package sched

import (
	"cmp"
	"math"
	"slices"

	"sloop/compat/job"
)

// pools holds an amount of each thing that is counted for the cluster as a whole:
// the CPUs and memory of an open cluster's host, the jobs that any host runs, each real GPU, and each licence.
type pools []int64

const (
	cpuPool = iota
	memoryPool
	jobPool
	firstGPUPool
)

func (s *site) capacity() pools {
	all := make(pools, firstGPUPool, firstGPUPool+len(s.Host.GPUs)+len(s.Licenses))
	if s.Open {
		all[cpuPool], all[memoryPool] = int64(s.nodes[0].CPUs), int64(s.nodes[0].Memory)
	}
	all[jobPool] = int64(cmp.Or(s.MostRunningJobs(), math.MaxInt32))
	for range s.Host.GPUs {
		all = append(all, int64(job.WholeGPU))
	}
	for _, license := range s.Licenses {
		all = append(all, int64(license.Count))
	}
	return all
}

// charge takes what e holds out of free.
func (s *site) charge(free pools, e *entry, withCPUs bool) {
	a := e.allocation
	cpus, memory := a.HostCPUCount, a.HostMemory
	if !e.repaid {
		cpus, memory = cpus-a.BorrowedCPUs, memory-a.BorrowedMemory
	}
	if withCPUs {
		free[cpuPool] -= int64(cpus)
	}
	free[memoryPool] -= int64(memory)
	free[jobPool]--
	for i, gpu := range a.HostGPUs {
		if gpu < len(s.Host.GPUs) && slices.Index(a.HostGPUs, gpu) == i {
			free[firstGPUPool+gpu] -= int64(a.HostGPUPart)
		}
	}
	for _, license := range e.job.LicensesUnder(a) {
		if pool, counted := s.licensePool(license.Name); counted {
			free[pool] -= int64(license.Count)
		}
	}
}

// pools returns the least that is free of each pool under o. It must not be changed.
func (l *ledger) pools(o outlook) pools {
	least := l.free
	if !l.Open && len(least) == firstGPUPool {
		return least
	}
	if o.from > l.now || o.victims != nil {
		least = l.poolsAt(o.from, o)
	}
	for _, promise := range l.promises {
		if promise.from > o.from && promise.from < o.until {
			then := l.poolsAt(promise.from, o)
			for i := range then {
				then[i] = min(then[i], least[i])
			}
			least = then
		}
	}
	return least
}

func (l *ledger) poolsAt(t job.Time, o outlook) pools {
	free := l.capacity()
	o.window = window{t, t + 1}
	for _, e := range l.entries {
		if cpus, rest := o.holds(e); rest {
			l.charge(free, e, cpus)
		}
	}
	return free
}
