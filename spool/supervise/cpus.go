package supervise

import (
	"slices"

	"sloop/compat/job"
)

// hostCPUs returns the real CPUs behind some of the job's CPUs on one of its
// nodes. Where the job has more CPUs than the host, they go round.
func hostCPUs(allocation *job.Allocation, node int, cpus []int) []int {
	if len(allocation.HostCPUs) == 0 {
		return nil
	}
	before := job.Total(allocation.Shares[:node]).CPUs
	host := make([]int, len(cpus))
	for i, cpu := range cpus {
		place, _ := slices.BinarySearch(allocation.Shares[node].CPUs, cpu)
		host[i] = allocation.HostCPUs[(before+place)%len(allocation.HostCPUs)]
	}
	return asSet(host)
}

func asSet(numbers []int) []int {
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
