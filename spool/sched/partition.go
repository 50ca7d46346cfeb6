package sched

import (
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

func (a *admission) findPartitions() error {
	j := a.job
	names := slices.DeleteFunc(slices.Clone(j.Partitions), func(name string) bool { return name == "" })
	if len(names) == 0 {
		usual := a.DefaultPartition()
		if named := a.namedReservations(j); len(named) > 0 && a.HasPartition(named[0].Partition) {
			usual = a.Partition(named[0].Partition)
		}
		if usual == nil {
			return job.Refuse(ErrNoPartition)
		}
		names = []string{usual.Name}
	}
	if !a.how.Update {
		names = a.openOf(names)
	}
	j.Partitions = names
	unknown := slices.DeleteFunc(slices.Clone(names), a.HasPartition)
	if len(unknown) == 0 {
		return nil
	}
	list := strings.Join(unknown, ",")
	return a.acceptName(a.partition(unknown[0]) != nil, "partition", list, ErrInvalidPartition, "invalid partition specified: "+list)
}

// openOf leaves out the partitions that take no jobs, unless none does. The only one
// that a job names gives way to its alternate.
func (s *site) openOf(names []string) []string {
	if len(names) == 1 {
		return []string{s.standIn(names[0])}
	}
	open := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return s.partitions[name] != nil && !s.partitions[name].takesJobs()
	})
	if len(open) == 0 {
		return names
	}
	return open
}

// standIn follows the alternates from a partition to the first that takes jobs. If
// there is none, it returns the name as it is.
func (s *site) standIn(name string) string {
	p := s.partitions[name]
	for range s.Partitions {
		if p == nil {
			break
		}
		if p.takesJobs() {
			return p.Name
		}
		p = s.partitions[p.Alternate]
	}
	return name
}

func (p *partition) takesJobs() bool {
	return p.State != cluster.PartitionDrain && p.State != cluster.PartitionInactive
}

// checkPartitions holds what the job asks for in so many words to the rules of every
// partition that it names. What only follows from that is left to checkFit.
func (a *admission) checkPartitions() error {
	if !a.how.Update && !slices.ContainsFunc(a.requests, func(r *request) bool { return r.partition.takesJobs() }) {
		return job.Refuse(ErrPartitionClosed)
	}
	var refusal error
	for _, r := range a.requests {
		switch code := a.refusalBy(r); {
		case code == "" && a.PartitionLimits != "":
			return nil
		case code != "" && refusal == nil:
			refusal = job.Refuse(code)
		}
	}
	return refusal
}

func (a *admission) refusalBy(r *request) job.Code {
	if a.PartitionLimits == cluster.EnforceNone {
		return r.partition.excludesOwner(a.view, r.job)
	}
	_, code := a.partitionRule(a.view, r)
	if code == ErrPartitionConfig || code == job.ErrInvalidTimeLimit && a.defaultedTime {
		return ""
	}
	return code
}

