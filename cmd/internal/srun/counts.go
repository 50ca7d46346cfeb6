package srun

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/option"
)

// fillJob counts the nodes and tasks of a part that is all of a job that was made for it.
func (p *part) fillJob() {
	shape := &p.shape
	if sized := p.record.Sized(); shape.MemoryPer == job.PerCPU && sized.Memory < shape.Memory { // the job has more CPUs, to pay for it
		shape.Memory, shape.CPUsPerTask = sized.Memory, min(shape.CPUsPerTask, 1)*sized.CPUsPerTask
	}
	if !p.countsTasks() {
		shape.Tasks, shape.TasksPerNode = 0, 0 // what other options imply counts only for the job
	}
	nodes := len(p.record.Allocation.Shares)
	nodes = min(nodes, cmp.Or(shape.Tasks, nodes))
	shape.MinNodes, shape.MaxNodes, shape.Exclude, shape.Relative = nodes, nodes, "", nil
	if !arbitrary(&shape.Resources) {
		shape.NodeList = ""
	}
	countTasks(shape, nodes)
}

// countsTasks reports whether an option gives the number of a part's tasks.
func (p *part) countsTasks() bool {
	return slices.ContainsFunc([]string{"ntasks", "ntasks-per-node", "ntasks-per-gpu", "multi-prog"}, p.Given) ||
		arbitrary(&p.Resources) || p.Given("extra-node-info") && !p.Given("nodes")
}

// countTasks settles the tasks on so many nodes, unless they are to fill them.
func countTasks(shape *job.StepShape, nodes int) {
	if shape.Tasks == 0 && (shape.TasksPerNode > 0 || shape.CPUsPerTask == 0) {
		shape.Tasks = nodes * max(1, shape.TasksPerNode)
	}
}

func arbitrary(r *job.Resources) bool {
	return r.Distribution != nil && r.Distribution.Nodes == job.Arbitrary
}

// settleCounts counts the nodes and tasks of a part in a running job, where
// options and the job's variables may be at odds.
func (s *step) settleCounts(p *part) error {
	shape := &p.shape
	listed, listErr := hostlist.Expand(shape.NodeList)
	excluded, excludeErr := hostlist.Expand(shape.Exclude)
	if listErr != nil || excludeErr != nil {
		return fatal("Invalid node list specified")
	}
	s.reconcile(p, listed)
	if all := len(p.record.Allocation.Shares); shape.MinNodes > all && p.Source("nodes") == option.FromEnvironment {
		s.call.Errorf("SLURM_JOB_NUM_NODES environment variable conflicts with allocated node count (%d != %d).", shape.MinNodes, all)
		shape.MinNodes, shape.MaxNodes = all, all
	}
	isExcluded := func(node string) bool { return slices.Contains(excluded, node) }
	remaining := slices.DeleteFunc(job.NodeNames(p.record.Allocation.Shares), isExcluded)
	usable := len(remaining)
	if i := slices.IndexFunc(listed, isExcluded); i >= 0 && usable > 0 {
		return job.Refuse("Job not submitted.", "Requested node "+listed[i]+" is also in the excluded list.")
	}
	if err := p.checkNodes(usable); err != nil {
		return err
	}
	switch {
	case !arbitrary(&shape.Resources):
	case shape.Tasks == 0:
		return failuref("invalid number of tasks (-n 0)")
	case shape.Tasks != len(listed):
		return failuref("You asked for %d tasks but hostlist specified %d nodes", shape.Tasks, len(listed))
	}
	if shape.MinNodes == 0 {
		shape.MinNodes = min(usable, cmp.Or(shape.Tasks, usable))
	}
	shape.MaxNodes = min(usable, cmp.Or(shape.MaxNodes, shape.MinNodes))
	countTasks(shape, shape.MaxNodes)
	if shape.Exclude != "" && shape.NodeList == "" {
		shape.NodeList = strings.Join(remaining[:shape.MaxNodes], ",")
	}
	return nil
}

// reconcile lets what was typed prevail over the counts in the job's variables.
func (s *step) reconcile(p *part, listed []string) {
	shape := &p.shape
	nodesTyped, tasksTyped := typed(p.Options, "nodes"), typed(p.Options, "ntasks")
	packs := p.Source("nodes") == option.FromEnvironment && shape.Distribution != nil && shape.Distribution.Pack == job.Yes
	distinct := slices.Compact(slices.SortedFunc(slices.Values(listed), hostlist.Compare))
	if len(distinct) > 0 && (arbitrary(&shape.Resources) || shape.MinNodes == 0) {
		shape.MinNodes, shape.MaxNodes = len(distinct), len(distinct)
	} else if packs {
		shape.MinNodes, shape.MaxNodes = 1, len(p.record.Allocation.Shares)
	}
	if !tasksTyped && arbitrary(&shape.Resources) {
		shape.Tasks = len(listed)
	}
	if shape.Tasks > 0 && shape.Tasks < shape.MinNodes {
		s.call.Infof("warning: can't run %d processes on %d nodes, setting nnodes to %d", shape.Tasks, shape.MinNodes, shape.Tasks)
		shape.MinNodes, shape.MaxNodes = shape.Tasks, shape.Tasks
		if !p.Given("nodes") && !arbitrary(&shape.Resources) { // the nodes were counted from the list
			shape.NodeList = strings.Join(distinct[:shape.Tasks], ",")
		}
	}
	if !tasksTyped && nodesTyped && shape.TasksPerNode > 0 {
		shape.Tasks = 0
	}
	if shape.Tasks > 0 {
		shape.MaxNodes = min(shape.MaxNodes, shape.Tasks)
	}
	if shape.Tasks > 0 && os.Getenv("SLURM_JOB_ID") != "" { // from outside the job, Slurm does not look
		s.dropTasksPerNode(shape, packs)
	}
}

// dropTasksPerNode gives up a number of tasks for each node that comes to too few.
func (s *step) dropTasksPerNode(shape *job.StepShape, packs bool) {
	const warning = "warning: can't honor --ntasks-per-node set to %d which doesn't match the requested tasks %d "
	switch each := shape.TasksPerNode; {
	case each == 0 || shape.MaxNodes == 0:
		return
	case packs && shape.Tasks > each:
		s.call.Infof(warning+"and -mpack, which forces min number of nodes to 1", each, shape.Tasks)
	case shape.Tasks > each*shape.MaxNodes:
		s.call.Infof(warning+"with the maximum number of requested nodes %d. Ignoring --ntasks-per-node.", each, shape.Tasks, shape.MaxNodes)
	default:
		return
	}
	shape.TasksPerNode = 0
}

// checkNodes holds the part to the nodes of its job, of which so many are not excluded.
func (p *part) checkNodes(usable int) error {
	all, least := len(p.record.Allocation.Shares), max(1, p.shape.MinNodes)
	switch first := p.shape.Relative; {
	case first != nil && *first+least > all:
		origin := "--nodes"
		if p.Source("nodes") == option.FromEnvironment {
			origin = "SLURM_JOB_NUM_NODES"
		}
		return failuref("--relative and %s option incompatible with count of allocated nodes (%d+%d>%d)", origin, *first, least, all)
	case usable == 0:
		return failuref("Hostlist is empty!  Can't run job.")
	case least > usable && p.shape.Exclude != "":
		return job.Refuse("Are required nodes explicitly excluded?", fmt.Sprintf("Only allocated %d nodes asked for %d", usable, least))
	case least > usable:
		return failuref("Only allocated %d nodes asked for %d", usable, least)
	}
	return nil
}
