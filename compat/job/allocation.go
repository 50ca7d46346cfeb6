package job

import (
	"cmp"
	"slices"
)

// Size is an amount of the resources that Slurm tracks (TRES).
type Size struct {
	CPUs   int
	Memory Megabytes
	Nodes  int
	GPUs   int
	// Tasks is the number of tasks that the request comes to.
	Tasks int
	// LeastNodes is Slurm's guess at the nodes that the request takes, which may be
	// more than Nodes: it is what squeue shows for a pending job. MostNodes is the
	// upper end of the range that scontrol shows, or 0 if it shows none.
	LeastNodes int
	MostNodes  int
	// NodeCPUs is the fewest CPUs on each node.
	NodeCPUs int
	Billing  Billing
}

// Billing is the price of resources in a partition that weighs them.
type Billing struct {
	Weighted bool
	Cost     float64
}

// Cost is what s is billed. Without weights, a CPU costs 1.
func (s Size) Cost() float64 {
	if s.Billing.Weighted {
		return s.Billing.Cost
	}
	return float64(s.CPUs)
}

// Allocation is what a job holds: a share of each of its nodes, as Slurm would
// give it, and the part of the real host behind them.
type Allocation struct {
	// Shares is in the order of the node list. The script runs on the first.
	Shares  []Share
	Billing Billing
	Imposed *Imposed
	// Row tells apart the jobs of a partition that oversubscribe a CPU.
	Row int
	// HostCPUCount and HostMemory are what the host is charged, and what the job
	// is held to. HostMemory is 0 for a job with no cap of its own.
	HostCPUCount int
	HostMemory   Megabytes
	// HostCPUs are the real CPUs that the job is pinned to.
	HostCPUs []int
	// HostGPUs holds the index of a real GPU for each of the shares' devices, in
	// their order. It has repeats where there are more devices than real GPUs.
	HostGPUs []int
	// HostGPUPart is how much of each of them the job holds.
	HostGPUPart Part
	// Lender is the job from which this one borrows some of what it is charged.
	Lender         ID
	BorrowedCPUs   int
	BorrowedMemory Megabytes
	Backfilled     bool

	// Reservation is the one that the job runs in. Attracted is set where that is a
	// magnetic one, which the job did not name.
	Reservation string
	Attracted   bool
	// Preferred is set where the nodes were chosen by --prefer, not by --constraint.
	Preferred bool
	// License is the one that was taken, where the job named alternatives.
	License *License
}

// Size adds up a's shares, and has their price.
func (a *Allocation) Size() Size {
	size := Total(a.Shares)
	size.Billing = a.Billing
	return size
}

// Keeping returns a without the nodes that fail the test. The host stays charged as it was.
func (a *Allocation) Keeping(test func(node string) bool) *Allocation {
	kept, gpus := *a, a.HostGPUs
	kept.Shares, kept.HostGPUs = nil, nil
	for _, share := range a.Shares {
		devices := 0
		for _, grant := range share.GRES {
			devices = min(devices+len(grant.Devices), len(gpus))
		}
		if test(share.Node) {
			kept.Shares, kept.HostGPUs = append(kept.Shares, share), append(kept.HostGPUs, gpus[:devices]...)
		}
		gpus = gpus[devices:]
	}
	return &kept
}

// Has reports whether a has a share of a node.
func (a *Allocation) Has(node string) bool {
	return slices.ContainsFunc(a.Shares, func(s Share) bool { return s.Node == node })
}

// ReservationUnder names the reservation that j runs in under a, which may be nil.
func (j *Job) ReservationUnder(a *Allocation) string {
	if a == nil {
		return j.Reservation
	}
	return cmp.Or(a.Reservation, j.Reservation)
}

// LicensesUnder returns the licences that j holds under a, which may be nil.
func (j *Job) LicensesUnder(a *Allocation) []License {
	if a == nil || a.License == nil {
		return j.Licenses
	}
	return []License{*a.License}
}

