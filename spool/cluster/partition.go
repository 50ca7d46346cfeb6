package cluster

import (
	"cmp"

	"sloop/compat/job"
)

// Partition is a queue over some of the nodes. A zero limit is no limit.
type Partition struct {
	Name    string
	Nodes   []string
	Default bool
	Hidden  bool
	State   PartitionState

	DefaultTime      job.Minutes
	MaxTime          job.Minutes
	MinNodes         int
	MaxNodes         int
	MaxCPUsPerNode   int
	MaxCPUsPerSocket int
	Sizing
	Oversubscribe  Oversubscription
	BillingWeights Weights
	// Exclusive gives every job whole nodes.
	Exclusive bool
	// LeastLoaded puts a job on the nodes with the most idle CPUs.
	LeastLoaded bool
	// ExclusiveUser shares a node only among the jobs of one user.
	ExclusiveUser bool
	// RootOnly takes only root's jobs, and DisableRootJobs none of them.
	RootOnly, DisableRootJobs bool
	// RequiresReservation takes only the jobs that name a reservation.
	RequiresReservation bool
	// Alternate takes the jobs while this partition is drained or inactive.
	Alternate string
	// OverTimeLimit is how long a job may overrun its limit. Nil is as the cluster has it.
	OverTimeLimit *job.Minutes

	PriorityTier   int
	PriorityFactor int
	PreemptMode    PreemptMode
	GraceTime      job.Span

	// QOS lends its limits to the partition.
	QOS           string
	AllowAccounts []string
	DenyAccounts  []string
	AllowQOS      []string
	DenyQOS       []string
	// AllowGroups names the only Unix groups that may run here, unless it is empty.
	AllowGroups []string
	// AllocNodes names the only hosts that may submit here, unless it is empty.
	AllocNodes []string
}

// PartitionState says whether a partition takes and starts jobs.
type PartitionState string

// The states of a partition.
const (
	PartitionUp       PartitionState = "UP"
	PartitionDown     PartitionState = "DOWN"
	PartitionDrain    PartitionState = "DRAIN"
	PartitionInactive PartitionState = "INACTIVE"
)

// NewPartition returns a partition with the defaults, and no nodes.
func (c *Cluster) NewPartition(name string) Partition {
	return Partition{
		Name: name, State: PartitionUp, MaxTime: job.Unlimited,
		PriorityTier: 1, PriorityFactor: 1, PreemptMode: c.usualPreemptMode(),
	}
}

func (p Policy) usualPreemptMode() PreemptMode {
	if p.Preempt == "" {
		return ""
	}
	return cmp.Or(p.PreemptMode, PreemptRequeue)
}
