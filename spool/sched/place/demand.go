// Package place owns the choice of nodes, CPUs and devices for one job, as Slurm's
// cons_tres makes it with cores and memory as consumable resources. It knows
// nothing of time, of other jobs or of the real host.
package place

import (
	"cmp"
	"math"
	"slices"

	"sloop/compat/job"
)

// Demand is a request with everything that follows from it worked out.
type Demand struct {
	*job.Resources

	// Tasks is 0 if the job leaves their number to its allocation.
	Tasks int
	// MinNodes and MaxNodes bound the number of nodes, and WantNodes is how many
	// the job takes if it can.
	MinNodes, WantNodes, MaxNodes int
	// CPUs is the least over all nodes, and NodeCPUs the least on each.
	CPUs, NodeCPUs int
	// TaskCPUs is at least 1.
	TaskCPUs int
	// Whole takes all CPUs and generic resources of each node.
	Whole bool
	// Linear chooses as select/linear does, which knows nothing of sockets.
	Linear bool
	// Greedy takes all the CPUs that each node has free.
	Greedy bool
	// LeastLoaded takes the nodes with the largest part of their CPUs free.
	LeastLoaded bool
	// IgnoresMemory takes none of a node's, and asks only that the node is not too small.
	IgnoresMemory bool
	// Padded is set where the cluster has added CPUs to those that the tasks come to.
	Padded bool
	// RunsLoneTask is set for a version of Slurm that takes a job of one task whatever it asks for on each node.
	RunsLoneTask bool
	// ByCPU counts only the CPUs that the job needs, although it keeps others off their cores.
	ByCPU bool
	// Needs are the generic resources.
	Needs []Need
}

// Need gathers the requests for one name and type of generic resource.
type Need struct {
	Name, Type               string
	PerJob, PerNode, PerTask int64
	// ofOwnGPUs marks GPU memory that is asked for along with whole GPUs. It is what
	// each of those must have, and not a part of another.
	ofOwnGPUs bool
}

// unbounded is a count that no cluster reaches, and that can be multiplied safely.
const unbounded = math.MaxInt32

// NewDemand works out r, which names the given number of distinct nodes.
func NewDemand(r *job.Resources, namedNodes int) Demand {
	if NamesPool(r, namedNodes) {
		namedNodes = 0
	}
	d := Demand{
		Resources: r,
		Tasks:     r.Tasks,
		MinNodes:  max(1, r.MinNodes, namedNodes),
		MaxNodes:  cmp.Or(r.MaxNodes, unbounded),
		TaskCPUs:  max(1, r.CPUsPerTask),
		Whole:     r.Sharing == job.Exclusive,
		Needs:     gather(r),
	}
	d.inferFromGRES()
	for i, n := range d.Needs {
		d.Needs[i].ofOwnGPUs = n.Name == job.GPUMemory && d.GPUs() > 0
	}
	d.countNodes()
	d.countCPUs()
	return d
}

// NamesPool reports whether r names more nodes than it may have, and so only says
// which to choose from.
func NamesPool(r *job.Resources, namedNodes int) bool {
	return r.MaxNodes > 0 && namedNodes > r.MaxNodes
}

func gather(r *job.Resources) []Need {
	var needs []Need
	for _, g := range r.GRES {
		if g.Count == 0 {
			continue
		}
		i := 0
		for i < len(needs) && (needs[i].Name != g.Name || needs[i].Type != g.Type) {
			i++
		}
		if i == len(needs) {
			needs = append(needs, Need{Name: g.Name, Type: g.Type})
		}
		switch g.Per {
		case job.PerJob:
			needs[i].PerJob = g.Count
		case job.PerTask:
			needs[i].PerTask = g.Count
		case job.PerSocket:
			needs[i].PerNode = g.Count * int64(max(1, topology(r).SocketsPerNode))
		default:
			needs[i].PerNode = g.Count
		}
	}
	return needs
}

func topology(r *job.Resources) job.Topology {
	if r.Topology == nil {
		return job.Topology{}
	}
	return *r.Topology
}