// Features returns the constraint and the preference as Slurm shows them: once a job
// has started, only the one that chose its nodes, and that as its constraint.
func (j *Job) Features() (constraint, prefer string) {
	switch {
	case j.Allocation == nil:
		return j.Constraint, j.Prefer
	case j.Allocation.Preferred:
		return j.Prefer, ""
	}
	return j.Constraint, ""
}

// Part is a fraction of a GPU.
type Part int64

// WholeGPU is all of a GPU. Every number up to 16 divides it.
const WholeGPU Part = 720720

// Share is the part of one node that a job or a step holds.
type Share struct {
	Node string
	// CPUs are the node's own CPU numbers, ascending.
	CPUs   []int
	Memory Megabytes
	// Tasks is the node's entry in SLURM_TASKS_PER_NODE: its part of the tasks that
	// the job asked for or, if it named no number, as many as its CPUs hold.
	Tasks int
	GRES  []Grant
	// Threads is how many CPUs make a core, where that is more than one. ByCPU is
	// set where the share may end in the middle of one.
	Threads int
	ByCPU   bool
	// Thinned is set where CPUs has, of each core, only the threads that the job uses.
	Thinned bool
}

// The generic resources that ask for a part of a GPU: a number of its shards, or
// of bytes of its memory.
const (
	Shard     = "shard"
	GPUMemory = "gpumem"
)

// Grant is an amount of one generic resource of a node.
type Grant struct {
	Name  string
	Type  string
	Count int64
	// Devices are the node's own numbers for the GPUs granted or shared.
	Devices []int
}

// Core is how many CPUs of s make a core, and how many of those the tasks of r use.
func (s Share) Core(r *Resources) (threads, used int) {
	threads = max(1, s.Threads)
	if r.Topology == nil || r.Topology.ThreadsPerCore == 0 {
		return threads, threads
	}
	return threads, min(threads, r.Topology.ThreadsPerCore)
}

// UsableCPUs leaves out the threads that r does not use.
func (s Share) UsableCPUs(r *Resources) int {
	if s.Thinned {
		return len(s.CPUs)
	}
	return s.Usable(r, len(s.CPUs))
}

// Usable is how many of so many CPUs of s the tasks of r would use.
func (s Share) Usable(r *Resources, cpus int) int {
	threads, used := s.Core(r)
	if s.Thinned { // Slurm leaves out a step's unused threads once more, so that few steps fit
		return cpus * used / threads
	}
	return (cpus*used + threads - 1) / threads
}

// GPUs counts the whole GPUs in s.
func (s Share) GPUs() int {
	count := 0
	for _, grant := range s.GRES {
		if grant.Name == GPU {
			count += int(grant.Count)
		}
	}
	return count
}

// Total adds up shares.
func Total(shares []Share) Size {
	size := Size{Nodes: len(shares)}
	for _, share := range shares {
		size.CPUs += len(share.CPUs)
		size.Memory += share.Memory
		size.GPUs += share.GPUs()
		size.Tasks += share.Tasks
	}
	return size
}

// NodeNames lists the nodes of shares.
func NodeNames(shares []Share) []string {
	names := make([]string, len(shares))
	for i, share := range shares {
		names[i] = share.Node
	}
	return names
}

// Adaptation records one way in which the open cluster departed from a request.
type Adaptation struct {
	Rule Rule
	// Text is one plain sentence without its full stop.
	Text string
	// ChangesResult has the adaptation said in the job's error log.
	ChangesResult bool
}

// Rule names a kind of adaptation.
type Rule string

// The rules of the open cluster.
const (
	RuleName       Rule = "name"
	RuleCPUs       Rule = "cpus"
	RuleMemory     Rule = "memory"
	RuleNodes      Rule = "nodes"
	RuleWholeNodes Rule = "whole-nodes"
	RuleGPUs       Rule = "gpus"
	RuleBorrowed   Rule = "borrowed"
	RuleOutput     Rule = "output"
	RuleModule     Rule = "module"
	RuleOldOption  Rule = "old-option"
	RuleSiteValue  Rule = "site-value"
	RuleDirectory  Rule = "directory"
	RuleNetwork    Rule = "network"
)
