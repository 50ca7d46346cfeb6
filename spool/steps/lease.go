package steps

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// Lease is what one step was given.
type Lease struct {
	// Shares are what the step's tasks run on. Accounted are the same as Slurm
	// records them, which may be with fewer CPUs or more.
	Shares, Accounted []job.Share
	Tasks             []job.TaskPlace
	// Nodes holds the index among the job's nodes of each share.
	Nodes []int
	// Warnings are for the step's error log.
	Warnings []Warning

	holds []hold
}

// Warning is a line that the daemon of a task's node has for it.
type Warning struct {
	Rank int
	Text string
}

// hold is what a step keeps from the others on one node.
type hold struct {
	// cpus are places in the node's share.
	cpus   []int
	memory job.Megabytes
	takes  []take
}

// lease lays the step out on its nodes, and finds its CPUs, memory and GRES there.
func (p *Pool) lease(want *demand, picked []int, offers []offer) (*Lease, error) {
	ranks, err := p.deal(want, picked, offers)
	if err != nil {
		return nil, err
	}
	lease := &Lease{Nodes: picked, Shares: make([]job.Share, len(picked)), holds: make([]hold, len(picked))}
	for _, at := range ranks {
		lease.Shares[at].Tasks++
	}
	if err := p.takeGRES(want, lease); err != nil {
		return nil, err
	}
	for at, index := range picked {
		node, share, held := &p.nodes[index], &lease.Shares[at], &lease.holds[at]
		share.Node, share.Threads, share.GRES = node.Node, node.Threads, node.grantsOf(held.takes)
		cpus, enough := want.takeCPUs(node, share, held)
		if !enough {
			return nil, lateRefusal{job.ErrTooManyCPUs}
		}
		accounted := *share
		accounted.CPUs = cycle(share.CPUs, cpus)
		accounted.Memory = want.takeMemory(node, node.Usable(&want.Resources, cpus), held)
		share.Memory = cmp.Or(accounted.Memory, node.Memory)
		lease.Accounted = append(lease.Accounted, accounted)
	}
	p.bind(want, lease, ranks)
	if want.Overlap || want.Launcher {
		clear(lease.holds)
	}
	return lease, nil
}

// deal returns for each rank the index in picked of its node.
func (p *Pool) deal(want *demand, picked []int, offers []offer) ([]int, error) {
	if want.ranks != nil {
		ranks := make([]int, len(want.ranks))
		for rank, index := range want.ranks {
			ranks[rank], _ = slices.BinarySearch(picked, index)
		}
		return ranks, nil
	}
	rooms := make([]int, len(picked))
	for at, index := range picked {
		cpus := offers[index].cpus
		if want.MemoryPer == job.PerCPU && !p.open {
			// Here Slurm forgets that a step may overlap.
			cpus = min(cpus, want.cpusWithMemory(&p.nodes[index], false))
		}
		if cpus == 0 {
			return nil, lateRefusal{job.ErrTaskMemory}
		}
		rooms[at] = max(1, cpus/want.cpusPerTask())
	}
	tasks, err := p.taskCount(want, picked, offers)
	if err != nil {
		return nil, err
	}
	return want.Distribution.Ranks(want.Distribution.Counts(tasks, rooms)), nil
}

// taskCount is what was asked for, or else as many as fill the nodes, which
// must then have room for them.
func (p *Pool) taskCount(want *demand, picked []int, offers []offer) (int, error) {
	if want.Tasks > 0 {
		return want.Tasks, nil
	}
	tasks, room, held := 0, 0, 0
	for _, index := range picked {
		tasks += max(1, p.nodes[index].UsableCPUs(&want.Resources)/want.cpusPerTask())
		room += offers[index].cpus / want.cpusPerTask()
		held += offers[index].heldCPUs
	}
	switch {
	case tasks > job.MaxStepTasks:
		return 0, tooManyTasks(tasks)
	case room >= tasks || want.Overcommit:
		return tasks, nil
	case held > 0:
		return 0, job.ErrNodesBusy
	}
	return 0, job.ErrTooManyCPUs
}

// takeCPUs gives the share its CPUs, and returns how many the step is accounted.
func (d *demand) takeCPUs(n *node, share *job.Share, held *hold) (accounted int, enough bool) {
	free := n.freeCPUs(d.shared)
	used := len(free)
	switch gpus := len(n.gpusIn(held.takes)); {
	case !d.Exact:
		accounted = used
	case d.CPUsPerGPU > 0:
		used = max(share.Tasks, gpus*d.CPUsPerGPU)
		accounted = used * min(gpus, 1)
	case d.Overcommit:
		used, accounted = share.Tasks*d.cpusPerTask(), share.Tasks*d.CPUsPerTask
	default:
		used, accounted = share.Tasks*d.cpusPerTask(), share.Tasks*d.cpusPerTask()
		if d.allCPUs {
			used = len(free)
		}
	}
	if d.Exact && !d.allCPUs {
		used = d.inCores(n, used)
	}
	if d.Exact {
		accounted = d.inCores(n, accounted)
	}
	for _, place := range free[:min(used, len(free))] {
		share.CPUs = append(share.CPUs, n.CPUs[place])
	}
	held.cpus = free[:len(share.CPUs)]
	// Tasks that fit the nodes in all, but not one by one, share the CPUs of an idle node.
	mayShare := d.Overcommit || d.CPUsPerGPU == 0 && len(free) == len(n.CPUs)
	return min(accounted, len(free)+maxExcessCPUs), accounted <= len(free) || mayShare
}

// maxExcessCPUs bounds what a step that overcommits adds to its record for each node.
const maxExcessCPUs = 256

// cycle returns so many of numbers, going round.
func cycle(numbers []int, count int) []int {
	return slices.Repeat(numbers, count/len(numbers)+1)[:count]
}

// takeMemory returns what a step with so many CPUs is accounted. One that asks
// for none may use all of the job's, and holds none of it.
func (d *demand) takeMemory(n *node, cpus int, held *hold) job.Megabytes {
	if d.Memory == 0 {
		return n.Memory
	}
	held.memory = d.Memory
	switch d.MemoryPer {
	case job.PerCPU:
		held.memory *= job.Megabytes(cpus)
	case job.PerGPU:
		held.memory *= job.Megabytes(len(n.gpusIn(held.takes)))
	}
	return held.memory
}
