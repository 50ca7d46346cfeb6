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
	if j.MemoryPer == 0 {
		j.Memory, j.MemoryPer = first.defaultMemory()
		j.Defaulted |= job.DefaultMemory
	}
	if a.NoRequeue && j.Requeue == job.Unset {
		j.Requeue = job.No
	}
	a.requests = a.inEachPartition(a.view, j)
	r := a.requests[0]
	if r.ranks != nil && j.Tasks > 0 && j.Tasks != len(r.ranks) {
		return job.Refuse(job.ErrTaskCount)
	}
	// Slurm works out what was asked for before it pays for memory.
	spoken := *r.demand.Resources
	spoken.CPUsPerTask, spoken.MinCPUsPerNode, spoken.CPUsPerGPU = j.CPUsPerTask, j.MinCPUsPerNode, j.CPUsPerGPU
	if spoken.MemoryPer != job.PerGPU {
		spoken.Memory, spoken.MemoryPer = j.Memory, j.MemoryPer
	}
	named := len(distinctHosts(j.NodeList))
	if j.MinNodes > 0 && r.ranks == nil && !a.Open {
		named = 0 // those beyond the least number add nothing to what Slurm shows
	}
	asked := place.NewDemand(&spoken, named)
	j.Asked = asked.Size(first.largestMemory)
	a.settleImposed()
	j.Asked.Billing = a.bill(j, r.partition, nil)
	j.Asked.LeastNodes, j.Asked.MostNodes = a.guessNodes(&asked, first)
	return nil
}

// settleImposed records what Slurm shows of a pending job: the rules of the last partition
// that it has tried, as far as it came. A job that breaks a limit there has not paid for its memory.
func (a *admission) settleImposed() {
	j := a.job
	for i, r := range a.requests {
		j.Imposed = r.imposed
		if r.imposed == nil || !a.breaksImpliedLimit(r) {
			continue
		}
		j.Imposed = a.impose(j, r.partition, false)
		a.requests[i] = a.requestUnder(j, r.partitionName, j.Imposed)
		if j.Imposed != nil && a.outgrowsPartition(r) {
			j.Imposed = new(*j.Imposed)
			j.Imposed.CPUsPerGPU, j.Imposed.MemoryPerGPU, j.Imposed.MemoryPer = 0, 0, 0
		}
	}
	// select/linear gives a job whole nodes only as it starts.
	if j.Imposed != nil && !a.requests[len(a.requests)-1].partition.Exclusive {
		j.Imposed = new(*j.Imposed)
		j.Imposed.Sharing = job.ShareDefault
	}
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

// guessNodes is the range of nodes that Slurm shows for a job that it has not tried to place.
func (s *site) guessNodes(d *place.Demand, p *partition) (least, most int) {
	least, most = d.MinNodes, s.mostNodes(d)
	nodeCPUs := p.largestCPUs
	if s.Open {
		nodeCPUs = job.MaxPretendCPUs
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
