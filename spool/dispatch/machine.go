package dispatch

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/runner/gpu"
	"sloop/runner/host"
	"sloop/spool/cluster"
	"sloop/spool/live"
	"sloop/spool/wire"
)

// machine is what the dispatcher finds out about the host when it starts.
type machine struct {
	// Facts has the CPUs in the order in which this queue takes them.
	host.Facts
	gpus  []gpu.Device
	boot  string
	build int64
	// owner is the name of the user who runs the dispatcher.
	owner   string
	runners *runners
}

func (d *dispatcher) inspectHost(facts host.Facts, config live.Config) machine {
	facts.CPUs = config.Rotated(facts.CPUs)
	return machine{
		Facts: facts, gpus: gpu.Discover(d.spool.GPUCache()),
		boot: host.BootID(), build: wire.Build(), runners: &runners{chosen: map[string]string{}},
		owner: d.users.lookUp(job.UID(os.Geteuid()), job.GID(os.Getegid())).User,
	}
}

// offer is the part of the machine that the commands with these settings may use.
func (m *machine) offer(settings wire.Settings) cluster.Host {
	allowed := strings.FieldsFunc(settings.Affinity, func(r rune) bool { return r == ',' || r == '\n' })
	cpus := slices.DeleteFunc(slices.Clone(m.CPUs), func(cpu int) bool { return !slices.Contains(allowed, strconv.Itoa(cpu)) })
	if len(cpus) == 0 {
		cpus = slices.Clone(m.CPUs)
	}
	offered := cluster.Host{Name: m.Name, CPUs: cpus[:min(len(cpus), m.CPUCount)], Memory: job.Megabytes(m.MemoryBytes >> 20)}
	slices.Sort(offered.CPUs)
	var visible []int
	for line := range strings.SplitSeq(settings.HiddenGPUs, "\n") {
		variables := map[string]string{}
		for entry := range strings.SplitSeq(line, ";") {
			name, value, _ := strings.Cut(entry, "=")
			variables[name] = value
		}
		visible = append(visible, gpu.Visible(m.gpus, variables)...)
	}
	hasCard := slices.ContainsFunc(m.gpus, func(d gpu.Device) bool { return !d.Integrated })
	for i, device := range m.gpus {
		real := cluster.HostGPU{Type: device.Type, Memory: job.Megabytes(device.MemoryBytes >> 20), UUID: device.UUID}
		if !slices.Contains(visible, i) {
			real.Withheld = "it is not among those of " + strings.Trim(strings.ReplaceAll(settings.HiddenGPUs, "\n", ""), ";")
		} else if device.Integrated && hasCard {
			real.Withheld = "it is the processor's graphics"
		}
		offered.GPUs = append(offered.GPUs, real)
	}
	return offered
}
