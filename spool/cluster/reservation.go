package cluster

import (
	"slices"

	"sloop/compat/job"
)

// Reservation sets nodes or licences aside for a time.
type Reservation struct {
	Name       string
	Start, End job.Time
	Nodes      []string
	Partition  string
	Users      []string
	Accounts   []string
	Licenses   []job.License
	// Cores has the CPU numbers of each node that is not reserved whole.
	Cores map[string][]int
	// Groups, QOS and Partitions admit jobs as Users and Accounts do.
	Groups, QOS, Partitions []string
	// Features is the constraint by which the nodes were chosen.
	Features, Comment string
	// MaxStartDelay is how long the reservation may be delayed by a job that signals it.
	MaxStartDelay job.Span
	// Flags are Slurm's names, such as MAINT, OVERLAP, IGNORE_JOBS and SPEC_NODES.
	Flags []string
}

// ReservedCPUs counts those that r sets aside.
func (c *Cluster) ReservedCPUs(r Reservation) (cpus int) {
	for _, node := range c.Nodes {
		if cores, partly := r.Cores[node.Name]; partly {
			cpus += len(cores)
		} else if slices.Contains(r.Nodes, node.Name) {
			cpus += node.CPUs
		}
	}
	return cpus
}
