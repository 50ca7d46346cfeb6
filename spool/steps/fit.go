package steps

import (
	"errors"
	"math"
	"slices"

	"sloop/compat/job"
)

// fit finds a step its nodes and lays it out, changing nothing in the pool.
func (p *Pool) fit(want *demand) (*Lease, error) {
	room := make([]int, len(p.nodes))
	var shortage error = job.ErrNodeConfiguration
	for index := range p.nodes {
		if !want.allowed[index] {
			continue
		}
		var err error
		if room[index], err = p.roomOn(index, want); err != nil {
			shortage = err
		}
	}
	picked := p.pick(want, room)
	if len(picked) < want.MinNodes {
		return nil, shortage
	}
	ranks, err := want.deal(p.taskCount(want, picked), picked, room)
	if errors.Is(err, ErrTooManyCPUs) && want.NodeList+want.Exclude != "" && !p.uniform() {
		err = job.ErrNodeConfiguration
	}
	if err != nil {
		return nil, err
	}
	return p.lease(want, picked, ranks)
}

// roomOn is how many of a step's tasks a node can take, or else why it can take none.
func (p *Pool) roomOn(index int, want *demand) (int, error) {
	node := &p.nodes[index]
	cpus := len(node.freeCPUs(want.shared))
	if !want.Exact && cpus < len(node.CPUs) {
		return 0, job.ErrNodesBusy
	}
	if want.Overcommit && cpus > 0 {
		cpus = max(cpus, want.cpusPerTask())
	}
	if cpus < want.cpusPerTask() {
		return 0, ErrTooManyCPUs
	}
	// A share with no memory has no cap, and so none to run out of.
	if free := node.freeMemory(want.shared); node.Memory > 0 && want.Memory > 0 {
		if want.MemoryPer == job.PerCPU {
			cpus = min(cpus, int(free/want.Memory))
		}
		if free < want.Memory || cpus < want.cpusPerTask() {
			return 0, ErrMemory
		}
	}
	tasks := min(cpus/want.cpusPerTask(), p.tasksWithGRES(index, want))
	if tasks == 0 {
		return 0, ErrGRES
	}
	if want.TasksPerNode > 0 {
		tasks = min(tasks, want.TasksPerNode)
	}
	return tasks, nil
}

// pick returns the step's nodes in the job's order: those that it requires, and
// then others until there are enough. It is short where too few have room.
func (p *Pool) pick(want *demand, room []int) []int {
	picked := slices.Clone(want.required)
	total := 0
	for _, index := range picked {
		if room[index] == 0 {
			return nil
		}
		total += room[index]
	}
	for _, index := range p.candidates(want, room) {
		enough := want.few && len(picked) >= want.MinNodes && (want.Overcommit || total >= want.Tasks) &&
			p.lackedJobGRES(want, picked...) == 0
		if enough || len(picked) == want.MaxNodes {
			break
		}
		picked, total = append(picked, index), total+room[index]
		want.next = (index + 1) % len(p.nodes)
	}
	slices.Sort(picked)
	return picked
}

// candidates orders the nodes that a step may add: in turn, idle ones first, but
// behind the rest any too small for an even part of the tasks.
func (p *Pool) candidates(want *demand, room []int) []int {
	first := p.next
	if want.Relative != nil {
		first = 0
	}
	var order []int
	for i := range p.nodes {
		index := (first + i) % len(p.nodes)
		if _, required := slices.BinarySearch(want.required, index); room[index] > 0 && !required {
			order = append(order, index)
		}
	}
	evenPart := (want.Tasks + want.MaxNodes - 1) / want.MaxNodes
	drawback := func(index int) int {
		lacked := int(min(p.lackedJobGRES(want, index), maxPretendGPUs))
		if !want.Overcommit {
			lacked += max(0, evenPart-room[index])
		}
		return 2*lacked + min(p.nodes[index].steps, 1)
	}
	if want.Relative == nil && (want.few || want.MaxNodes < len(order)+len(want.required)) {
		slices.SortStableFunc(order, func(a, b int) int { return drawback(a) - drawback(b) })
	}
	return order
}

// uniform reports whether the job has as many CPUs on every node. Slurm words a
// refusal by that.
func (p *Pool) uniform() bool {
	return !slices.ContainsFunc(p.nodes, func(n node) bool { return len(n.CPUs) != len(p.nodes[0].CPUs) })
}

