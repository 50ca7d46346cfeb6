package option

import (
	"cmp"
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// settleCounts works out the nodes and the tasks of a new job from each other.
func (o *Options) settleCounts() error {
	listed, err := hostlist.Expand(o.NodeList)
	if err != nil {
		return fatal("Invalid node list specified")
	}
	distinct := slices.Compact(slices.SortedFunc(slices.Values(listed), hostlist.Compare))
	switch arbitrary := o.Distribution != nil && o.Distribution.Nodes == job.Arbitrary; {
	case arbitrary && len(listed) == 0:
		return failed("With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option")
	case arbitrary:
		o.MinNodes, o.MaxNodes, o.Tasks = len(distinct), len(distinct), cmp.Or(o.Tasks, len(listed))
	case len(listed) > 0:
		if o.NodeList = hostlist.Compress(distinct); !o.Given("nodes") {
			o.MinNodes = len(distinct)
		}
	}
	if d := o.Distribution; d != nil && d.PlaneSize > 0 && o.MinNodes > 1 && (o.MinNodes-1)*d.PlaneSize >= cmp.Or(o.Tasks, o.MinNodes) {
		return failed("Too few processes for the requested {plane,node} distribution")
	}
	switch {
	case o.Tasks == 0 && (o.MaxNodes == 0 || o.MaxNodes == o.MinNodes):
		o.Tasks = o.impliedTasks()
	case o.Tasks > 0 && o.Tasks < o.MinNodes:
		o.say(Warning, "can't run %d processes on %d nodes, setting nnodes to %d", o.Tasks, o.MinNodes, o.Tasks)
		o.MinNodes, o.MaxNodes = o.Tasks, o.Tasks
	case o.Tasks > 0:
		o.MaxNodes = min(o.MaxNodes, o.Tasks)
	}
	return nil
}

// impliedTasks is the number of tasks that follows from a fixed number of nodes, or 0.
func (o *Options) impliedTasks() int {
	nodes := max(o.MinNodes, 1)
	if o.TasksPerNode > 0 {
		return nodes * o.TasksPerNode
	}
	if o.TasksPerGPU > 0 && o.Given("nodes") && len(o.GRES) == 0 {
		return nodes * o.TasksPerGPU
	}
	shape := o.Topology
	if shape == nil || o.MinNodes == 0 && !o.Given("extra-node-info") || shape.SocketsPerNode+shape.CoresPerSocket+shape.ThreadsPerCore == 0 {
		return 0
	}
	return nodes * max(shape.SocketsPerNode, 1) * max(shape.CoresPerSocket, 1) * max(shape.ThreadsPerCore, 1)
}
