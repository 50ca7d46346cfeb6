package host

import (
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func detect() Facts {
	var system unix.Sysinfo_t
	_ = unix.Sysinfo(&system) // it fails only for a bad address
	cpus := Affinity()
	quota, memory := cgroupLimits(os.DirFS("/"))
	return Facts{CPUs: cpus, CPUCount: min(len(cpus), quota), MemoryBytes: min(int64(system.Totalram)*int64(system.Unit), memory)}
}

// Affinity honours the mask that we inherited, as nproc does: under taskset, or
// in another scheduler's allocation, it is all that says which CPUs are ours.
func Affinity() (cpus []int) {
	var mask unix.CPUSet
	if unix.SchedGetaffinity(0, &mask) != nil {
		return firstCPUs(runtime.NumCPU())
	}
	for cpu, count := 0, mask.Count(); len(cpus) < count; cpu++ {
		if mask.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// cgroupLimits returns the tightest limits of our cgroups and their ancestors, of
// either version. A container on version 1 has its own cgroup mounted as the
// root, which the walk upwards ends at.
func cgroupLimits(root fs.FS) (cpus int, memory int64) {
	cpus, memory = math.MaxInt, math.MaxInt64
	for line := range strings.Lines(readText(root, "proc/self/cgroup")) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(parts) != 3 {
			continue
		}
		controllers := strings.Split(parts[1], ",")
		for dir := path.Clean("/" + parts[2]); ; dir = path.Dir(dir) {
			read := func(name string) string { return readText(root, path.Join("sys/fs/cgroup", parts[1], dir, name)) }
			switch {
			case parts[1] == "":
				quota, period, _ := strings.Cut(read("cpu.max"), " ")
				cpus, memory = min(cpus, wholeCPUs(quota, period)), min(memory, limit(read("memory.max")))
			case slices.Contains(controllers, "cpu"):
				cpus = min(cpus, wholeCPUs(read("cpu.cfs_quota_us"), read("cpu.cfs_period_us")))
			case slices.Contains(controllers, "memory"):
				memory = min(memory, limit(read("memory.limit_in_bytes")))
			}
			if dir == "/" {
				break
			}
		}
	}
	return cpus, memory
}

// limit reads a number. A missing file, "max" and -1 are no limit.
func limit(text string) int64 {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && number > 0 {
		return number
	}
	return math.MaxInt64
}

func wholeCPUs(quota, period string) int {
	if limit(quota) == math.MaxInt64 {
		return math.MaxInt
	}
	return int((limit(quota)-1)/limit(period) + 1)
}

func readText(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(data))
}

// BootID changes whenever the host starts. It is empty where /proc does not say.
func BootID() string { return readText(os.DirFS("/"), "proc/sys/kernel/random/boot_id") }
