package steps

import (
	"math"
	"slices"

	"sloop/compat/job"
)

// slot is one GPU of a job's share, or all that it has of any other resource.
type slot struct {
	name, kind  string
	count, held int64
	// devices are the GPUs behind the slot.
	devices []int
}

// take is an amount of one slot.
type take struct {
	slot  int
	count int64
}

func slotsOf(share *job.Share) []slot {
	var slots []slot
	for _, grant := range share.GRES {
		if grant.Name != job.GPU || len(grant.Devices) == 0 {
			slots = append(slots, slot{name: grant.Name, kind: grant.Type, count: grant.Count, devices: grant.Devices})
			continue
		}
		for i := range grant.Devices {
			slots = append(slots, slot{name: grant.Name, kind: grant.Type, count: 1, devices: grant.Devices[i : i+1]})
		}
	}
	return slots
}

// maxPretendGPUs bounds the slots that are made for GPUs that a node lacks.
const maxPretendGPUs = 1024

// pretendMissingGRES adds slots for what the job asked for and the host lacks.
// A missing GPU stands for one of those that the node does have, if it has any.
func (p *Pool) pretendMissingGRES() {
	for _, asked := range p.job.GRES {
		for index := range p.nodes {
			node := &p.nodes[index]
			need := needOn(asked, node.Tasks)
			if asked.Per == job.PerJob {
				need = (asked.Count + int64(len(p.nodes)-1-index)) / int64(len(p.nodes))
			}
			missing := need - p.free(index, asked, true)
			if missing > 0 && asked.Name != job.GPU {
				node.slots = append(node.slots, slot{name: asked.Name, count: missing})
				continue
			}
			real := GPUsOf(*node.Share)
			for i := range int(min(missing, maxPretendGPUs)) {
				pretended := slot{name: job.GPU, count: 1}
				if len(real) > 0 {
					pretended.devices = []int{real[i%len(real)]}
				}
				node.slots = append(node.slots, pretended)
			}
		}
	}
}

// prevailing keeps, of the requests for one resource, those of the narrowest
// scope: a step may be asked for so many a node while it inherits so many a task.
func prevailing(all []job.GRESRequest) []job.GRESRequest {
	order := func(asked job.GRESRequest) int {
		return slices.Index([]job.Scope{job.PerJob, job.PerSocket, job.PerTask, job.PerNode}, asked.Per)
	}
	best := map[string]int{}
	for _, asked := range all {
		best[asked.Name] = max(best[asked.Name], order(asked))
	}
	return slices.DeleteFunc(slices.Clone(all), func(asked job.GRESRequest) bool { return order(asked) < best[asked.Name] })
}

// leastGPUs is how many GPUs a step asks for, on the fewest nodes that it may have.
func (d *demand) leastGPUs() (count int) {
	for _, asked := range d.GRES {
		if each := int(min(asked.Count, maxPretendGPUs)); asked.Name == job.GPU && asked.Per == job.PerJob {
			count += each
		} else if asked.Name == job.GPU {
			count += each * d.MinNodes
		}
	}
	return count
}

// needOn is the least of a resource that a node with so many tasks must supply.
func needOn(asked job.GRESRequest, tasks int) int64 {
	switch asked.Per {
	case job.PerTask:
		return asked.Count * int64(tasks)
	case job.PerJob:
		return 0
	}
	return asked.Count
}

func (p *Pool) available(s *slot, asked job.GRESRequest, shared bool) int64 {
	switch {
	case s.name != asked.Name || asked.Type != "" && asked.Type != s.kind && !p.anyType:
		return 0
	case shared:
		return s.count
	}
	return s.count - s.held
}

func (p *Pool) free(index int, asked job.GRESRequest, shared bool) (count int64) {
	for i := range p.nodes[index].slots {
		count += p.available(&p.nodes[index].slots[i], asked, shared)
	}
	return count
}

// tasksWithGRES is how many of a step's tasks a node has the GRES for.
func (p *Pool) tasksWithGRES(index int, want *demand) int {
	tasks := int64(math.MaxInt32)
	for _, asked := range want.GRES {
		free := p.free(index, asked, want.shared)
		if free < needOn(asked, 1) {
			return 0
		}
		if asked.Per == job.PerTask && asked.Count > 0 {
			tasks = min(tasks, free/asked.Count)
		}
	}
	return int(tasks)
}

// lackedJobGRES is how much nodes lack of what a step counts over all of them.
func (p *Pool) lackedJobGRES(want *demand, nodes ...int) (lacked int64) {
	for _, asked := range want.GRES {
		if asked.Per != job.PerJob {
			continue
		}
		for _, index := range nodes {
			asked.Count -= p.free(index, asked, want.shared)
		}
		lacked += max(0, asked.Count)
	}
	return lacked
}

// takeGRES fills in the GRES of a lease whose tasks are counted.
func (p *Pool) takeGRES(want *demand, lease *Lease) error {
	for _, asked := range want.GRES {
		left := asked.Count
		for at, index := range lease.Nodes {
			need := needOn(asked, lease.Shares[at].Tasks)
			if asked.Per == job.PerJob {
				// Each later node that has any is left one, if there are enough to go round.
				later := int64(0)
				for _, other := range lease.Nodes[at+1:] {
					later += min(1, p.free(other, asked, want.shared))
				}
				need = min(p.free(index, asked, want.shared), max(left-later, min(left, 1)))
			}
			if !p.takeFrom(&lease.holds[at], asked, need, want.shared) {
				return ErrGRES
			}
			left -= need
		}
		if asked.Per == job.PerJob && left > 0 {
			return ErrGRES
		}
	}
	for at, index := range lease.Nodes {
		lease.Shares[at].GRES = p.nodes[index].grantsOf(lease.holds[at].takes)
	}
	return nil
}

// takeFrom adds to held, and reports whether its node had as much as was needed.
func (p *Pool) takeFrom(held *hold, asked job.GRESRequest, need int64, shared bool) bool {
	slots := p.nodes[held.node].slots
	taken := make([]int64, len(slots))
	for _, take := range held.takes {
		taken[take.slot] += take.count
	}
	for i := range slots {
		if count := min(need, p.available(&slots[i], asked, shared)-taken[i]); count > 0 {
			held.takes = append(held.takes, take{slot: i, count: count})
			need -= count
		}
	}
	return need == 0
}

// grantsOf describes takes as a step's record does. A GPU that is pretended
// counts only as the real one behind it.
func (n *node) grantsOf(takes []take) []job.Grant {
	var grants []job.Grant
	for _, take := range takes {
		slot := &n.slots[take.slot]
		whole := slot.name == job.GPU
		if whole && (len(slot.devices) == 0 || slices.Contains(GPUsOf(job.Share{GRES: grants}), slot.devices[0])) {
			continue
		}
		at := slices.IndexFunc(grants, func(g job.Grant) bool { return g.Name == slot.name && g.Type == slot.kind })
		if at < 0 {
			at, grants = len(grants), append(grants, job.Grant{Name: slot.name, Type: slot.kind})
		}
		grants[at].Count += take.count
		grants[at].Devices = append(grants[at].Devices, slot.devices...)
	}
	return grants
}

// gpusIn lists the whole GPUs in takes, a real one as often as it was pretended.
func (n *node) gpusIn(takes []take) []int {
	var devices []int
	for _, take := range takes {
		if slot := &n.slots[take.slot]; slot.name == job.GPU {
			devices = append(devices, slot.devices...)
		}
	}
	return devices
}
