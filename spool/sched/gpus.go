package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// defaultShards is how many shards a real GPU has where the cluster does not say.
const defaultShards = 8

// gpuWish is what a job wants of the host's real GPUs.
type gpuWish struct {
	// count is no more than there are.
	count int
	part  job.Part
	// kind is the type to use, if the host has enough of it.
	kind string
	// memory is the least that each should have.
	memory job.Megabytes
}

// pickGPUs returns the real GPUs that meet the wish, or false if too few are free.
// A heterogeneous job that wants more than the host has uses its own twice.
func (s *site) pickGPUs(wish gpuWish, free pools, siblings []*entry) ([]int, bool) {
	var own []int
	for _, e := range siblings {
		own = append(own, e.allocation.HostGPUs...)
	}
	suitable := s.suitableGPUs(wish)
	var picked, reused []int
	for _, gpu := range suitable {
		if free[firstGPUPool+gpu] >= int64(wish.part) {
			picked = append(picked, gpu)
		} else if slices.Contains(own, gpu) {
			reused = append(reused, gpu)
		}
	}
	if len(picked)+len(reused) == len(suitable) {
		picked = append(picked, reused...)
	}
	if len(picked) < wish.count {
		return nil, false
	}
	return picked[:wish.count], true
}

// suitableGPUs returns the GPUs of the wished type and size, or all if those are too few.
func (s *site) suitableGPUs(wish gpuWish) []int {
	var large, alike []int
	for _, i := range s.gpus {
		if gpu := s.Host.GPUs[i]; gpu.Memory >= wish.memory {
			large = append(large, i)
			if gpu.Is(wish.kind) {
				alike = append(alike, i)
			}
		}
	}
	for _, set := range [][]int{alike, large} {
		if len(set) >= wish.count {
			return set
		}
	}
	return s.gpus
}

// mapGPUs puts real GPUs behind the pretend ones of a, and reports whether enough are free.
func (s *site) mapGPUs(a *job.Allocation, free pools, siblings []*entry) bool {
	if len(s.gpus) == 0 {
		return true
	}
	var wish gpuWish
	devices := 0
	for _, share := range a.Shares {
		for _, grant := range share.GRES {
			if len(grant.Devices) > 0 {
				devices += len(grant.Devices)
				wish.part = max(wish.part, place.PartOf(s.nodes[s.positions[share.Node]], grant))
			}
		}
	}
	wish.count = min(devices, len(s.gpus))
	picked, ok := s.pickGPUs(wish, free, siblings)
	for i := 0; ok && i < devices; i++ {
		a.HostGPUs, a.HostGPUPart = append(a.HostGPUs, picked[i%len(picked)]), wish.part
	}
	return ok
}

// hostGPUWish is what d wants of the GPUs of an open cluster.
func (s *site) hostGPUWish(d *place.Demand) gpuWish {
	wish := gpuWish{count: d.GPUs(), part: job.WholeGPU}
	if d.Whole {
		wish.count = len(s.gpus)
	}
	whole := wish.count > 0
	for _, n := range d.Needs {
		amount := max(n.PerJob, n.PerNode, n.PerTask)
		if n.Name == job.GPUMemory {
			wish.memory = job.Megabytes(place.CeilDiv(amount, 1<<20))
		}
		if n.Name == job.GPU || n.Name == job.Shard {
			wish.kind = cmp.Or(wish.kind, n.Type)
		}
		if n.Name == job.Shard && !whole {
			wish.count, wish.part = 1, place.Fraction(amount, s.shardsPerGPU())
		}
	}
	if wish.memory > 0 && wish.count == 0 {
		wish.count = 1
		wish.part = place.Fraction(int64(wish.memory), int64(s.leastMemory(s.suitableGPUs(wish))))
	}
	if slices.ContainsFunc(s.nodes[0].GRES, func(g cluster.GRES) bool { return g.Name == job.GPU && g.NoConsume }) {
		wish.part = place.Fraction(0, 1)
	}
	wish.count = min(wish.count, len(s.gpus))
	return wish
}

func (s *site) shardsPerGPU() int64 {
	for _, g := range s.nodes[0].GRES {
		if g.Name == job.Shard {
			return max(1, g.Count/int64(max(1, len(s.gpus))))
		}
	}
	return defaultShards
}

// leastMemory is the memory of the smallest of the GPUs, and at least 1.
func (s *site) leastMemory(gpus []int) job.Megabytes {
	var least job.Megabytes
	for i, gpu := range gpus {
		if memory := s.Host.GPUs[gpu].Memory; i == 0 || memory < least {
			least = memory
		}
	}
	return max(1, least)
}
