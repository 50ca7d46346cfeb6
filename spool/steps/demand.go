package steps

import (
	"cmp"
	"fmt"
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// demand is a step's shape, with what it leaves open taken from its job.
type demand struct {
	job.StepShape
	// cpus is how many its nodes must have free in all, and allCPUs says that those are all of the job's.
	cpus    int
	allCPUs bool
	needs   []need
	// shared ignores what other steps hold.
	shared bool
	// excluded and named are the job's nodes in Exclude and in NodeList, and
	// namesStranger says that the latter has others too.
	excluded, named []int
	namesStranger   bool
	// ranks holds the node of each task of an arbitrary distribution.
	ranks []int
}

func (p *Pool) demandOf(shape *job.StepShape) (*demand, error) {
	if err := check(shape); err != nil {
		return nil, err
	}
	want := &demand{StepShape: *shape, shared: shape.Overlap || shape.Launcher}
	want.Distribution = cmp.Or(want.Distribution, &job.Distribution{})
	want.MinNodes = max(1, want.MinNodes)
	if want.Topology == nil || want.Topology.ThreadsPerCore == 0 {
		want.Topology = p.job.Topology
	}
	if want.InheritsGRES {
		want.GRES = p.job.GRES
	}
	if want.Launcher {
		want.Exact, want.Overcommit, want.Memory = false, true, 0
	}
	want.settleGRES()
	if want.InheritsGRES {
		want.takeAllPerSocket()
	}
	want.MaxNodes = min(cmp.Or(want.MaxNodes, want.MinNodes), cmp.Or(want.Tasks, len(p.nodes)))
	if !want.Overcommit && shape.Tasks > 0 {
		want.cpus = shape.CPUCount() * want.Tasks / shape.Tasks
	}
	all := 0
	for i := range p.nodes {
		all += p.nodes[i].UsableCPUs(&want.Resources)
	}
	want.allCPUs = want.cpus == all
	if err := p.findNamed(want); err != nil {
		return nil, err
	}
	switch {
	case want.Tasks > job.MaxStepTasks:
		return nil, tooManyTasks(want.Tasks)
	case want.MemoryPer == job.PerNode && p.job.MemoryPer == job.PerNode && p.job.Memory > 0 && want.Memory > p.job.Memory && want.limitsMemory(&p.nodes[0]):
		return nil, job.ErrTaskMemory
	case want.MinNodes > len(p.nodes):
		return nil, job.ErrNodeConfiguration
	case want.MinNodes > want.MaxNodes:
		return nil, job.ErrTaskCount
	}
	return want, nil
}

// settleGRES works out the needs. Tasks for each GPU raise the tasks to match the
// GPUs, or else ask for the GPUs that match the tasks. CPUs or memory for each
// GPU, with none asked for, take all that the job has.
func (d *demand) settleGRES() {
	d.needs = needsOf(d.GRES)
	anyGPU := resource{name: job.GPU}
	switch gpus := d.GPUCount(); {
	case gpus > 0:
		d.Tasks = max(d.Tasks, gpus*d.TasksPerGPU)
	case d.TasksPerGPU > 0:
		d.needs = append(d.needs, need{resource: anyGPU, total: int64(max(1, d.Tasks/d.TasksPerGPU))})
	case d.CPUsPerGPU > 0 || d.MemoryPer == job.PerGPU:
		d.needs = append(d.needs, need{resource: anyGPU})
	}
}

// takeAllPerSocket gives a step all that its job has of what that counts for each socket, which no step does.
func (d *demand) takeAllPerSocket() {
	for i, n := range d.needs {
		if slices.ContainsFunc(d.GRES, func(g job.GRESRequest) bool { return g.Name == n.name && g.Per == job.PerSocket }) {
			d.needs[i].perNode = 0
		}
	}
}

// check refuses the numbers that no srun sends, and a step past the limit.
func check(shape *job.StepShape) error {
	const most = 1 << 30
	if shape.Tasks > job.MaxStepTasks {
		return tooManyTasks(shape.Tasks)
	}
	counts := []int{shape.Tasks, shape.CPUsPerTask, shape.TasksPerGPU, shape.CPUsPerGPU, shape.MinNodes, shape.MaxNodes}
	if shape.Distribution != nil {
		counts = append(counts, shape.Distribution.PlaneSize)
	}
	switch {
	case slices.Min(counts) < 0 || slices.Max(counts) > most:
		return job.ErrTaskCount
	case shape.Memory < 0 || shape.Memory > most:
		return job.ErrTaskMemory
	case slices.ContainsFunc(shape.GRES, func(asked job.GRESRequest) bool { return asked.Count < 0 || asked.Count > 1<<48 }):
		return job.ErrInvalidGRES
	}
	return nil
}

func tooManyTasks(tasks int) error {
	return job.Refuse(job.ErrTaskCount, fmt.Sprintf("a step may have at most %d tasks, not %d", job.MaxStepTasks, tasks))
}

// findNamed reads the node lists.
func (p *Pool) findNamed(want *demand) error {
	excluded, _, excludeErr := p.indicesOf(want.Exclude)
	listed, all, listErr := p.indicesOf(want.NodeList)
	if excludeErr != nil || listErr != nil {
		return job.ErrNodeConfiguration
	}
	want.excluded, want.named, want.namesStranger = asSet(excluded), asSet(listed), !all
	if want.Distribution.Nodes != job.Arbitrary || len(listed) == 0 {
		return nil
	}
	if want.Tasks > len(listed) || len(listed) > job.MaxStepTasks {
		return job.ErrTaskCount
	}
	want.ranks = listed[:cmp.Or(want.Tasks, len(listed))]
	want.named = asSet(want.ranks)
	want.MinNodes, want.MaxNodes = len(want.named), len(want.named)
	return nil
}

// indicesOf finds the nodes of a host list among the job's, and reports whether
// all were there.
func (p *Pool) indicesOf(list string) (indices []int, all bool, err error) {
	names, err := hostlist.Expand(list)
	if len(names) == 0 {
		return nil, true, err
	}
	byName := make(map[string]int, len(p.nodes))
	for index, node := range p.nodes {
		if !node.lost {
			byName[node.Node] = index
		}
	}
	for _, name := range names {
		if index, ok := byName[name]; ok {
			indices = append(indices, index)
		}
	}
	return indices, len(indices) == len(names), nil
}

func (d *demand) cpusPerTask() int { return max(1, d.CPUsPerTask) }

// inCores is how many CPUs of n it takes to give the step's tasks so many.
func (d *demand) inCores(n *node, cpus int) int {
	threads, used := n.Core(&d.Resources)
	if n.ByCPU && used == threads {
		return cpus
	}
	return (cpus + used - 1) / used * threads
}
