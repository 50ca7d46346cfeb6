package cluster

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"sloop/compat/job"
)

// Source is everything that a description is made from.
type Source struct {
	// Path names the file in errors. Without Text there is no file.
	Path string
	Text []byte
	Host Host
	// Shared is set for the service, where default time and memory limits, fair
	// share, quotas and a process cap are on unless the file says otherwise.
	Shared bool
	// CPUs, Memory, Runner and TimeScale are SLOOP_CPUS, SLOOP_MEMORY,
	// SLOOP_RUNNER and SLOOP_TIME_SCALE as typed. They override the file.
	CPUs, Memory, Runner, TimeScale string
	// Owner is the user of a personal spool, for whom AnyUser then stands.
	Owner string
}

// Bounds on a description.
const (
	// MaxFileSize is the size in bytes of the largest cluster.toml.
	MaxFileSize = 1 << 20
	maxCPUs     = 65533
)

// draft is a cluster that is being read, with the keys that only serve to fill it in.
type draft struct {
	Cluster
	defaultTime  job.Minutes
	hostCPUs     int
	shardsPerGPU int
	excludedGPUs []string
	users        []*userEntry
	// origins has the table from which each entry was read.
	origins map[entryID]*value
}

// ReadFile reads a cluster.toml, and stops just past the size that Parse refuses.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileSize+1))
}

// Parse makes the description. An error names the file, the line and the key.
func Parse(s Source) (*Cluster, error) {
	if len(s.Text) > MaxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d bytes", s.Path, MaxFileSize)
	}
	inFile := func(err error) error { return fmt.Errorf("%s:%w", cmp.Or(s.Path, "cluster.toml"), err) }
	root, err := readDocument(s.Text)
	if err != nil {
		return nil, inFile(err)
	}
	declares := func(name string) bool { return root.at(name) != root && len(root.at(name).items) > 0 }
	d := newDraft(s, declares)
	if err := d.read(root); err != nil {
		return nil, inFile(err)
	}
	if err := d.override(s); err != nil {
		return nil, err
	}
	if err := d.complete(s); err != nil {
		return nil, inFile(root.blame(err))
	}
	return &d.Cluster, nil
}

// newDraft has the defaults for a file that declares the given kinds of table.
func newDraft(s Source, declares func(section string) bool) *draft {
	open := !declares("nodes")
	d := &draft{
		Cluster: Cluster{
			Name: "sloop", Open: open, Shared: s.Shared, Host: s.Host,
			AnyPartition: open && !declares("partitions"), AnyAccount: !declares("accounts"), AnyQOS: !declares("qos"),
			Policy: Policy{
				KillWait: 30 * job.Second, MinJobAge: 5 * job.Minute,
				MaxArraySize: 1001, MaxJobCount: 1_000_000, Backfill: true, TimeScale: 1,
			},
			Priority: Priority{MaxAge: 7 * job.Day, DecayHalfLife: 7 * job.Day},
			Runner:   Runner{Namespaces: true, TotalMemory: s.Host.Memory - min(s.Host.Memory/10, 4<<10)},
		},
		shardsPerGPU: 8,
		origins:      map[entryID]*value{},
	}
	if open {
		d.MaxArraySize = 1_000_001
	}
	if s.Shared {
		d.defaultTime = 24 * 60
		d.DefaultMemPerCPU = evenShare
		d.Priority.AgeWeight, d.Priority.FairShareWeight = 1000, 10000
		d.Runner.MaxProcesses = 4096
		d.PerUser = Quota{Jobs: 10000, Connections: 256, RequestBytes: 16 * megabyte, SpoolBytes: 256 * megabyte}
	}
	return d
}

// evenShare stands for a default memory that is worked out once the nodes are known.
const evenShare job.Megabytes = -1

const leastTimeScale = 0.001

// ParseTimeScale reads the value of SLOOP_TIME_SCALE.
func ParseTimeScale(text string) (scale float64, err error) {
	if err := factorSlot(&scale, leastTimeScale).read(&value{text: text}); err != nil {
		return 0, fmt.Errorf("SLOOP_TIME_SCALE: %w", err)
	}
	return scale, nil
}

// override reads the environment's settings with the rules of their keys.
func (d *draft) override(s Source) error {
	keys := slices.Concat(d.clusterKeys(), d.hostKeys(), d.runnerKeys())
	for _, setting := range []struct{ variable, text, key string }{
		{"SLOOP_CPUS", s.CPUs, "cpus"},
		{"SLOOP_MEMORY", s.Memory, "memory"},
		{"SLOOP_RUNNER", s.Runner, "backend"},
		{"SLOOP_TIME_SCALE", s.TimeScale, "time_scale"},
	} {
		if setting.text == "" {
			continue
		}
		k := keys[slices.IndexFunc(keys, func(k key) bool { return k.name == setting.key })]
		if err := k.read(&value{text: setting.text}); err != nil {
			return fmt.Errorf("%s: %w", setting.variable, err)
		}
	}
	return nil
}
