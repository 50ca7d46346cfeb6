package host

import (
	"runtime"

	"golang.org/x/sys/unix"
)

func detect() Facts {
	memory, _ := unix.SysctlUint64("hw.memsize") // every release has it
	return Facts{CPUs: firstCPUs(runtime.NumCPU()), CPUCount: runtime.NumCPU(), MemoryBytes: int64(memory)}
}

// BootID changes whenever the host starts.
func BootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}

// Affinity is every CPU, as macOS has no masks.
func Affinity() []int { return firstCPUs(runtime.NumCPU()) }
