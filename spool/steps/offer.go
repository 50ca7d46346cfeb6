package steps

import (
	"math"

	"sloop/compat/job"
)

// offer is what one of the job's nodes can give a step now.
type offer struct {
	// cpus are those that are free, and that have the memory and the GRES to go with them.
	cpus int
	// heldCPUs are those of other steps.
	heldCPUs int
	// lack is why the node has no room for a task, or nil. hopeless says that it
	// would have none with no other step running.
	lack     error
	hopeless bool
	// lacksGRES says that it never has the GRES.
	lacksGRES bool
}

func (o offer) usable() bool { return o.cpus > 0 && o.lack == nil }

// survey returns an offer for each of the job's nodes.
func (p *Pool) survey(want *demand) ([]offer, error) {
	offers := make([]offer, len(p.nodes))
	withoutGRES := 0
	for index := range p.nodes {
		if has(want.excluded, index) || p.nodes[index].lost {
			continue
		}
		o := p.offerOf(index, want)
		offers[index] = o
		switch {
		case o.lack == nil || want.MinNodes < len(p.nodes):
		case o.hopeless:
			return nil, o.lack
		default:
			return nil, job.ErrNodesBusy
		}
		if o.lacksGRES {
			withoutGRES++
		}
	}
	if withoutGRES > len(p.nodes)-want.MinNodes {
		return nil, job.ErrInvalidGRES
	}
	return offers, nil
}

func (p *Pool) offerOf(index int, want *demand) offer {
	node := &p.nodes[index]
	o := offer{cpus: node.Usable(&want.Resources, len(node.freeCPUs(want.shared)))}
	o.heldCPUs = node.Usable(&want.Resources, len(node.CPUs)) - o.cpus
	if o.heldCPUs > 0 && !want.Exact {
		o.cpus = 0
	}
	if o.cpus == 0 || !want.limitsMemory(node) && len(want.needs) == 0 {
		return o
	}
	// Slurm takes a node that is short of CPUs or memory to be busy, even if it is idle.
	var lack error = job.ErrNodesBusy
	atBest := min(o.cpus, want.cpusWithMemory(node, true))
	o.cpus = min(o.cpus, want.cpusWithMemory(node, want.shared))
	best, _ := p.cpusWithGRES(index, want, true)
	atBest = min(atBest, best)
	if cpus, why := p.cpusWithGRES(index, want, want.shared); cpus < o.cpus {
		o.cpus, lack, o.lacksGRES = cpus, why, atBest == 0
	}
	if o.cpus < want.cpusPerTask() {
		o.lack, o.hopeless = lack, atBest < want.cpusPerTask()
	}
	return o
}

// limitsMemory reports whether the step asks for an amount that the node may run
// out of. A share with no memory has no cap.
func (d *demand) limitsMemory(n *node) bool {
	return d.Memory > 0 && d.MemoryPer != job.PerGPU && n.Memory > 0
}

// cpusWithMemory is how many CPUs the node has the step's memory for.
func (d *demand) cpusWithMemory(n *node, shared bool) int {
	switch free := n.freeMemory(shared); {
	case !d.limitsMemory(n):
	case d.MemoryPer == job.PerCPU:
		return int(free / d.Memory)
	case free < d.Memory:
		return 0
	}
	return math.MaxInt
}

// cpusWithGRES is how many CPUs a node has the step's GRES for, and what limits them.
func (p *Pool) cpusWithGRES(index int, want *demand, shared bool) (cpus int, limit error) {
	node := &p.nodes[index]
	cpus = math.MaxInt
	for _, need := range want.needs {
		free, least := p.free(index, need.resource, shared), max(1, need.perNode, need.perTask)
		if want.MaxNodes == 1 {
			least = max(least, need.total)
		}
		switch isGPU := need.name == job.GPU; {
		case free < least:
			return 0, job.ErrInvalidGRES
		case isGPU && want.MemoryPer == job.PerGPU && node.Memory > 0 && node.freeMemory(shared) < job.Megabytes(least)*want.Memory:
			return 0, job.ErrNodesBusy
		case isGPU && want.CPUsPerGPU > 0:
			cpus = min(cpus, int(free)*want.CPUsPerGPU)
		case need.perTask > 0:
			cpus = min(cpus, int(min((free+need.perTask-1)/need.perTask, job.MaxStepTasks))*want.cpusPerTask())
		}
	}
	return cpus, job.ErrInvalidGRES
}
