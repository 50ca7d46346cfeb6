package cluster

import (
	"slices"

	"sloop/compat/job"
)

// TrackedTRES names the resources that accounting reports on, in Slurm's order.
func (c *Cluster) TrackedTRES() []string {
	names := []string{"cpu", MemoryTRES, "energy", "node", "billing", "fs/disk", "vmem", "pages"}
	if c.HasGRES(job.GPU) {
		names = append(names, "gres/gpu", "gres/gpumem", "gres/gpuutil")
	}
	return names
}

// HasGRES reports whether any node has the generic resource.
func (c *Cluster) HasGRES(name string) bool {
	return slices.ContainsFunc(c.Nodes, func(n Node) bool {
		return slices.ContainsFunc(n.GRES, func(g GRES) bool { return g.Name == name })
	})
}

// TRESOf is a job's size under the names of TrackedTRES. A CPU is billed as 1.
func TRESOf(size job.Size) TRES {
	return TRES{
		"cpu": int64(size.CPUs), MemoryTRES: int64(size.Memory), "node": int64(size.Nodes),
		"billing": int64(size.CPUs), "gres/gpu": int64(size.GPUs),
	}
}

// SizeOf adds up nodes.
func SizeOf(nodes ...Node) job.Size {
	size := job.Size{Nodes: len(nodes)}
	for _, n := range nodes {
		size.CPUs += n.CPUs
		size.Memory += n.Memory
		for _, g := range n.GRES {
			if g.Name == job.GPU {
				size.GPUs += int(g.Count)
			}
		}
	}
	return size
}

// Plus adds other, times over, to t, and returns the sum. Like append, it writes
// to t unless that is nil.
func (t TRES) Plus(other TRES, times int64) TRES {
	if t == nil {
		t = TRES{}
	}
	for name, amount := range other {
		t[name] += amount * times
	}
	return t
}
