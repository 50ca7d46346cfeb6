// Package steps shares out a job's allocation among its steps, and lays out
// their tasks. It does no I/O and reads no clock.
package steps

import "sloop/compat/job"

// The refusals that only steps get.
const (
	ErrTooManyCPUs job.Code = "More processors requested than permitted"
	ErrMemory      job.Code = "Memory required by task is not available"
	ErrGRES        job.Code = "Invalid generic resource (gres) specification"
	ErrTaskCount   job.Code = "Task count specification invalid"
)

// Pool is one job's allocation, and what its running steps hold of it.
type Pool struct {
	job   *job.Job
	nodes []node
	// anyType is set in the open cluster, where a GPU's type is only a name.
	anyType bool
	// next is where the search for a step's nodes begins, so that they take turns.
	next int
}

// node is the job's share of one node.
type node struct {
	*job.Share
	// cpuHeld is in the order of the share's CPUs.
	cpuHeld    []bool
	memoryHeld job.Megabytes
	slots      []slot
	// steps counts those that hold anything here.
	steps int
}

// Lease is what one step was given.
type Lease struct {
	Shares []job.Share
	Tasks  []job.TaskPlace
	// Nodes holds the index among the job's nodes of each share.
	Nodes []int
	// Distribution is Slurm's name for the layout.
	Distribution string
	// Warnings are for the step's error log.
	Warnings []string

	holds []hold
}

// hold is what a step keeps from the others on one node.
type hold struct {
	node   int
	cpus   []int
	memory job.Megabytes
	takes  []take
}

// NewPool starts with all of a running job's allocation free. In an open
// cluster, steps are checked against what the job asked for, and share what it got.
func NewPool(j *job.Job, open bool) *Pool {
	pool := &Pool{job: j, anyType: open, nodes: make([]node, len(j.Allocation.Shares))}
	for i := range pool.nodes {
		share := &j.Allocation.Shares[i]
		pool.nodes[i] = node{Share: share, cpuHeld: make([]bool, len(share.CPUs)), slots: slotsOf(share)}
	}
	if open {
		pool.pretendMissingGRES()
	}
	return pool
}

// Allocate gives a step its resources. Its error is job.ErrNodesBusy where the
// step would fit once others have ended, and otherwise says why it never will.
func (p *Pool) Allocate(shape *job.StepShape) (*Lease, error) {
	if shape.Interactive {
		return p.interactive(), nil
	}
	want, err := p.demandOf(shape)
	if err != nil {
		return nil, err
	}
	lease, err := p.fit(want)
	if err != nil {
		want.shared = true
		if _, err = p.fit(want); err == nil {
			return nil, job.ErrNodesBusy
		}
		if shape.TasksPerNode == 0 || shape.Tasks == 0 {
			return nil, err
		}
		// On nodes of unequal size, the count of tasks wins over that for each node.
		uneven := *shape
		uneven.TasksPerNode = 0
		return p.Allocate(&uneven)
	}
	p.book(lease, 1)
	p.next = want.next
	return lease, nil
}

// Release takes back what a step held.
func (p *Pool) Release(lease *Lease) { p.book(lease, -1) }

func (p *Pool) book(lease *Lease, sign int) {
	for _, held := range lease.holds {
		node := &p.nodes[held.node]
		node.steps += sign
		node.memoryHeld += job.Megabytes(sign) * held.memory
		for _, cpu := range held.cpus {
			node.cpuHeld[cpu] = sign > 0
		}
		for _, take := range held.takes {
			node.slots[take.slot].held += int64(sign) * take.count
		}
	}
}

// interactive is the lease of salloc's shell, which sees all of the first node
// and holds none of it.
func (p *Pool) interactive() *Lease {
	share := *p.nodes[0].Share
	share.Tasks = 1
	return &Lease{
		Shares: []job.Share{share},
		Nodes:  []int{0},
		Tasks:  []job.TaskPlace{{CPUs: share.CPUs, GPUs: GPUsOf(share)}},
	}
}

// GPUsOf lists the node's numbers for the GPUs that a share holds or shares.
func GPUsOf(share job.Share) []int {
	var devices []int
	for _, grant := range share.GRES {
		devices = append(devices, grant.Devices...)
	}
	return asSet(devices)
}

// freeCPUs lists the places in the share of the CPUs that a step may take.
func (n *node) freeCPUs(shared bool) []int {
	free := make([]int, 0, len(n.cpuHeld))
	for cpu, held := range n.cpuHeld {
		if shared || !held {
			free = append(free, cpu)
		}
	}
	return free
}

func (n *node) freeMemory(shared bool) job.Megabytes {
	if shared {
		return n.Memory
	}
	return max(0, n.Memory-n.memoryHeld)
}
