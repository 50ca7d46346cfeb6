package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/shell"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/unit"
)

// mostNodes is the most that the job may get, or 0 where the cluster decides.
func mostNodes(o *option.Options) int {
	if o.MinNodes > 0 {
		return max(o.MinNodes, o.MaxNodes)
	}
	if o.TasksPerNode > 0 && o.Tasks > 0 {
		return (o.Tasks + o.TasksPerNode - 1) / o.TasksPerNode
	}
	if o.Given("gpus") {
		return o.Tasks
	}
	return max(o.Tasks, 1)
}

// tasksOf is the number of tasks that options come to on so many nodes.
func tasksOf(o *option.Options, nodes int) int { return cmp.Or(o.Tasks, nodes*max(o.TasksPerNode, 1)) }

// gpusOf counts the GPUs that options ask for.
func gpusOf(o *option.Options, nodes, tasks int) int {
	shape := job.StepShape{Resources: o.Resources}
	shape.MinNodes, shape.MaxNodes, shape.Tasks = nodes, nodes, tasks
	return shape.GPUCount()
}

// size is what a job has or a step takes. A zero is not known.
type size struct{ nodes, tasks, cpus int }

func (b *body) jobSize() size {
	s := size{nodes: mostNodes(b.job)}
	s.tasks = tasksOf(b.job, s.nodes)
	sizedOtherwise := slices.ContainsFunc(strings.Fields("exclusive mincpus cpus-per-gpu ntasks-per-gpu extra-node-info "+
		"sockets-per-node cores-per-socket ntasks-per-socket overcommit"), b.job.Given)
	if !sizedOtherwise {
		s.cpus = max(s.tasks, s.nodes*b.job.TasksPerNode) * max(b.job.CPUsPerTask, 1)
	}
	return s
}

// stepSize is the least that a step takes.
func (b *body) stepSize(step *call) size {
	unknown := func(long string) bool { return slices.Contains(step.unknown, long) }
	s := size{nodes: max(step.MinNodes, 1), tasks: step.Tasks}
	if unknown("nodes") || unknown("nodelist") {
		s.nodes = 1
	}
	switch {
	case unknown("ntasks") || !step.typed("ntasks") && (unknown("nodes") || unknown("ntasks-per-node")):
		s.tasks = 1
	case !step.typed("ntasks") && step.typed("nodes") && step.TasksPerNode > 0:
		s.tasks = s.nodes * step.TasksPerNode
	}
	s.tasks = cmp.Or(s.tasks, s.nodes*max(step.TasksPerNode, 1))
	s.nodes, s.cpus = min(s.nodes, s.tasks), s.tasks
	if !unknown("cpus-per-task") {
		s.cpus *= max(step.CPUsPerTask, 1)
	}
	return s
}

// checkStepSize finds a step that asks for more than its job has.
func (b *body) checkStepSize(c *shell.Command, step *call) {
	has, wants := b.jobSize(), b.stepSize(step)
	report := func(sure bool, wanted, held, longs string) {
		severity := Error
		// A branch may be for when the command line asks for a larger job.
		if !sure || c.Branch && b.variesWithCommandLine() {
			severity = Note
		}
		b.add(c.Line, severity, ruleStepSize, fmt.Sprintf("the step asks for %s, and the job has %s", wanted, held),
			"ask for less here, or for more with #SBATCH "+longs)
	}
	fixedNodes := step.typed("nodes") && step.MaxNodes <= step.MinNodes
	jobGPUs, stepGPUs := gpusOf(b.job, has.nodes, has.tasks), gpusOf(step.Options, wants.nodes, wants.tasks)
	switch {
	case step.typed("nodes") && has.nodes > 0 && wants.nodes > has.nodes:
		report(true, unit.Counted(wants.nodes, "node"), fmt.Sprint(has.nodes), "--nodes")
	case has.cpus > 0 && wants.cpus > has.cpus && !step.Overcommit && !step.ExternalLauncher:
		report(!b.mayGetWholeNodes(step, has), unit.Counted(wants.cpus, "CPU")+" in "+unit.Counted(wants.tasks, "task"), unit.Counted(has.cpus, "CPU"), "--ntasks or --cpus-per-task")
	case has.cpus > 0 && b.job.TasksPerNode > 0 && fixedNodes && wants.cpus > wants.nodes*has.cpus/has.nodes && !step.Overcommit:
		report(!b.mayGetWholeNodes(step, has), unit.Counted(wants.cpus, "CPU")+" on "+unit.Counted(wants.nodes, "node"),
			fmt.Sprintf("%d on each", has.cpus/has.nodes), "--ntasks-per-node or --cpus-per-task")
	case stepGPUs > jobGPUs && has.nodes > 0 && !b.job.Given("exclusive") && b.job.TasksPerGPU == 0:
		// A whole node comes with its GPUs.
		report(jobGPUs > 0 || !b.job.Given("nodes"), unit.Counted(stepGPUs, "GPU"), fmt.Sprint(jobGPUs), "--gpus or --gres")
	default:
		if wanted, held := memoryOf(step.Options, wants), memoryOf(b.job, has); held > 0 && wanted > held {
			report(true, unit.Memory(wanted)+" of memory", unit.Memory(held), "--mem")
		}
	}
}

