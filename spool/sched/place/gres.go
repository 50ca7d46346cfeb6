package place

import (
	"sloop/compat/job"
	"sloop/spool/cluster"
)

func gpuCount(node *cluster.Node) int { return int(total(node, job.GPU)) }

// total is how much of a generic resource a node has, of all types.
func total(node *cluster.Node, name string) int64 {
	var sum int64
	for _, g := range node.GRES {
		if g.Name == name {
			sum += g.Count
		}
	}
	return sum
}

// divides reports whether g stands for parts of the node's GPUs, which it is spread
// over evenly.
func divides(node *cluster.Node, g cluster.GRES) bool {
	return (g.Name == job.Shard || g.Name == job.GPUMemory) && !g.NoConsume && gpuCount(node) > 0
}

// unitsPerGPU is how much of a resource that divides GPUs makes a whole one.
func unitsPerGPU(node *cluster.Node, name string) int64 {
	return max(1, total(node, name)/int64(max(1, gpuCount(node))))
}

// Fraction is the part of a GPU that n of its units make up, rounded down but never
// to nothing.
func Fraction(n, units int64) job.Part {
	return max(1, job.Part(float64(job.WholeGPU)*float64(min(n, units))/float64(units)))
}

// PartOf is how much of each of its devices a grant on node holds.
func PartOf(node *cluster.Node, grant job.Grant) job.Part {
	if grant.Name != job.GPU {
		return Fraction(grant.Count, unitsPerGPU(node, grant.Name))
	}
	for _, g := range node.GRES {
		if g.Name == job.GPU && g.Type == grant.Type && g.NoConsume {
			return Fraction(0, 1)
		}
	}
	return job.WholeGPU
}

func (n Need) matches(g cluster.GRES) bool {
	return g.Name == n.Name && (n.Type == "" || g.Type == n.Type)
}

func (r *Room) deviceUse(device int) job.Part {
	if r.devices == nil {
		return 0
	}
	return r.devices[device]
}

// freeUnits is how much of g is left on one GPU.
func (r *Room) freeUnits(g cluster.GRES, device int) int64 {
	left := float64(job.WholeGPU-r.deviceUse(device)) / float64(job.WholeGPU)
	return max(0, int64(left*float64(unitsPerGPU(r.Node, g.Name))+1e-6))
}

// supply is the most of n that one job can have of r.
func (r *Room) supply(n Need) int64 {
	var sum int64
	for _, grant := range r.grant(n, -1) {
		sum += grant.Count
	}
	return sum
}

// grant picks an amount of n, lowest devices first. A negative amount is all there is.
func (r *Room) grant(n Need, amount int64) []job.Grant {
	var grants []job.Grant
	firstDevice := 0
	for i, g := range r.Node.GRES {
		if n.matches(g) && amount != 0 {
			grant := job.Grant{Name: g.Name, Type: g.Type}
			switch {
			case g.Name == job.GPU:
				grant.Devices = r.freeDevices(firstDevice, int(g.Count), amount)
				grant.Count = int64(len(grant.Devices))
			case divides(r.Node, g) && n.ofOwnGPUs:
				grant.Count = upTo(amount, unitsPerGPU(r.Node, g.Name))
			case divides(r.Node, g):
				grant.Devices, grant.Count = r.partOfDevice(g, amount)
			default:
				grant.Count = r.counted(i, amount)
			}
			if grant.Count > 0 {
				grants = append(grants, grant)
				amount -= grant.Count
			}
		}
		if g.Name == job.GPU {
			firstDevice += int(g.Count)
		}
	}
	return grants
}

func (r *Room) freeDevices(first, count int, amount int64) []int {
	var devices []int
	for device := first; device < first+count && int64(len(devices)) != amount; device++ {
		if r.deviceUse(device) == 0 {
			devices = append(devices, device)
		}
	}
	return devices
}

// partOfDevice picks the first GPU that has the amount left: a part never spans two.
func (r *Room) partOfDevice(g cluster.GRES, amount int64) (devices []int, granted int64) {
	for device := range gpuCount(r.Node) {
		free := r.freeUnits(g, device)
		if amount > 0 && free >= amount {
			return []int{device}, amount
		}
		if amount < 0 && free > granted {
			devices, granted = []int{device}, free
		}
	}
	return devices, granted
}

func (r *Room) counted(entry int, amount int64) int64 {
	free := r.Node.GRES[entry].Count
	if r.taken != nil {
		free -= r.taken[entry]
	}
	return upTo(amount, free)
}

func upTo(amount, free int64) int64 {
	if amount < 0 {
		return free
	}
	return min(free, amount)
}

// everything grants all the generic resources of an idle node. Its GPUs go whole,
// and so not in parts as well.
func (r *Room) everything() []job.Grant {
	var grants []job.Grant
	seen := map[string]bool{}
	for _, g := range r.Node.GRES {
		if !seen[g.Name] && !divides(r.Node, g) && (!g.NoConsume || g.Name == job.GPU) {
			seen[g.Name] = true
			grants = append(grants, r.grant(Need{Name: g.Name}, -1)...)
		}
	}
	return grants
}
