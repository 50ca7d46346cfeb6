// Package host finds out what this machine, or this container, has to offer.
package host

import (
	"os"
	"strings"
)

// Facts describe the host.
type Facts struct {
	// Name has no domain.
	Name string
	// CPUs are the numbers of the CPUs that we may use, ascending.
	CPUs []int
	// CPUCount is how many of them we may keep busy: fewer under a CPU quota.
	CPUCount int
	// MemoryBytes is the host's memory, or our cgroup's limit if that is lower.
	MemoryBytes int64
}

// Detect reads the facts. It starts no program.
func Detect() Facts {
	facts := detect()
	name, _ := os.Hostname()
	facts.Name, _, _ = strings.Cut(name, ".")
	if facts.Name == "" {
		facts.Name = "localhost"
	}
	return facts
}

func firstCPUs(count int) []int {
	cpus := make([]int, count)
	for i := range cpus {
		cpus[i] = i
	}
	return cpus
}
