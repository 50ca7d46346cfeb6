package steps

import (
	"fmt"
	"slices"

	"sloop/compat/hostlist"
	"sloop/compat/job"
)

// demand is a step's shape, with what it leaves open taken from its job.
type demand struct {
	job.StepShape
	// shared ignores what other steps hold.
	shared bool
	// few takes only as many nodes as the tasks need, and not all that it may.
	few bool
	// allowed marks the job's nodes that the step may use, and required lists
	// those that it must.
	allowed  []bool
	required []int
	// ranks holds the node of each task of an arbitrary distribution.
	ranks []int
	// next becomes the pool's, if the step starts.
	next int
}

func (p *Pool) demandOf(shape *job.StepShape) (*demand, error) {
	want := &demand{StepShape: *shape, shared: shape.Overlap || shape.Launcher, next: p.next}
	if err := want.check(); err != nil {
		return nil, err
	}
	if want.MemoryPer == 0 {
		want.Memory, want.MemoryPer = p.job.Memory, p.job.MemoryPer
	}
	if want.NoGRES {
		want.GRES = nil
	} else if len(want.GRES) == 0 {
		want.GRES = p.job.GRES
	}
	want.GRES = prevailing(want.GRES)
	if want.Overcommit && want.CPUsPerTask > 0 {
		want.Exact = false
	}
	if want.Launcher {
		want.Exact, want.Overcommit, want.Memory, want.MemoryPer = false, true, 0, job.PerNode
	}
	want.MinNodes = max(1, want.MinNodes)
	want.few = want.MaxNodes == 0 || want.Distribution != nil && want.Distribution.Pack == job.Yes
	if want.MaxNodes == 0 || want.MaxNodes > len(p.nodes) {
		want.MaxNodes = len(p.nodes)
	}
	if err := p.chooseAllowed(want); err != nil {
		return nil, err
	}
	if want.TasksPerGPU > 0 {
		want.Tasks = max(want.Tasks, want.TasksPerGPU*want.leastGPUs())
	}
	if want.Tasks > 0 {
		want.MaxNodes = min(want.MaxNodes, want.Tasks)
	}
	switch {
	case want.MinNodes > len(p.nodes):
		return nil, job.ErrNodeConfiguration
	case want.MinNodes > want.MaxNodes:
		return nil, ErrTaskCount
	}
	return want, nil
}

// check refuses the numbers that no srun sends, and a step past the limit.
func (d *demand) check() error {
	const most = 1 << 30
	if tasks := max(d.Tasks, d.TasksPerNode); tasks > job.MaxStepTasks {
		return tooManyTasks(tasks)
	}
	counts := []int{d.Tasks, d.CPUsPerTask, d.TasksPerNode, d.TasksPerGPU, d.CPUsPerGPU, d.MinNodes, d.MaxNodes}
	if d.Distribution != nil {
		counts = append(counts, d.Distribution.PlaneSize)
	}
	if slices.Min(counts) < 0 || slices.Max(counts) > most {
		return ErrTaskCount
	}
	if d.Memory < 0 || d.Memory > most {
		return ErrMemory
	}
	for _, asked := range d.GRES {
		if asked.Count < 0 || asked.Count > 1<<48 {
			return ErrGRES
		}
	}
	return nil
}

func tooManyTasks(tasks int) error {
	return job.Refuse(ErrTaskCount, fmt.Sprintf("a step may have at most %d tasks, not %d", job.MaxStepTasks, tasks))
}

// chooseAllowed applies --exclude, --relative and --nodelist.
func (p *Pool) chooseAllowed(want *demand) error {
	want.allowed = slices.Repeat([]bool{true}, len(p.nodes))
	if want.Relative != nil {
		clear(want.allowed[:min(max(*want.Relative, 0), len(p.nodes))])
	}
	excluded, _, err := p.indicesOf(want.Exclude)
	if err != nil {
		return err
	}
	for _, index := range excluded {
		want.allowed[index] = false
	}
	listed, all, err := p.indicesOf(want.NodeList)
	switch {
	case err != nil || !all:
		return job.ErrNodeConfiguration
	case len(listed) == 0:
		return nil
	case want.Distribution != nil && want.Distribution.Nodes == job.Arbitrary:
		if want.Tasks > len(listed) {
			return ErrTaskCount
		}
		if want.Tasks > 0 {
			listed = listed[:want.Tasks]
		}
		want.ranks, want.Tasks = listed, len(listed)
	}
	named := asSet(listed)
	if want.ranks != nil {
		want.MinNodes, want.MaxNodes = len(named), len(named)
	}
	if len(named) <= want.MaxNodes && (want.Tasks == 0 || len(named) <= want.Tasks) {
		want.required, want.MinNodes = named, max(want.MinNodes, len(named))
		return nil
	}
	// More are named than can be used: the step has its pick of them.
	for index := range want.allowed {
		_, isNamed := slices.BinarySearch(named, index)
		want.allowed[index] = want.allowed[index] && isNamed
	}
	return nil
}

// indicesOf finds the nodes of a host list among the job's, and reports whether
// all were there.
func (p *Pool) indicesOf(list string) (indices []int, all bool, err error) {
	if list == "" {
		return nil, true, nil
	}
	names, err := hostlist.Expand(list)
	if err != nil {
		return nil, false, job.ErrNodeConfiguration
	}
	byName := make(map[string]int, len(p.nodes))
	for index, node := range p.nodes {
		byName[node.Node] = index
	}
	for _, name := range names {
		if index, ok := byName[name]; ok {
			indices = append(indices, index)
		}
	}
	return indices, len(indices) == len(names), nil
}

// fillsNodes reports whether only the size of a task is given, and not their number.
func (d *demand) fillsNodes() bool {
	return d.Tasks == 0 && d.TasksPerNode == 0 && d.CPUsPerTask > 0 && !d.Launcher
}

func (d *demand) cpusPerTask() int { return max(1, d.CPUsPerTask) }
