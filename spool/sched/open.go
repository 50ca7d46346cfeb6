package sched

import (
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/spool/sched/place"
)

// The largest job that the open cluster pretends to hold.
const (
	maxPretendNodes = 4096
	maxPretendGPUs  = 1 << 16
)

// pretendShare is the size of one of the nodes that the open cluster makes up for a job.
type pretendShare struct {
	cpus, tasks, gpus int
	memory            job.Megabytes
}

// pretendShare returns what d asks of the node with that index. The job has the
// fewest nodes that it allows, and is spread over them evenly.
func (s *site) pretendShare(d *place.Demand, index int) pretendShare {
	host := s.nodes[0]
	share := pretendShare{tasks: evenPart(d.LeastTasks(), d.MinNodes, index)}
	for _, n := range d.Needs {
		if n.Name == job.GPU {
			share.gpus += int(amountOn(d, n, index))
		}
	}
	share.cpus = max(d.NodeCPUs, share.gpus*d.CPUsPerGPU)
	if !d.Overcommit {
		share.cpus = max(share.cpus, share.tasks*d.TaskCPUs)
	}
	if d.Whole {
		share.cpus = max(share.cpus, host.CPUs)
	}
	share.memory = d.MemoryFor(share.cpus, share.gpus, host.Memory)
	return share
}

func evenPart[T int | int64](total T, parts, index int) T {
	return (total + T(parts-1-index)) / T(parts)
}

// amountOn is how much of n falls on the pretend node with that index.
func amountOn(d *place.Demand, n place.Need, index int) int64 {
	tasks := evenPart(d.LeastTasks(), d.MinNodes, index)
	return max(n.PerNode, n.PerTask*int64(tasks), evenPart(n.PerJob, d.MinNodes, index))
}

// pretendSize is the CPUs and memory of all of d's pretend nodes.
func (s *site) pretendSize(d *place.Demand) (cpus int, memory job.Megabytes) {
	for i := range d.MinNodes {
		share := s.pretendShare(d, i)
		cpus, memory = cpus+share.cpus, memory+min(share.memory, 1<<48)
	}
	return cpus, memory
}

// hostCharge is what d is charged: what it asks for, up to the size of the host.
func (s *site) hostCharge(d *place.Demand) job.Allocation {
	cpus, memory := s.pretendSize(d)
	return job.Allocation{HostCPUCount: min(cpus, s.nodes[0].CPUs), HostMemory: min(memory, s.nodes[0].Memory)}
}

// fitOnHost is fit for the open cluster.
func (l *ledger) fitOnHost(r *request, o outlook, free pools, siblings []*entry) *job.Allocation {
	charge := l.hostCharge(&r.demand)
	if len(siblings) > 0 {
		l.shareWithSiblings(&charge, siblings)
	}
	cpus, memory := charge.HostCPUCount-charge.BorrowedCPUs, charge.HostMemory-charge.BorrowedMemory
	if int64(cpus) > max(0, free[cpuPool]) || int64(memory) > max(0, free[memoryPool]) {
		return nil
	}
	return l.settleOnHost(r, charge, o, free, siblings)
}

// shareWithSiblings caps the charge of a whole heterogeneous job at the host's size.
func (l *ledger) shareWithSiblings(a *job.Allocation, siblings []*entry) {
	left := l.capacity()
	for _, e := range siblings {
		l.charge(left, e, true)
	}
	a.BorrowedCPUs = max(0, a.HostCPUCount-int(left[cpuPool]))
	a.BorrowedMemory = max(0, a.HostMemory-job.Megabytes(left[memoryPool]))
	if a.BorrowedCPUs > 0 || a.BorrowedMemory > 0 {
		a.Lender = siblings[0].job.ID
	}
}

// settleOnHost completes an allocation whose CPUs and memory have been found. It
// returns nil if the host or its GPUs are not to be had.
func (l *ledger) settleOnHost(r *request, a job.Allocation, o outlook, free pools, siblings []*entry) *job.Allocation {
	d := &r.demand
	wish := l.hostGPUWish(d)
	gpus, ok := l.pickGPUs(wish, free, siblings)
	if !ok || !l.available(0, r, o.window) {
		return nil
	}
	a.Shares = make([]job.Share, d.MinNodes)
	for i := range a.Shares {
		size := l.pretendShare(d, i)
		a.Shares[i] = job.Share{
			Node: l.pretendName(i), CPUs: l.pretendCPUs(i, size.cpus), Memory: size.memory,
			Tasks: max(1, size.cpus/d.TaskCPUs), GRES: l.pretendGRES(d, i, gpus, &a.HostGPUs),
		}
	}
	if len(gpus) > 0 {
		a.HostGPUPart = wish.part
	}
	d.CountTasks(a.Shares)
	return &a
}

// pretendName is the host's name for the first node, and HOST-2 and so on for the rest.
func (s *site) pretendName(index int) string {
	if index == 0 {
		return s.nodes[0].Name
	}
	return s.nodes[0].Name + "-" + strconv.Itoa(index+1)
}

// pretendCPUs numbers the CPUs of a share: on the host apart from other jobs', if
// they fit, and else from 0.
func (l *ledger) pretendCPUs(index, count int) []int {
	if index == 0 && l.books[0].room.CPUs() >= count {
		return l.books[0].room.LowestCPUs(count)
	}
	return firstNumbers(count)
}

func firstNumbers(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// pretendGRES grants a node what it asks for, but only as many GPUs as were picked.
// The nodes take those in turn; used collects them.
func (s *site) pretendGRES(d *place.Demand, index int, picked []int, used *[]int) []job.Grant {
	var grants []job.Grant
	gpus := s.pretendShare(d, index).gpus
	if d.Whole {
		gpus = max(gpus, len(picked))
	}
	if gpus > 0 && len(picked) > 0 {
		grant := job.Grant{Name: job.GPU, Type: s.Host.GPUs[picked[0]].Type}
		for i := range min(gpus, len(picked)) {
			grant.Devices = append(grant.Devices, picked[(len(*used)+i)%len(picked)])
		}
		slices.Sort(grant.Devices)
		grant.Count = int64(len(grant.Devices))
		grants, *used = append(grants, grant), append(*used, grant.Devices...)
	} else if gpus > 0 && s.Runner.PretendGPUs {
		grants = append(grants, job.Grant{Name: job.GPU, Count: int64(gpus), Devices: firstNumbers(gpus)})
	}
	for _, n := range d.Needs {
		if n.Name == job.GPU {
			continue
		}
		grant := job.Grant{Name: n.Name, Type: n.Type, Count: amountOn(d, n, index)}
		if dividesGPU(n.Name) && len(picked) > 0 && gpus == 0 {
			grant.Devices, *used, gpus = picked[:1], append(*used, picked[0]), 1
		}
		grants = append(grants, grant)
	}
	return grants
}

func dividesGPU(name string) bool { return name == job.Shard || name == job.GPUMemory }