// taskCount is what was asked for, or else one task a node; but given only the
// size of a task, it is as many as fill the nodes.
func (p *Pool) taskCount(want *demand, picked []int) (tasks int) {
	switch {
	case want.Tasks > 0:
		return want.Tasks
	case !want.fillsNodes():
		return len(picked) * max(1, want.TasksPerNode)
	}
	for _, index := range picked {
		tasks += max(1, len(p.nodes[index].CPUs)/want.CPUsPerTask)
	}
	return tasks
}

// deal returns for each rank the index in picked of its node.
func (d *demand) deal(tasks int, picked, room []int) ([]int, error) {
	rooms, total := make([]int, len(picked)), 0
	for i, index := range picked {
		rooms[i] = room[index]
		total += room[index]
	}
	switch {
	case tasks > job.MaxStepTasks:
		return nil, tooManyTasks(tasks)
	case tasks > total && !d.Overcommit:
		return nil, ErrTooManyCPUs
	case d.ranks == nil:
		return d.Distribution.Ranks(d.Distribution.Counts(tasks, rooms)), nil
	}
	ranks := make([]int, len(d.ranks))
	for rank, index := range d.ranks {
		ranks[rank], _ = slices.BinarySearch(picked, index)
		if rooms[ranks[rank]]--; rooms[ranks[rank]] < 0 && !d.Overcommit {
			return nil, ErrTooManyCPUs
		}
	}
	return ranks, nil
}

// lease takes the CPUs, memory and GRES for tasks that have their nodes.
func (p *Pool) lease(want *demand, picked, ranks []int) (*Lease, error) {
	lease := &Lease{Nodes: picked, Shares: make([]job.Share, len(picked)), holds: make([]hold, len(picked))}
	for _, at := range ranks {
		lease.Shares[at].Tasks++
	}
	for at, index := range picked {
		lease.Shares[at].Node, lease.holds[at].node = p.nodes[index].Node, index
	}
	if err := p.takeGRES(want, lease); err != nil {
		return nil, err
	}
	for at := range picked {
		if err := p.takeCPUsAndMemory(want, &lease.Shares[at], &lease.holds[at]); err != nil {
			return nil, err
		}
	}
	p.bind(want, lease, ranks)
	lease.Distribution = want.distributionName(len(ranks), len(picked))
	if want.Overlap || want.Launcher {
		lease.holds = nil
	}
	return lease, nil
}

func (p *Pool) takeCPUsAndMemory(want *demand, share *job.Share, held *hold) error {
	node := &p.nodes[held.node]
	gpus := len(node.gpusIn(held.takes))
	held.cpus = node.freeCPUs(want.shared)
	count := math.MaxInt
	if want.Exact {
		count = max(share.Tasks*want.cpusPerTask(), gpus*want.CPUsPerGPU)
	}
	if want.Exact && gpus*want.CPUsPerGPU > len(held.cpus) && !want.Overcommit {
		return ErrTooManyCPUs
	}
	held.cpus = held.cpus[:min(count, len(held.cpus))]
	for _, cpu := range held.cpus {
		share.CPUs = append(share.CPUs, node.CPUs[cpu])
	}
	switch want.MemoryPer {
	case job.PerCPU:
		held.memory = want.Memory * job.Megabytes(len(held.cpus))
	case job.PerGPU:
		held.memory = want.Memory * job.Megabytes(gpus)
	default:
		held.memory = want.Memory
	}
	// Memory per CPU was checked for the tasks, and Slurm lets the idle CPUs have theirs.
	if want.MemoryPer != job.PerCPU && node.Memory > 0 && held.memory > node.freeMemory(want.shared) {
		return ErrMemory
	}
	if share.Memory = held.memory; held.memory == 0 {
		share.Memory = node.Memory
	}
	if want.Overcommit && want.Exact {
		if held.cpus = nil; want.MemoryPer == job.PerCPU {
			held.memory = 0
		}
	}
	return nil
}

func (d *demand) distributionName(tasks, nodes int) string {
	method := job.Block
	if d.Distribution != nil && d.Distribution.Nodes != "" {
		method = d.Distribution.Nodes
	} else if tasks <= nodes && !d.fillsNodes() {
		method = job.Cyclic
	}
	return string(method[0]-'a'+'A') + string(method[1:])
}
