package steps

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// resource names a generic resource. Without a kind, it is any of that name.
type resource struct{ name, kind string }

// need is what a step asks of one resource: in all, on each node, and for each
// task. With none of these, it is all that there is.
type need struct {
	resource
	total, perNode, perTask int64
}

func needsOf(requests []job.GRESRequest) []need {
	var needs []need
	for _, asked := range requests {
		at := slices.IndexFunc(needs, func(n need) bool { return n.resource == resource{asked.Name, asked.Type} })
		if at < 0 {
			at, needs = len(needs), append(needs, need{resource: resource{asked.Name, asked.Type}})
		}
		switch asked.Per {
		case job.PerJob:
			needs[at].total = asked.Count
		case job.PerTask:
			needs[at].perTask = asked.Count
		default:
			needs[at].perNode = asked.Count
		}
	}
	return slices.DeleteFunc(needs, func(n need) bool { return n.total+n.perNode+n.perTask == 0 })
}

// on is how much a node with so many tasks must supply, or 0 where only the total is given.
func (n need) on(tasks int) int64 { return cmp.Or(n.perNode, n.perTask*int64(tasks)) }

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
	for _, need := range needsOf(p.job.GRES) {
		for index := range p.nodes {
			node := &p.nodes[index]
			evenPart := (need.total + int64(len(p.nodes)-1-index)) / int64(len(p.nodes))
			missing := cmp.Or(need.on(node.Tasks), evenPart) - p.free(index, need.resource, true)
			if missing > 0 && need.name != job.GPU {
				node.slots = append(node.slots, slot{name: need.name, count: missing})
				continue
			}
			node.pretendGPUs(missing)
		}
	}
}

func (n *node) pretendGPUs(missing int64) {
	real := GPUsOf(*n.Share)
	for i := range int(min(missing, maxPretendGPUs)) {
		pretended := slot{name: job.GPU, count: 1}
		if len(real) > 0 {
			pretended.devices = []int{real[i%len(real)]}
		}
		n.slots = append(n.slots, pretended)
	}
}

func (p *Pool) available(s *slot, r resource, shared bool) int64 {
	switch {
	case s.name != r.name || r.kind != "" && r.kind != s.kind && !p.open:
		return 0
	case shared:
		return s.count
	}
	return s.count - s.held
}

func (p *Pool) free(index int, r resource, shared bool) (count int64) {
	for i := range p.nodes[index].slots {
		count += p.available(&p.nodes[index].slots[i], r, shared)
	}
	return count
}

func (p *Pool) freeOn(nodes []int, r resource, shared bool) (count int64) {
	for _, index := range nodes {
		count += p.free(index, r, shared)
	}
	return count
}

// takeGRES adds the GRES to the holds of a lease whose tasks are counted.
func (p *Pool) takeGRES(want *demand, lease *Lease) error {
	for _, need := range want.needs {
		left := need.total
		for at, index := range lease.Nodes {
			count := cmp.Or(need.on(lease.Shares[at].Tasks), p.partOf(need, left, lease.Nodes[at:], want.shared))
			if !p.takeFrom(index, &lease.holds[at], need.resource, count, want.shared) {
				return lateRefusal{errInsufficientGRES}
			}
			left -= count
		}
	}
	return nil
}

// partOf is how much the first of nodes gives of what is left of a total.
func (p *Pool) partOf(need need, left int64, nodes []int, shared bool) int64 {
	free, later := p.free(nodes[0], need.resource, shared), int64(len(nodes)-1)
	switch {
	case need.total == 0:
		return free
	case later == 0:
		return left
	case shared: // as little as the later nodes allow
		return min(free, left, max(1, left-p.freeOn(nodes[1:], need.resource, shared)))
	case left > later: // there are enough to leave one for each later node
		return min(free, left-later)
	}
	return min(free, left)
}

// takeFrom adds to held, and reports whether the node had as much as was wanted.
func (p *Pool) takeFrom(index int, held *hold, r resource, wanted int64, shared bool) bool {
	slots := p.nodes[index].slots
	taken := make([]int64, len(slots))
	for _, take := range held.takes {
		taken[take.slot] += take.count
	}
	for i := range slots {
		if count := min(wanted, p.available(&slots[i], r, shared)-taken[i]); count > 0 {
			held.takes = append(held.takes, take{slot: i, count: count})
			wanted -= count
		}
	}
	return wanted <= 0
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
