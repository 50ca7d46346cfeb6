package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// defaultMemory is what p gives a job that asks for none, leaving GPUs aside.
func (p *partition) defaultMemory() (job.Megabytes, job.Scope) {
	switch s := p.sizing; {
	case s.DefaultMemPerNode == cluster.AllMemory:
		return 0, job.PerNode
	case s.DefaultMemPerNode > 0:
		return s.DefaultMemPerNode, job.PerNode
	case s.DefaultMemPerCPU > 0:
		return s.DefaultMemPerCPU, job.PerCPU
	}
	return 0, 0
}

// leavesMemoryOpen reports whether j's memory is still the default of one of its partitions.
func (s *site) leavesMemoryOpen(j *job.Job) bool {
	return j.Defaulted&job.DefaultMemory != 0 && slices.ContainsFunc(j.Partitions, func(name string) bool {
		p := s.partition(name)
		if p == nil {
			return false
		}
		memory, per := p.defaultMemory()
		return memory == j.Memory && per == j.MemoryPer
	})
}

func asksForGPUs(r *job.Resources) bool {
	return slices.ContainsFunc(r.GRES, func(g job.GRESRequest) bool { return g.Name == job.GPU && g.Count > 0 })
}

// impose returns what p makes of j, or nil if it takes the request as it is.
func (s *site) impose(j *job.Job, p *partition, paysForMemory bool) *job.Imposed {
	var i job.Imposed
	if p == nil {
		return nil
	}
	open := s.leavesMemoryOpen(j)
	if memory, per := p.defaultMemory(); open && (memory != j.Memory || per != j.MemoryPer) {
		i.Memory, i.MemoryPer = memory, per
	}
	if asksForGPUs(&j.Resources) {
		i.CPUsPerGPU, i.MemoryPerGPU = p.sizing.DefaultCPUsPerGPU, p.sizing.DefaultMemPerGPU
	}
	i.Sharing, i.MayShare, i.MustShare = s.sharingIn(p, j.Sharing), p.Oversubscribe.Jobs > 0 && j.Sharing == job.ShareDefault, p.Oversubscribe.Forced
	if paysForMemory {
		p.payForMemory(&i, i.Apply(&j.Resources))
	}
	if open && i.MemoryPerGPU > 0 {
		i.Memory, i.MemoryPer = i.MemoryPerGPU, job.PerGPU
	}
	if i == (job.Imposed{}) {
		return nil
	}
	return new(i)
}

// sharingIn is the sharing that p puts in place of a job's own, if any.
func (s *site) sharingIn(p *partition, own job.Sharing) job.Sharing {
	offered := p.Oversubscribe.Forced || p.Oversubscribe.Jobs > 0 && own == job.Oversubscribe
	if p.Exclusive || s.Selection.Unit == cluster.UnitNode && !offered {
		return job.Exclusive
	}
	return job.ShareDefault
}

// payForMemory gives a job more CPUs where it asks for more memory than they may have.
func (p *partition) payForMemory(i *job.Imposed, r *job.Resources) {
	most := p.sizing.MaxMemPerCPU
	if memory, per := p.defaultMemory(); r.MemoryPer == job.PerGPU && per == job.PerNode { // Slurm then charges for the default, which the job does not get
		r = new(*r)
		r.Memory, r.MemoryPer = memory, per
	}
	switch {
	case most == 0:
	case r.MemoryPer == job.PerCPU && r.Memory > most:
		factor := place.CeilDiv(r.Memory, most)
		i.CPUsPerTask, i.Memory, i.MemoryPer = max(1, r.CPUsPerTask)*int(factor), place.CeilDiv(r.Memory, factor), job.PerCPU
		i.ShownCPUs = r.Tasks * i.CPUsPerTask
		if r.Tasks == 0 {
			i.MinCPUsPerNode = i.CPUsPerTask
		}
	case r.MemoryPer == job.PerNode:
		d := place.NewDemand(r, 0)
		cpus := int(place.CeilDiv(cmp.Or(r.Memory, p.firstMemory), most))
		switch {
		case cpus <= d.NodeCPUs:
		case r.TasksPerNode > 0:
			i.CPUsPerTask = place.CeilDiv(cpus, r.TasksPerNode)
			i.MinCPUsPerNode, i.ShownCPUs = i.CPUsPerTask*r.TasksPerNode, cpus
		default:
			i.CPUsPerTask = place.CeilDiv(cpus*d.MinNodes, d.LeastTasks())
			i.MinCPUsPerNode = i.CPUsPerTask * d.LeastTasks() / d.MinNodes
			i.ShownCPUs = i.MinCPUsPerNode
		}
	}
}

// tasksOnANode is Slurm's guess, before it has tried any.
func tasksOnANode(r *job.Resources) int {
	return max(1, r.TasksPerNode, place.CeilDiv(r.Tasks, cmp.Or(r.MaxNodes, r.Tasks, 1)))
}

// sharers is how many jobs like r may run on one CPU.
func (r *request) sharers() int {
	if r.partition == nil || !r.imposed.Shares(r.job.Sharing) {
		return 1
	}
	return max(1, r.partition.Oversubscribe.Jobs)
}

// bill prices what j holds under a in p, or what it asks for if a is nil.
func (s *site) bill(j *job.Job, p *partition, a *job.Allocation) job.Billing {
	if p.BillingWeights == "" {
		return job.Billing{}
	}
	return s.Bill(p.Partition, func(resource string) int64 { return amount(j, a, resource) })
}

// Shrink leaves a running job only the nodes that pass the test, and returns the part that it gave up.
func Shrink(v View, j *job.Job, keeps func(node string) bool) (given *job.Allocation) {
	given = j.Allocation.Keeping(func(node string) bool { return !keeps(node) })
	j.Allocation = j.Allocation.Keeping(keeps)
	s := v.site()
	if p := s.partition(cluster.SolePartition(j)); p != nil {
		given.Billing, j.Allocation.Billing = s.bill(j, p, given), s.bill(j, p, j.Allocation)
	}
	size := j.Allocation.Size()
	j.Asked.CPUs, j.Asked.Memory, j.Asked.Nodes, j.Asked.GPUs, j.Asked.Billing = size.CPUs, size.Memory, size.Nodes, size.GPUs, size.Billing
	return given
}
