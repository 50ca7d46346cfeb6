package dispatch

import (
	"cmp"
	"hash/crc32"
	"slices"

	"sloop/compat/job"
)

// leastPinned picks real CPUs.
func (d *Dispatcher) leastPinned(count int) []int {
	all := d.cluster.Host.CPUs
	if count <= 0 || count >= len(all) {
		return all
	}
	cpus := d.rotated(all, d.host.Name)
	slices.SortStableFunc(cpus, func(a, b int) int { return cmp.Compare(d.pinned[a], d.pinned[b]) })
	slices.Sort(cpus[:count])
	return slices.Clone(cpus[:count])
}

func (d *Dispatcher) countPins(j *job.Job, sign int) {
	if j.Allocation != nil {
		for _, cpu := range j.Allocation.HostCPUs {
			d.pinned[cpu] += sign
		}
	}
}

// rotated returns a copy of cpus that starts at an offset of this spool's own, so
// that the spools and containers of one host do not all crowd the first CPU.
func (d *Dispatcher) rotated(cpus []int, hostName string) []int {
	offset := int(crc32.ChecksumIEEE([]byte(hostName+string(d.spool))) % uint32(len(cpus)))
	return slices.Concat(cpus[offset:], cpus[:offset])
}
