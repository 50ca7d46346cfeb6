package dispatch

import (
	"os"
	"slices"
	"sync"

	"sloop/compat/job"
	"sloop/runner/choose"
	"sloop/runner/gpu"
	"sloop/runner/host"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// machine is what the dispatcher finds out about the host when it starts.
type machine struct {
	cluster.Host
	boot  string
	build int64
	// owner is the name of the user who runs the dispatcher.
	owner   string
	runners *runners
}

func (d *Dispatcher) inspectHost() machine {
	facts := host.Detect()
	cpus := d.rotated(facts.CPUs, facts.Name)[:facts.CPUCount]
	slices.Sort(cpus)
	m := machine{
		Host: cluster.Host{Name: facts.Name, CPUs: cpus, Memory: job.Megabytes(facts.MemoryBytes >> 20)},
		boot: host.BootID(), build: wire.Build(), runners: &runners{chosen: map[string]string{}},
		owner: d.users.lookUp(job.UID(os.Geteuid()), job.GID(os.Getegid())).User,
	}
	for _, device := range gpu.Discover(d.spool.GPUCache()) {
		m.GPUs = append(m.GPUs, cluster.HostGPU{Type: device.Type, Memory: job.Megabytes(device.MemoryBytes >> 20)})
	}
	return m
}

// runners remembers the runner that each setting came to, as finding out is slow.
type runners struct {
	mu     sync.Mutex
	chosen map[string]string
}

func (r *runners) choose(name string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if chosen, ok := r.chosen[name]; ok {
		return chosen, nil
	}
	chosen, err := choose.Choose(name)
	if err == nil {
		r.chosen[name] = chosen
	}
	return chosen, err
}