// inferFromGRES derives the counts of nodes, tasks and GPUs that others imply.
func (d *Demand) inferFromGRES() {
	for _, n := range d.Needs {
		if n.PerJob > 0 && n.PerNode > 0 {
			d.MinNodes = max(d.MinNodes, count(n.PerJob/n.PerNode))
			d.MaxNodes = d.MinNodes
		}
		if n.PerJob > 0 && n.PerTask > 0 && d.Tasks == 0 {
			d.Tasks = count(n.PerJob / n.PerTask)
		}
		if n.Name == job.GPU {
			d.TaskCPUs = max(d.TaskCPUs, count(times(n.PerTask, d.CPUsPerGPU)))
		}
	}
	if d.TasksPerGPU == 0 {
		return
	}
	if gpus := d.GPUs(); gpus > 0 {
		d.Tasks = product(gpus, d.TasksPerGPU)
	} else if d.Tasks >= d.TasksPerGPU { // As in Slurm, fewer tasks get no GPU.
		d.Needs = append(d.Needs, Need{Name: job.GPU, PerJob: int64(CeilDiv(d.Tasks, d.TasksPerGPU))})
	}
}

func (d *Demand) countNodes() {
	if d.TasksPerNode > 0 && d.Tasks > 0 && d.Resources.MinNodes == 0 {
		d.MinNodes = max(d.MinNodes, CeilDiv(d.Tasks, d.TasksPerNode))
		if !d.SpreadJob {
			d.MaxNodes = d.MinNodes
		}
	}
	if d.Tasks > 0 {
		d.MaxNodes = min(d.MaxNodes, d.Tasks)
	}
	d.MaxNodes = max(d.MaxNodes, d.MinNodes)
	d.WantNodes = d.MinNodes
	if d.SpreadJob && d.MaxNodes < unbounded {
		d.WantNodes = d.MaxNodes
	} else if !d.UseMinNodes {
		d.Widen(d.Resources.MaxNodes)
	}
}

// Widen has the job take up to that many nodes if it can, unless it counts its devices
// over all of them.
func (d *Demand) Widen(nodes int) {
	if !d.hasJobNeed() {
		d.WantNodes = max(d.WantNodes, min(d.MaxNodes, nodes))
	}
}

// BindToGRES applies --gres-flags=enforce-binding. Where the job leaves the number of
// its tasks open, Slurm then gives it every CPU that is near its devices.
func (d *Demand) BindToGRES() {
	d.Greedy = len(d.Needs) > 0 && d.Tasks == 0 && d.TasksPerNode == 0 && d.CPUsPerGPU == 0 &&
		!slices.ContainsFunc(d.Needs, func(n Need) bool { return n.PerTask > 0 })
}

// Narrow allows the job no more than that many nodes, unless it needs more.
func (d *Demand) Narrow(nodes int) {
	if nodes >= d.MinNodes {
		d.MaxNodes, d.WantNodes = min(d.MaxNodes, nodes), min(d.WantNodes, nodes)
	}
}

func (d *Demand) hasJobNeed() bool {
	for _, n := range d.Needs {
		if n.PerJob > 0 || n.PerTask > 0 {
			return true
		}
	}
	return false
}

// overcommits reports whether the tasks of a node share the CPUs of one. Slurm gives
// each task its own all the same if the job has devices, and names both counts.
func (d *Demand) overcommits() bool {
	return d.Overcommit && (len(d.Needs) == 0 || d.Tasks == 0 || d.CPUsPerTask <= 1)
}

func (d *Demand) countCPUs() {
	d.CPUs = product(d.LeastTasks(), d.TaskCPUs)
	d.NodeCPUs = max(d.TaskCPUs, d.MinCPUsPerNode)
	if d.overcommits() {
		d.CPUs = max(1, d.Resources.MinNodes)
	} else if d.Tasks != 1 {
		d.NodeCPUs = max(d.NodeCPUs, product(d.TasksPerNode, d.TaskCPUs))
	}
	if d.Tasks == 0 {
		d.CPUs = max(d.CPUs, d.Resources.CPUs-d.Resources.CPUs%d.TaskCPUs)
	}
	d.CPUs = max(d.CPUs, product(d.GPUs(), d.CPUsPerGPU))
}

