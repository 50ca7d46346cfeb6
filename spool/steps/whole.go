package steps

import (
	"cmp"
	"errors"
	"slices"

	"sloop/compat/job"
)

// MayHaveWholeNodes reports whether a job gives no size for its nodes, as scripts do where every job gets whole ones.
func MayHaveWholeNodes(r *job.Resources) bool {
	return r.MinNodes > 0 && r.Tasks+r.TasksPerNode+r.TasksPerGPU+r.CPUsPerGPU+r.MinCPUsPerNode == 0 && r.CPUsPerTask <= 1
}

// Enlarge is for a job on whole nodes of a site whose sizes are unknown. If a step was refused
// for want of room on them, it makes them large enough, and reports that it has.
func (p *Pool) Enlarge(shape *job.StepShape, refusal error) bool {
	want, err := p.demandOf(shape)
	if err != nil || !slices.ContainsFunc([]error{job.ErrTooManyCPUs, job.ErrTaskMemory, job.ErrInvalidGRES, errInsufficientGRES},
		func(code error) bool { return errors.Is(refusal, code) }) {
		return false
	}
	nodes := min(want.MaxNodes, len(p.nodes))
	each := func(total int) int { return (total + nodes - 1) / nodes }
	tasks := max(1, each(want.Tasks), want.TasksPerNode)
	gpus := 0
	for _, need := range want.needs {
		if need.name == job.GPU {
			gpus += int(min(cmp.Or(need.on(tasks), int64(each(int(need.total)))), maxPretendGPUs))
		}
	}
	cpus := max(tasks*want.cpusPerTask(), gpus*want.CPUsPerGPU)
	if cpus*len(p.nodes) > job.MaxPretendCPUs {
		return false
	}
	memory := want.Memory * job.Megabytes(map[job.Scope]int{job.PerNode: 1, job.PerCPU: cpus, job.PerGPU: gpus}[want.MemoryPer])
	for index := range p.nodes {
		node := &p.nodes[index]
		share := *node.Share // the job's record keeps its size
		share.CPUs = slices.Clone(share.CPUs)
		for len(share.CPUs) < cpus {
			share.CPUs, node.cpuHeld = append(share.CPUs, share.CPUs[len(share.CPUs)-1]+1), append(node.cpuHeld, false)
			p.idleCPUs++
		}
		if share.Memory > 0 && p.job.Memory == 0 {
			share.Memory = max(share.Memory, memory)
		}
		node.Share = &share
		node.pretendGPUs(int64(gpus) - p.free(index, resource{name: job.GPU}, true))
	}
	return true
}