// partitionRule returns the first rule of its partition that r breaks, in Slurm's order:
// as the reason of a job that is queued, and as the refusal of one that is not.
func (s *site) partitionRule(v View, r *request) (job.Reason, job.Code) {
	j, p, d, exempt := r.job, r.partition, &r.demand, s.qosFlags(r.job)
	if code := p.excludesOwner(v, j); code != "" {
		return ReasonPartitionConfig, code
	}
	// A partition that is down may have more nodes by the time that it is up.
	finite := !s.Open && p.State != cluster.PartitionDown
	tooFew := d.MinNodes < p.MinNodes && !exempt.PartitionMinNodes
	capped := p.MaxNodes > 0 && !exempt.PartitionMaxNodes
	wrongNodes := finite && d.MinNodes > len(p.nodes) || tooFew || capped && max(j.MinNodes, j.MaxNodes) > p.MaxNodes
	tooMuchMemory := r.exceedsNodeMemory()
	switch {
	case finite && j.Asked.CPUs > p.cpus:
		return ReasonPartitionConfig, job.ErrTooManyCPUs
	case wrongNodes:
		return ReasonPartitionNodes, ErrNodeCount
	case slices.ContainsFunc(r.required, func(position int) bool { return !has(p.nodes, position) }):
		return ReasonPartitionConfig, ErrNotInPartition
	case p.MaxTime.Finite() && r.timeLimit > p.MaxTime && !exempt.PartitionTimeLimit:
		return ReasonPartitionTime, job.ErrInvalidTimeLimit
	case !permits(p.AllowAccounts, p.DenyAccounts, j.Account):
		return ReasonAccountNotAllowed, ErrInvalidAccount
	case !permits(p.AllowQOS, p.DenyQOS, j.QOS):
		return ReasonQOSNotAllowed, ErrInvalidQOS
	case capped && j.MinNodes == 0 && len(j.Partitions) == 1 && j.TasksPerNode > 0 && j.Tasks > p.MaxNodes*j.TasksPerNode:
		return ReasonPartitionNodes, ErrNodeCount
	case capped && d.MinNodes > p.MaxNodes:
		return ReasonPartitionNodes, ErrPartitionConfig
	case tooMuchMemory && j.Defaulted&job.DefaultMemory != 0:
		return ReasonPartitionMemory, ErrPartitionConfig
	case tooMuchMemory:
		return ReasonPartitionMemory, job.ErrTaskMemory
	}
	return "", ""
}

// exceedsNodeMemory goes by Slurm's guess at the CPUs that r would have on a node.
func (r *request) exceedsNodeMemory() bool {
	p, d := r.partition, &r.demand
	cpus := max(d.NodeCPUs, tasksOnANode(d.Resources)*d.TaskCPUs)
	if r.job.Sharing == job.Exclusive || p.Exclusive { // select/linear gives whole nodes only later
		cpus = p.largestCPUs
	}
	if d.MemoryPer == job.PerGPU { // Slurm then checks the default, which the job does not get
		usual := &job.Resources{}
		usual.Memory, usual.MemoryPer = p.defaultMemory()
		d = &place.Demand{Resources: usual}
	}
	return p.sizing.MaxMemPerNode > 0 && d.MemoryFor(cpus, 0, p.firstMemory) > p.sizing.MaxMemPerNode
}

// excludesOwner returns the refusal of a job whose owner may not submit it to p.
func (p *partition) excludesOwner(v View, j *job.Job) job.Code {
	root := j.UID == 0
	switch {
	case p.RootOnly && !root, p.RequiresReservation && j.Reservation == "", !permits(p.AllocNodes, nil, j.SubmitHost):
		return job.ErrAccessDenied
	case p.DisableRootJobs && root:
		return job.ErrInvalidUser
	case !root && len(p.AllowGroups) > 0 && !admits(p.AllowGroups, v.groups(j.UID)...):
		return ErrGroupNotAllowed
	}
	return ""
}

// qosFlags tells from which limits of its partitions j is exempt.
func (s *site) qosFlags(j *job.Job) cluster.QOSFlags {
	if qos := s.qosOf(j); qos != nil {
		return qos.QOSFlags
	}
	return cluster.QOSFlags{}
}

// permits applies a list of those allowed or, if there is none, one of those denied.
func permits(allowed, denied []string, name string) bool {
	is := func(other string) bool { return strings.EqualFold(other, name) }
	if len(allowed) > 0 {
		return slices.ContainsFunc(allowed, is)
	}
	return !slices.ContainsFunc(denied, is)
}

// capsCPUs reports whether p's jobs together may have only a part of each node.
func (p *partition) capsCPUs() bool { return p.MaxCPUsPerNode > 0 || p.MaxCPUsPerSocket > 0 }

// withinCap takes out of room the CPUs beyond p's cap, given that its jobs use so many.
func (p *partition) withinCap(room place.Room, used int) place.Room {
	most := room.Node.CPUs
	if p.MaxCPUsPerNode > 0 {
		most = p.MaxCPUsPerNode
	}
	if p.MaxCPUsPerSocket > 0 {
		most = min(most, p.MaxCPUsPerSocket*max(1, room.Node.Sockets))
	}
	free := room.LowestCPUs(room.Node.CPUs)
	if left := max(0, most-used); left < len(free) {
		return room.Without(free[left:])
	}
	return room
}
