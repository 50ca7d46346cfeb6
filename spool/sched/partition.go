package sched

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

func (a *admission) findPartitions() error {
	j := a.job
	names := slices.DeleteFunc(slices.Clone(j.Partitions), func(name string) bool { return name == "" })
	if len(names) == 0 {
		usual := a.DefaultPartition()
		if reservation := a.Reservation(j.Reservation); reservation != nil && a.HasPartition(reservation.Partition) {
			usual = a.Partition(reservation.Partition)
		}
		if usual == nil {
			return job.Refuse(ErrNoPartition)
		}
		names = []string{usual.Name}
	}
	j.Partitions = names
	unknown := slices.DeleteFunc(slices.Clone(names), a.HasPartition)
	if len(unknown) == 0 {
		return nil
	}
	list := strings.Join(unknown, ",")
	return a.acceptName(a.partition(unknown[0]) != nil, "partition", list, ErrInvalidPartition, "invalid partition specified: "+list)
}

// checkPartitions holds the job to the rules of every partition that it names.
func (a *admission) checkPartitions() error {
	open := false
	for _, r := range a.requests {
		if _, code := a.partitionRule(r); code != "" {
			return job.Refuse(code)
		}
		open = open || r.partition.State != cluster.PartitionDrain && r.partition.State != cluster.PartitionInactive
	}
	if !open && !a.how.Update {
		return job.Refuse(ErrPartitionClosed)
	}
	return nil
}

// partitionRule returns the first rule of its partition that r breaks: as the reason
// of a job that is queued, and as the refusal of one that is not.
func (s *site) partitionRule(r *request) (job.Reason, job.Code) {
	j, p, d := r.job, r.partition, &r.demand
	tooFew := d.MinNodes < p.MinNodes && !r.flags.PartitionMinNodes
	capped := p.MaxNodes > 0 && !r.flags.PartitionMaxNodes
	switch {
	case !permits(p.AllowAccounts, p.DenyAccounts, j.Account):
		return ReasonAccountNotAllowed, ErrInvalidAccount
	case !permits(p.AllowQOS, p.DenyQOS, j.QOS):
		return ReasonQOSNotAllowed, ErrInvalidQOS
	case !s.Open && d.CPUs > p.cpus:
		return ReasonPartitionConfig, ErrTooManyCPUs
	case !s.Open && d.MinNodes > len(p.nodes), tooFew, capped && max(j.MinNodes, j.MaxNodes) > p.MaxNodes:
		return ReasonPartitionNodes, ErrNodeCount
	case slices.ContainsFunc(r.required, func(position int) bool { return !has(p.nodes, position) }):
		return ReasonPartitionConfig, ErrNotInPartition
	case p.MaxTime.Finite() && r.timeLimit > p.MaxTime && !r.flags.PartitionTimeLimit:
		return ReasonPartitionTime, job.ErrInvalidTimeLimit
	case capped && j.MinNodes == 0 && len(j.Partitions) == 1 && j.TasksPerNode > 0 && j.Tasks > p.MaxNodes*j.TasksPerNode:
		return ReasonPartitionNodes, ErrNodeCount
	case capped && d.MinNodes > p.MaxNodes:
		return ReasonPartitionNodes, ErrPartitionConfig
	case p.MaxMemPerNode > 0 && d.MemoryFor(d.NodeCPUs, 0, p.largestMemory) > p.MaxMemPerNode:
		if j.MemoryPer == job.PerCPU && j.Memory <= p.MaxMemPerNode {
			return ReasonPartitionMemory, ErrPartitionConfig
		}
		return ReasonPartitionMemory, ErrTaskMemory
	}
	return "", ""
}

// permits applies a list of those allowed or, if there is none, one of those denied.
func permits(allowed, denied []string, name string) bool {
	is := func(other string) bool { return strings.EqualFold(other, name) }
	if len(allowed) > 0 {
		return slices.ContainsFunc(allowed, is)
	}
	return !slices.ContainsFunc(denied, is)
}

// checkUsualTime holds the first partition's default time limit against the others.
func (a *admission) checkUsualTime() error {
	usual := a.partition(a.job.Partitions[0]).DefaultTime
	for _, r := range a.requests {
		if limit := r.partition.MaxTime; a.job.PartitionLimit && !a.how.Trial && limit.Finite() && usual > limit {
			return job.Refuse(ErrPartitionConfig)
		}
	}
	return nil
}
