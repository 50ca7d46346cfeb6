package host

import (
	"math"
	"testing"
	"testing/fstest"
)

func TestCgroupLimits(t *testing.T) {
	for name, c := range map[string]struct {
		own    string
		files  map[string]string
		cpus   int
		memory int64
	}{
		"none":           {"0::/\n", map[string]string{"cpu.max": "max 100000\n", "memory.max": "max\n"}, math.MaxInt, math.MaxInt64},
		"v2 container":   {"0::/\n", map[string]string{"cpu.max": "150000 100000\n", "memory.max": "4096\n"}, 2, 4096},
		"v2 ancestor":    {"0::/a/b\n", map[string]string{"a/memory.max": "4096\n", "a/b/memory.max": "8192\n", "a/b/cpu.max": "1000 100000"}, 1, 4096},
		"v1, none":       {"1:cpu:/\n", map[string]string{"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, math.MaxInt, math.MaxInt64},
		"v1 on the host": {"4:memory:/a\n", map[string]string{"memory/a/memory.limit_in_bytes": "4096\n"}, math.MaxInt, 4096},
		"v1 container": {"4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\n", map[string]string{
			"memory/memory.limit_in_bytes": "4096\n", "cpu,cpuacct/cpu.cfs_quota_us": "300000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
		}, 3, 4096},
	} {
		root := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.own)}}
		for file, text := range c.files {
			root["sys/fs/cgroup/"+file] = &fstest.MapFile{Data: []byte(text)}
		}
		if cpus, memory := cgroupLimits(root); cpus != c.cpus || memory != c.memory {
			t.Errorf("%s: got %d CPUs and %d bytes", name, cpus, memory)
		}
	}
}
