// Package steps shares out a job's allocation among its steps, and lays out
// their tasks. It does no I/O and reads no clock.
package steps

import (
	"errors"
	"slices"

	"sloop/compat/job"
)

// The refusals that only steps get.
const (
	errInsufficientGRES job.Code = "Insufficient GRES available in allocation"
)

// lateRefusal is one that comes once the step has its nodes.
type lateRefusal struct{ job.Code }

func (r lateRefusal) Unwrap() error { return r.Code }

// SpendsNumber reports whether Slurm had numbered the step by the time of err.
func SpendsNumber(err error) bool {
	_, late := errors.AsType[lateRefusal](err)
	return late
}

// Pool is one job's allocation, and what its running steps hold of it.
type Pool struct {
	job   *job.Job
	nodes []node
	// open is set in the open cluster, where a GPU's type is only a name.
	open bool
	// next is where the search for a step's nodes begins, so that they take turns.
	next int
	// idleCPUs counts those that no step holds.
	idleCPUs int
}

// node is the job's share of one node.
type node struct {
	*job.Share
	// cpuHeld is in the order of the share's CPUs.
	cpuHeld    []bool
	memoryHeld job.Megabytes
	slots      []slot
	// steps counts those that run here.
	steps int
	// lost is set once the job no longer has the node.
	lost bool
}

// NewPool starts with all of a running job's allocation free. In an open
// cluster, steps are checked against what the job asked for, and share what it got.
func NewPool(j *job.Job, open bool) *Pool {
	pool := &Pool{job: j, open: open, nodes: make([]node, len(j.Allocation.Shares))}
	for i := range pool.nodes {
		share := &j.Allocation.Shares[i]
		pool.nodes[i] = node{Share: share, cpuHeld: make([]bool, len(share.CPUs)), slots: slotsOf(share)}
		pool.idleCPUs += len(share.CPUs)
	}
	if open {
		pool.pretendMissingGRES()
	}
	return pool
}

// Keep has later steps use only the nodes of left, unless that is nil.
func (p *Pool) Keep(left *job.Allocation) {
	for i := 0; left != nil && i < len(p.nodes); i++ {
		p.nodes[i].lost = !left.Has(p.nodes[i].Node)
	}
}

// Allocate gives a step its resources. After job.ErrNodesBusy, it may be asked
// again when another step has ended. Slurm gives that answer to some steps that
// can never fit, and so does a described cluster.
func (p *Pool) Allocate(shape *job.StepShape) (*Lease, error) {
	if shape.Interactive {
		return p.interactive(), nil
	}
	want, err := p.demandOf(shape)
	if err != nil {
		return nil, err
	}
	before := *p
	lease, err := p.fit(want)
	if err != nil {
		return nil, before.explain(want, err)
	}
	p.book(lease, 1)
	return lease, nil
}

// NoCPUFor tells, without the work of Allocate, that a step needs a CPU of its
// own and that other steps hold them all.
func (p *Pool) NoCPUFor(shape *job.StepShape) bool {
	return p.idleCPUs == 0 && !shape.Overlap && !shape.Launcher && !shape.Interactive
}

// fit moves the turn on, and changes nothing else in the pool.
func (p *Pool) fit(want *demand) (*Lease, error) {
	offers, err := p.survey(want)
	if err != nil {
		return nil, err
	}
	picked, err := p.pick(want, offers)
	if err != nil {
		return nil, err
	}
	return p.lease(want, picked, offers)
}

// explain tries a refused step on the idle job, to tell whether others are in its way.
func (p *Pool) explain(want *demand, err error) error {
	mayPass := SpendsNumber(err) && !want.shared
	mayLast := p.open && errors.Is(err, job.ErrNodesBusy)
	if !mayPass && !mayLast {
		return err
	}
	want.shared = true
	switch _, err = p.fit(want); {
	case err == nil:
		return job.ErrNodesBusy
	case !errors.Is(err, job.ErrNodesBusy):
		return err
	case slices.ContainsFunc(p.nodes, func(n node) bool { return want.cpusWithMemory(&n, true) < want.cpusPerTask() }):
		return job.ErrTaskMemory
	}
	return job.ErrTooManyCPUs
}

// Release takes back what a step held.
func (p *Pool) Release(lease *Lease) { p.book(lease, -1) }

func (p *Pool) book(lease *Lease, sign int) {
	for at, held := range lease.holds {
		node := &p.nodes[lease.Nodes[at]]
		node.steps += sign
		node.memoryHeld += job.Megabytes(sign) * held.memory
		p.idleCPUs -= sign * len(held.cpus)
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
		Shares:    []job.Share{share},
		Accounted: []job.Share{share},
		Nodes:     []int{0},
		Tasks:     []job.TaskPlace{{CPUs: share.CPUs, GPUs: GPUsOf(share)}},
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
