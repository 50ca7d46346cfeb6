package place

import (
	"math/bits"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Room is what is free of one node.
type Room struct {
	Node   *cluster.Node
	Memory job.Megabytes
	// Used is set once any job has a share of the node.
	Used bool

	// busy has a bit for each CPU that is taken.
	busy []uint64
	// taken holds the amount in use of each entry of Node.GRES.
	taken []int64
	// devices holds the part in use of each GPU.
	devices []job.Part
}

// Idle returns all of a node.
func Idle(node *cluster.Node) Room { return Room{Node: node, Memory: node.Memory} }

// Clone returns a room that can be taken from without changing r.
func (r Room) Clone() Room {
	r.busy, r.taken, r.devices = slices.Clone(r.busy), slices.Clone(r.taken), slices.Clone(r.devices)
	return r
}

// Without returns a copy of r in which the CPUs are taken.
func (r Room) Without(cpus []int) Room {
	r.busy = slices.Clone(r.busy)
	r.TakeCPUs(cpus)
	return r
}

// CPUs counts the free CPUs.
func (r *Room) CPUs() int {
	free := r.Node.CPUs
	for _, word := range r.busy {
		free -= bits.OnesCount64(word)
	}
	return free
}

func (r *Room) isFree(cpu int) bool {
	return cpu < r.Node.CPUs && (r.busy == nil || r.busy[cpu/64]&(1<<(cpu%64)) == 0)
}

// TakeCPUs marks the cores of CPUs as taken. Those that the node does not have are ignored: it
// may have shrunk since they were granted.
func (r *Room) TakeCPUs(cpus []int) {
	if r.busy == nil {
		r.busy = make([]uint64, CeilDiv(r.Node.CPUs, 64))
	}
	_, threads := shape(r.Node)
	for _, cpu := range cpus {
		for thread := cpu - cpu%threads; thread < min(cpu-cpu%threads+threads, r.Node.CPUs); thread++ {
			r.busy[thread/64] |= 1 << (thread % 64)
		}
	}
	r.Used = true
}

// TakeRest marks the memory and generic resources of s as taken.
func (r *Room) TakeRest(s *job.Share) {
	r.Memory -= s.Memory
	if len(s.GRES) > 0 && r.taken == nil {
		r.taken, r.devices = make([]int64, len(r.Node.GRES)), make([]job.Part, gpuCount(r.Node))
	}
	for _, grant := range s.GRES {
		i := slices.IndexFunc(r.Node.GRES, func(g cluster.GRES) bool { return g.Name == grant.Name && g.Type == grant.Type })
		if i < 0 || r.Node.GRES[i].NoConsume {
			continue
		}
		r.taken[i] += grant.Count
		for _, device := range grant.Devices {
			if device < len(r.devices) {
				r.devices[device] += PartOf(r.Node, grant)
			}
		}
	}
}

// LowestCPUs returns the numbers of the first n free CPUs, or of as many as there are.
func (r *Room) LowestCPUs(n int) []int {
	cpus := make([]int, 0, min(n, r.Node.CPUs))
	for cpu := 0; cpu < r.Node.CPUs && len(cpus) < n; cpu++ {
		if r.isFree(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}
