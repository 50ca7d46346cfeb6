package place

import (
	"cmp"
	"slices"
)

// NeverStarts reports whether the request is one that Slurm queues and cannot place:
// one task with several on each node, or more overcommitted tasks of several CPUs than nodes.
func (d *Demand) NeverStarts() bool {
	lone := d.Tasks == 1 && d.TasksPerNode > 1 && !d.Overcommit && !d.Padded && !d.RunsLoneTask
	crowded := d.overcommits() && (d.TaskCPUs > 1 || d.CPUsPerTask > 0 && d.TasksPerNode > 1) && d.LeastTasks() > d.MinNodes
	return !d.Whole && (lone || crowded)
}

// Unacceptable reports whether Slurm refuses the request although nodes could hold it:
// it asks for generic resources, and has too few tasks to fill a node, a socket or a core, or to use the
// CPUs that it wants on each.
func (d *Demand) Unacceptable() bool {
	if len(d.Needs) == 0 || d.Tasks == 0 || d.Padded && (d.Tasks > 1 || d.Resources.MinNodes > 0) || d.Linear {
		return false
	}
	t := topology(d.Resources)
	// A lone task with one device for the whole job passes, and then never starts.
	passes := d.Tasks == 1 && (d.RunsLoneTask || slices.ContainsFunc(d.Needs, func(n Need) bool { return n.PerJob == 1 }))
	return d.Tasks < cmp.Or(d.TasksPerNode, max(t.TasksPerSocket, t.TasksPerCore)) && !passes || d.hasJobNeed() && d.MinCPUsPerNode > d.CPUs
}

// DevicesAlone returns a demand for just the devices that the job counts over all its
// nodes, on any number of them, if it has such.
func (d *Demand) DevicesAlone() (Demand, bool) {
	alone := *d
	alone.Tasks, alone.CPUs, alone.MaxNodes = 0, d.TaskCPUs, unbounded
	return alone, d.CPUsPerGPU == 0 && d.TasksPerGPU == 0 &&
		slices.ContainsFunc(d.Needs, func(n Need) bool { return n.PerJob > 0 && n.PerNode+n.PerTask == 0 })
}