// tasksPerGPU is how many tasks go with each GPU of n, or 0 if they are not tied.
// Slurm ties them unasked where the job has several GPUs, and they divide its tasks.
func (d *Demand) tasksPerGPU(n Need) int {
	switch {
	case n.Name != job.GPU:
		return 0
	case d.TasksPerGPU > 0:
		return d.TasksPerGPU
	case n.PerJob > 1 && n.PerNode+n.PerTask == 0 && d.TasksPerNode+d.CPUsPerGPU == 0 && int64(d.Tasks)%n.PerJob == 0:
		return count(int64(d.Tasks) / n.PerJob)
	}
	return 0
}

// LeastTasks is the number of tasks on the fewest nodes.
func (d *Demand) LeastTasks() int {
	return cmp.Or(d.Tasks, product(d.MinNodes, max(1, d.TasksPerNode)))
}

// Amount is how much of n the job needs on the fewest nodes.
func (d *Demand) Amount(n Need) int64 {
	return max(n.PerJob, times(n.PerNode, d.MinNodes), times(n.PerTask, d.LeastTasks()))
}

// GPUs is the number of whole GPUs on the fewest nodes.
func (d *Demand) GPUs() int {
	gpus := 0
	for _, n := range d.Needs {
		if n.Name == job.GPU {
			gpus += count(d.Amount(n))
		}
	}
	return gpus
}

// MemoryFor is the memory that goes with the given CPUs and GPUs on a node that has
// nodeMemory in all.
func (d *Demand) MemoryFor(cpus, gpus int, nodeMemory job.Megabytes) job.Megabytes {
	switch {
	case d.MemoryPer == 0:
		return 0
	case d.Memory == 0:
		return nodeMemory
	case d.MemoryPer == job.PerCPU:
		return times(d.Memory, cpus)
	case d.MemoryPer == job.PerGPU:
		return times(d.Memory, gpus)
	}
	return d.Memory
}

// Size is what Slurm reports as requested, where a node has nodeMemory.
func (d *Demand) Size(nodeMemory job.Megabytes) job.Size {
	size := job.Size{CPUs: d.shownCPUs(), Nodes: d.MinNodes, GPUs: d.GPUs(), Tasks: d.LeastTasks(), NodeCPUs: d.NodeCPUs}
	size.Memory = d.MemoryFor(size.CPUs, size.GPUs, nodeMemory)
	if d.MemoryPer == job.PerNode || d.Memory == 0 {
		size.Memory = times(size.Memory, size.Nodes)
	}
	return size
}

// shownCPUs is what Slurm reports in place of CPUs. It counts the CPUs of only one task
// where the numbers of tasks and of nodes are both open.
func (d *Demand) shownCPUs() int {
	ranged := d.Resources.MaxNodes > d.Resources.MinNodes
	byDevices := d.Resources.MinNodes == 0 && d.NodeList == "" && d.TasksPerNode == 0
	counted := d.Tasks > 0 || d.TasksPerNode > 0 && len(d.Needs) > 0
	if !counted && !d.Overcommit && (ranged || byDevices) {
		return max(d.TaskCPUs, product(d.Resources.MinNodes, d.TasksPerNode), d.Resources.CPUs, product(d.GPUs(), d.CPUsPerGPU))
	}
	return d.CPUs
}

// CeilDiv divides and rounds up.
func CeilDiv[T ~int | ~int64](a, b T) T { return (a + b - 1) / b }

func count(n int64) int { return int(min(n, unbounded)) }

// product multiplies two counts, up to unbounded.
func product(a, b int) int { return count(int64(a) * int64(b)) }

// times multiplies, and stops well short of overflow.
func times[T ~int64](amount T, n int) T {
	const ceiling = math.MaxInt64 >> 2
	if n > 0 && amount > ceiling/T(n) {
		return ceiling
	}
	return amount * T(n)
}
