package place

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/job"
)

// divide settles what the job takes of each chosen node, or returns nil if that
// cannot be done.
func (d *Demand) divide(chosen []offer) []job.Share {
	slots := make([]int, len(chosen))
	for i, o := range chosen {
		slots[i] = d.taskSlots(o)
	}
	tasks := d.tasksToSeat(slots)
	shares := make([]job.Share, len(chosen))
	for n := range d.Needs {
		if !d.grantNeed(n, chosen, tasks, shares) {
			return nil
		}
	}
	for i, o := range chosen {
		if !d.fill(&shares[i], o, tasks[i]) {
			return nil
		}
	}
	d.CountTasks(shares)
	return shares
}

// taskSlots is how many tasks o has room for.
func (d *Demand) taskSlots(o offer) int {
	slots := max(1, o.cpus/d.TaskCPUs)
	for i, n := range d.Needs {
		if n.PerTask > 0 {
			slots = min(slots, count(o.supplies[i]/n.PerTask))
		}
	}
	return slots
}

// tasksToSeat is how many tasks each node is given CPUs for.
func (d *Demand) tasksToSeat(slots []int) []int {
	total := cmp.Or(d.Tasks, len(slots))
	if d.TasksPerNode > 0 {
		total = d.TasksPerNode * len(slots)
	} else if d.Tasks == 0 && d.MinCPUsPerNode > 0 {
		total *= max(1, d.MinCPUsPerNode/d.TaskCPUs)
	}
	if d.Tasks == 0 {
		total = max(total, d.Resources.CPUs/d.TaskCPUs)
	}
	return (*job.Distribution)(nil).Counts(total, slots)
}

// grantNeed adds the need of that index to the shares.
func (d *Demand) grantNeed(index int, chosen []offer, tasks []int, shares []job.Share) bool {
	n := d.Needs[index]
	spare := n.PerJob - int64(len(chosen))
	for i, o := range chosen {
		amount := max(n.PerNode, times(n.PerTask, tasks[i]))
		if amount == 0 {
			extra := max(0, min(spare, o.supplies[index]-1))
			amount, spare = 1+extra, spare-extra
			if each := d.tasksPerGPU(n); each > 0 {
				tasks[i] = count(amount) * each
			}
		}
		if amount > o.supplies[index] {
			return false
		}
		shares[i].GRES = append(shares[i].GRES, o.grant(n, amount)...)
	}
	return true
}

// fill gives s its CPUs, in whole cores, and its memory.
func (d *Demand) fill(s *job.Share, o offer, tasks int) bool {
	_, threads := shape(o.Node)
	used := d.threadsUsed(o.Node)
	cpus := max(min(o.cpus, tasks*d.TaskCPUs), s.GPUs()*d.CPUsPerGPU)
	if d.CPUsPerGPU > 0 || d.Greedy {
		cpus = max(cpus, o.cpus)
	} else if d.overcommits() {
		cpus = d.TaskCPUs
	}
	cores := CeilDiv(cpus, used)
	if d.Whole {
		cores, s.GRES = o.Node.CPUs/threads, o.everything()
	}
	s.Node, s.CPUs = o.Node.Name, d.pickCores(&o.Room, cores)
	found := len(s.CPUs) == cores*threads
	if threads > 1 {
		s.Threads, s.ByCPU = threads, d.ByCPU
	}
	if found && d.ByCPU && !d.Whole {
		s.CPUs, s.Thinned = slices.DeleteFunc(s.CPUs, func(cpu int) bool { return cpu%threads >= used })[:cpus], used < threads
	}
	if !d.IgnoresMemory {
		s.Memory = d.MemoryFor(s.UsableCPUs(d.Resources), s.GPUs(), o.Node.Memory)
	}
	// Until CountTasks, Tasks is the most that the share can run.
	s.Tasks = max(1, s.UsableCPUs(d.Resources)/d.TaskCPUs)
	for _, n := range d.Needs {
		if n.PerTask > 0 {
			s.Tasks = min(s.Tasks, tasks)
		}
	}
	return found && (s.Memory == 0 || s.Memory <= o.Memory)
}

// pickCores returns the CPUs of that many free cores, or of as many as there are. The
// sockets give the cores of one task in turn, unless the tasks are to fill each socket.
func (d *Demand) pickCores(room *Room, cores int) []int {
	sockets, threads := shape(room.Node)
	if sockets == 1 || d.fillsSockets() || threads > 1 && d.NodeCPUs > 1 {
		return room.LowestCPUs(cores * threads)
	}
	free, perSocket := make([][]int, sockets), CeilDiv(room.Node.CPUs, sockets)
	for _, cpu := range room.LowestCPUs(room.Node.CPUs) {
		free[cpu/perSocket] = append(free[cpu/perSocket], cpu)
	}
	var cpus []int
	want := min(cores*threads, room.CPUs())
	for socket, due := 0, 0; len(cpus) < want; socket = (socket + 1) % sockets {
		// A task that its socket cannot hold spills into the next.
		due = cmp.Or(due, d.TaskCPUs*threads)
		n := min(due, len(free[socket]), want-len(cpus))
		cpus, free[socket], due = append(cpus, free[socket][:n]...), free[socket][n:], due-n
	}
	slices.Sort(cpus)
	return cpus
}

func (d *Demand) fillsSockets() bool {
	m := d.Distribution
	return m != nil && (m.Nodes == job.Plane || strings.Contains(m.Text, ":block"))
}

// CountTasks takes shares whose Tasks is the most that each can run, and deals the
// job's tasks over them.
func (d *Demand) CountTasks(shares []job.Share) {
	slots := make([]int, len(shares))
	for i, s := range shares {
		slots[i] = min(s.Tasks, cmp.Or(d.TasksPerNode, unbounded))
	}
	switch {
	case d.Tasks > 0:
		slots = d.Distribution.Counts(d.Tasks, slots)
	case d.TasksPerNode > 0:
		slots = slices.Repeat([]int{d.TasksPerNode}, len(shares))
	}
	for i := range shares {
		shares[i].Tasks = slots[i]
	}
}