// mayGetWholeNodes reports whether a script looks like one for a site that gives whole nodes:
// it counts nodes, and leaves to srun either the tasks or how to share a large node among them.
func (b *body) mayGetWholeNodes(step *call, has size) bool {
	const largestSmallTask = 4
	leavesTasks := b.job.Tasks == 0 && (b.job.CPUsPerTask == 0 || step.CPUsPerTask <= b.job.CPUsPerTask)
	leavesCPUs := b.job.CPUsPerTask == 0 && step.Tasks <= has.tasks && (step.CPUsPerTask > largestSmallTask || b.job.Given("constraint"))
	return b.job.Given("nodes") && (leavesTasks || leavesCPUs)
}

// checkRankCount finds an mpirun that starts more processes than the job has CPUs.
func (b *body) checkRankCount(c *shell.Command) {
	if b.job == nil || b.job.Tasks == 0 || len(c.Args()) < 2 || !slices.Contains([]string{"-n", "-np"}, c.Args()[0].Text) {
		return
	}
	ranks, _ := strconv.Atoi(c.Args()[1].Text)
	if cpus := b.jobSize().cpus; cpus > 0 && ranks > cpus && !c.Has("--oversubscribe -oversubscribe") && (!c.Branch || !b.variesWithCommandLine()) {
		b.warnOnce(c.Line, ruleStepSize, fmt.Sprintf("%s starts %d processes, and the job has %s", c.Name(), ranks, unit.Counted(cpus, "CPU")),
			"write $SLURM_NTASKS for the number, or ask for more with #SBATCH --ntasks")
	}
}

// memoryOf is the memory that options ask for in all, or 0 where that is not known.
func memoryOf(o *option.Options, s size) job.Megabytes {
	switch o.MemoryPer {
	case job.PerNode:
		return o.Memory * job.Megabytes(s.nodes)
	case job.PerCPU:
		return o.Memory * job.Megabytes(s.cpus)
	}
	return 0
}

// checkCopies finds a step that has CPUs for each task and no number of tasks, and so fills the job with copies.
func (b *body) checkCopies(c *shell.Command, step *call) {
	const counts = "ntasks ntasks-per-node tasks-per-node ntasks-per-gpu ntasks-per-socket ntasks-per-core multi-prog"
	each := step.CPUsPerTask
	if each == 0 || step.Tasks > 0 || step.given(counts+" mpi") || slices.ContainsFunc(strings.Fields(counts), b.job.Given) ||
		slices.Contains(step.unknown, "cpus-per-task") || b.Sets["SLURM_NTASKS"] {
		return
	}
	// A larger task may be meant to fill its node.
	const largestPartOfANode = 16
	held := max(b.job.CPUsPerTask, b.job.MinCPUsPerNode)
	var copies string
	switch {
	case b.job.Sharing == job.Exclusive && each <= largestPartOfANode:
		copies = "as many copies as the nodes' CPUs hold"
	case held >= 2*each:
		copies = fmt.Sprintf("%d copies on each node", held/each)
	default:
		return
	}
	b.add(c.Line, Warning, ruleCopies, "with --cpus-per-task and no number of tasks, srun starts "+copies, "give --ntasks=1, or the number that you mean")
}
