package sched

import (
	"cmp"

	"sloop/compat/job"
	"sloop/spool/sched/place"
)

// fillDefaults gives the job its time limit and memory, and works out its size.
func (a *admission) fillDefaults() error {
	j := a.job
	first := a.partition(j.Partitions[0])
	a.fillTimeLimit(first)
	if j.MemoryPer == job.PerGPU && j.Memory == 0 {
		j.MemoryPer = 0 // as in Slurm, that asks for nothing
	}
	if j.MemoryPer == 0 && first.DefaultMemPerNode > 0 {
		j.Memory, j.MemoryPer = first.DefaultMemPerNode, job.PerNode
	}
	if usual := cmp.Or(first.DefaultMemPerCPU, a.DefaultMemPerCPU); j.MemoryPer == 0 && usual > 0 {
		j.Memory, j.MemoryPer = usual, job.PerCPU
	}
	payForMemory(&j.Resources, first)
	a.requests = a.inEachPartition(a.view, j)
	r := a.requests[0]
	if r.ranks != nil && j.Tasks > 0 && j.Tasks != len(r.ranks) {
		return job.Refuse(job.ErrTaskCount)
	}
	asked := r.demand
	if j.MinNodes > 0 && r.ranks == nil && !a.Open {
		// Nodes that are named beyond the least number add nothing to what Slurm shows.
		asked = place.NewDemand(&j.Resources, 0)
	}
	j.Asked = asked.Size(first.largestMemory)
	j.Asked.LeastNodes, j.Asked.MostNodes = a.guessNodes(&asked, first)
	return nil
}

// fillTimeLimit gives a job that has none the default of its first partition, or else
// the longest that it may have. With several partitions, that is settled when it starts.
func (a *admission) fillTimeLimit(first *partition) {
	j := a.job
	longest := cmp.Or(a.partition(j.Partitions[len(j.Partitions)-1]).MaxTime, job.Unlimited)
	if j.TimeLimit != 0 {
		j.PartitionLimit = j.PartitionLimit && j.TimeLimit == longest
		return
	}
	shortest := job.Unlimited
	for _, name := range j.Partitions {
		shortest = min(shortest, cmp.Or(a.partition(name).MaxTime, job.Unlimited))
	}
	wall := a.longestTime(first.Name)
	switch {
	case first.DefaultTime != 0:
		j.TimeLimit, a.defaultedTime = first.DefaultTime, len(j.Partitions) > 1
	case wall.Finite():
		j.TimeLimit = min(wall, shortest)
	default:
		j.TimeLimit, j.PartitionLimit = longest, true
		if j.Deadline != 0 {
			j.TimeMin = max(1, j.TimeMin) // so that the limit can shrink to meet it
		}
	}
}

// payForMemory gives a job more CPUs where it asks for more memory than they may have.
func payForMemory(r *job.Resources, p *partition) {
	switch maxPerCPU := p.MaxMemPerCPU; {
	case maxPerCPU == 0:
	case r.MemoryPer == job.PerNode && r.Memory == 0:
		r.MinCPUsPerNode = max(r.MinCPUsPerNode, int(place.CeilDiv(p.largestMemory, maxPerCPU)))
	case r.Memory <= maxPerCPU:
	case r.MemoryPer == job.PerCPU:
		factor := place.CeilDiv(r.Memory, maxPerCPU)
		r.CPUsPerTask, r.Memory = max(1, r.CPUsPerTask)*int(factor), place.CeilDiv(r.Memory, factor)
	case r.MemoryPer == job.PerNode:
		r.MinCPUsPerNode = max(r.MinCPUsPerNode, int(place.CeilDiv(r.Memory, maxPerCPU)))
	}
}

// guessNodes is the range of nodes that Slurm shows for a job that it has not tried to place.
func (s *site) guessNodes(d *place.Demand, p *partition) (least, most int) {
	least, most = d.MinNodes, s.mostNodes(d)
	nodeCPUs := p.largestCPUs
	if s.Open {
		nodeCPUs = maxPretendCPUs
	}
	switch {
	case d.TasksPerNode > 0:
		return max(least, d.Tasks/d.TasksPerNode), most
	case d.TaskCPUs > 1:
		return max(least, d.Tasks/max(1, nodeCPUs/d.TaskCPUs)), most
	case d.Topology != nil && d.Topology.TasksPerCore > 0:
		return max(least, place.CeilDiv(place.CeilDiv(d.Tasks, d.Topology.TasksPerCore), max(1, nodeCPUs))), most
	}
	least = max(least, place.CeilDiv(d.Tasks, max(1, nodeCPUs)))
	return least, max(least, most)
}

// mostNodes is the limit on the job's nodes that its request gives or implies, or 0.
func (s *site) mostNodes(d *place.Demand) int {
	switch {
	case d.Resources.MaxNodes > 0:
		return d.Resources.MaxNodes
	case len(d.Needs) > 0 && d.MaxNodes == d.MinNodes:
		return d.MinNodes
	case d.Tasks == 0:
		return 0
	case d.SpreadJob && !s.Open:
		return min(d.Tasks, len(s.nodes))
	case d.TasksPerNode > 0:
		return d.MinNodes
	}
	return d.Tasks
}
