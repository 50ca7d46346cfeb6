package option

import (
	"cmp"
	"errors"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/release"
)

// settleCounts works out the nodes and the tasks of a new job from each other.
func (o *Options) settleCounts() error {
	listed, err := hostlist.Expand(o.NodeList)
	if err != nil {
		mistake := fatal("Invalid node list specified")
		if bad, ok := errors.AsType[*hostlist.Error](err); ok && bad.Detail != "" {
			return mistake.after(Failure, "%s", bad.Detail)
		}
		return mistake
	}
	distinct := distinctNodes(listed)
	switch arbitrary := o.Distribution != nil && o.Distribution.Nodes == job.Arbitrary; {
	case arbitrary && len(listed) == 0:
		return failed("With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option")
	case arbitrary:
		o.NodeList = hostlist.Compress(listed)
		o.MinNodes, o.MaxNodes, o.Tasks = len(distinct), len(distinct), cmp.Or(o.Tasks, len(listed))
	case o.MaxNodes > 0 && len(distinct) > o.MaxNodes && !o.has(release.ChoosesFromNodeList):
		return failed("invalid number of nodes (-N %d-%d)", len(distinct), o.MaxNodes)
	case len(listed) > 0:
		o.NodeList = hostlist.Compress(distinct)
		if !o.Given("nodes") {
			o.MinNodes = len(distinct)
		}
	}
	tasks := cmp.Or(o.Tasks, o.MinNodes*max(o.TasksPerNode, 1))
	if d := o.Distribution; d != nil && d.PlaneSize > 0 && o.MinNodes > 1 && (o.MinNodes-1)*d.PlaneSize >= tasks {
		return failed("Too few processes for the requested {plane,node} distribution")
	}
	switch {
	case o.Tasks == 0 && (o.MaxNodes == 0 || o.MaxNodes == o.MinNodes):
		o.Tasks = o.impliedTasks()
	case o.Tasks > 0 && o.Tasks < o.MinNodes:
		o.say(Warning, "can't run %d processes on %d nodes, setting nnodes to %d", o.Tasks, o.MinNodes, o.Tasks)
		o.MinNodes, o.MaxNodes, o.NodeCounts = o.Tasks, o.Tasks, nil
	case o.Tasks > 0:
		o.capNodes(o.Tasks)
	}
	return nil
}

// capNodes lowers the most nodes that the job takes. A list of sizes does not survive that.
func (o *Options) capNodes(most int) {
	if most < o.MaxNodes {
		o.MaxNodes, o.NodeCounts = most, nil
	}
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
	tasks := nodes * max(shape.SocketsPerNode, 1) * max(shape.CoresPerSocket, 1) * max(shape.ThreadsPerCore, 1)
	switch o.caller.Command {
	case Sbatch:
		o.say(Detail, "Number of tasks implicitly set to %d.", tasks)
	case Salloc:
		o.say(Detail, "Number of tasks implicitly set to %d", tasks)
	}
	return tasks
}
