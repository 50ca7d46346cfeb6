package place

import (
	"cmp"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Candidate is a node that a job may use.
type Candidate struct {
	Room
	// Position is the node's place among all the cluster's.
	Position int
	Required bool
	// Tasks is how many the node must run, where the job says so.
	Tasks int
}

// offer is the most that a candidate can give to one job.
type offer struct {
	*Candidate
	cpus int
	// supplies has an entry for each of the job's needs.
	supplies []int64
}

// Lack is a way in which a node is too small for a job even when idle, in Slurm's words.
type Lack string

// The lacks.
const (
	LacksNothing  Lack = ""
	lacksCPUs     Lack = "CPU count per node"
	lacksMemory   Lack = "Memory specification"
	lacksDisk     Lack = "Temporary disk specification"
	lacksTopology Lack = "Socket, core and/or thread specification"
)

// Lacks tells what rules out node, going by its configuration alone.
func (d *Demand) Lacks(node *cluster.Node) Lack {
	t := topology(d.Resources)
	sockets, threads := shape(node)
	switch {
	case node.CPUs < d.NodeCPUs:
		return lacksCPUs
	case d.MemoryPer != job.PerGPU && node.Memory < d.Memory:
		return lacksMemory
	case node.TmpDisk < d.TmpDisk:
		return lacksDisk
	case sockets < t.SocketsPerNode || node.CPUs/sockets/threads < t.CoresPerSocket || threads < t.ThreadsPerCore:
		return lacksTopology
	}
	return LacksNothing
}

func shape(node *cluster.Node) (sockets, threads int) {
	return max(1, node.Sockets), max(1, node.ThreadsPerCore)
}

// threadsUsed is how many CPUs of each core of node the job's tasks may use.
func (d *Demand) threadsUsed(node *cluster.Node) int {
	_, threads := shape(node)
	t := topology(d.Resources)
	if t.ThreadsPerCore > 0 {
		threads = min(threads, t.ThreadsPerCore)
	}
	if t.TasksPerCore > 0 {
		threads = min(threads, t.TasksPerCore*d.TaskCPUs)
	}
	return threads
}

// offerOf returns an offer of no CPUs if c is of no use.
func (d *Demand) offerOf(c *Candidate) offer {
	o := offer{Candidate: c}
	if d.Whole && c.Used || c.CPUs() == 0 || d.Lacks(c.Node) != LacksNothing {
		return o
	}
	sockets, threads := shape(c.Node)
	t := topology(d.Resources)
	if c.CPUs()/threads < t.CoresPerSocket*max(1, t.SocketsPerNode) ||
		!d.Linear && min(c.CPUs()/d.TaskCPUs, c.Node.CPUs/sockets) < t.TasksPerSocket {
		return o
	}
	cpus := d.cpusWithinMemory(c, d.usableCPUs(c))
	for _, n := range d.Needs {
		supply := d.usableSupply(c, n, cpus)
		if supply < max(1, n.PerNode, n.PerTask*int64(max(1, d.TasksPerNode))) {
			return o
		}
		if n.PerNode > 0 {
			supply = n.PerNode
		}
		o.supplies = append(o.supplies, supply)
	}
	// Slurm holds only a job without devices to more CPUs than its tasks on the node use.
	enough := cpus >= d.NodeCPUs || len(d.Needs) > 0 && d.TasksPerNode > 0 && c.CPUs() >= d.NodeCPUs
	tasks := d.TasksPerNode
	if (d.Linear || d.RunsLoneTask) && d.Tasks == 1 {
		tasks = 1
	}
	if enough && cpus/d.TaskCPUs >= max(tasks, c.Tasks) {
		o.cpus = cmp.Or(c.Tasks*d.TaskCPUs, cpus)
	}
	return o
}

// usableCPUs counts the free CPUs that the job's tasks could fill.
func (d *Demand) usableCPUs(c *Candidate) int {
	sockets, threads := shape(c.Node)
	cpus := c.CPUs() / threads * d.threadsUsed(c.Node)
	tasks := cpus / d.TaskCPUs
	if perSocket := topology(d.Resources).TasksPerSocket; perSocket > 0 && !d.Linear {
		tasks = min(tasks, perSocket*sockets)
	}
	// Slurm does not count the tasks of a job that has one node to itself and no devices.
	if d.TasksPerNode > 0 && (!d.Whole || d.Linear || d.MaxNodes > 1 || len(d.Needs) > 0) {
		tasks = min(tasks, d.TasksPerNode)
	}
	if d.CPUsPerGPU > 0 {
		return cpus
	}
	return tasks * d.TaskCPUs
}

// cpusWithinMemory lowers cpus to those whose memory is free.
func (d *Demand) cpusWithinMemory(c *Candidate, cpus int) int {
	switch {
	case d.IgnoresMemory:
		return cpus
	case d.MemoryPer != job.PerCPU || d.Memory == 0:
		if d.MemoryPer != 0 && d.MemoryFor(1, 1, c.Node.Memory) > c.Memory {
			return 0
		}
		return cpus
	case d.Whole && d.MemoryFor(c.Node.CPUs, 0, 0) > c.Memory:
		return 0
	}
	paid := count(int64(max(0, c.Memory/d.Memory)))
	paid -= paid % d.threadsUsed(c.Node)
	return min(cpus, paid-paid%d.TaskCPUs)
}

// usableSupply lowers a supply of GPUs to those whose CPUs and memory are free.
func (d *Demand) usableSupply(c *Candidate, n Need, cpus int) int64 {
	supply := c.supply(n)
	if n.Name != job.GPU {
		return supply
	}
	if d.CPUsPerGPU > 0 {
		supply = min(supply, int64(cpus/d.CPUsPerGPU))
	}
	if d.MemoryPer == job.PerGPU && d.Memory > 0 && !d.IgnoresMemory {
		supply = min(supply, int64(c.Memory/d.Memory))
	}
	if tasks := d.tasksPerGPU(n); tasks > 0 && !d.Overcommit {
		supply = min(supply, int64(cpus/d.TaskCPUs/tasks))
	}
	return supply
}

// CanUse reports whether the job could have a share of c.
func (d *Demand) CanUse(c *Candidate) bool { return d.offerOf(c).cpus > 0 }
