// Package cluster owns the description of the cluster that jobs see: read from
// cluster.toml or made up from the host, with the administrator's changes on top.
package cluster

import (
	"slices"
	"sloop/compat/job"
	"sloop/compat/release"
	"strings"
)

// Cluster is a complete description, with every default filled in. It is
// immutable: a change makes a new one.
type Cluster struct {
	Name string
	// Open is set where no nodes were described: the one node is the host, and
	// requests are adapted to it.
	Open bool
	// AnyPartition, AnyAccount and AnyQOS are set where that list is open, so
	// that an unknown name is accepted and behaves as the default one.
	AnyPartition bool
	AnyAccount   bool
	AnyQOS       bool
	// Shared is set for the service, which has many users.
	Shared bool

	Host Host
	Policy
	Priority Priority
	Delays   Delays
	Runner   Runner
	Site     Site
	PerUser  Quota

	Nodes        []Node
	Partitions   []Partition
	Licenses     []job.License
	QOS          []QOS
	Accounts     []Account
	Associations []Association
	// Detached holds the accounts that are so marked, which are not among Accounts.
	Detached     []Account
	Users        []User
	Reservations []Reservation
	// OtherClusters and WCKeys come only from sacctmgr.
	OtherClusters []OtherCluster
	WCKeys        []WCKey
}

// Host is the real machine, as far as jobs may use it.
type Host struct {
	Name string
	// CPUs are the numbers of the real CPUs that we may run on.
	CPUs   []int
	Memory job.Megabytes
	// GPUs is empty where there are none, or where GPUs are only pretended.
	GPUs []HostGPU
}

// HostGPU is a real GPU or MIG slice.
type HostGPU struct {
	Type   string
	Memory job.Megabytes
	UUID   string
	// Withheld says why no job gets it, if none does. It keeps its place, by which running jobs know theirs.
	Withheld string
}

// OfferedGPUs indexes those that jobs may get.
func (h *Host) OfferedGPUs() (offered []int) {
	for i, gpu := range h.GPUs {
		if gpu.Withheld == "" {
			offered = append(offered, i)
		}
	}
	return offered
}

// Is reports whether a site's name for a type, such as a100_80g or rtx4090, fits the GPU.
func (g HostGPU) Is(kind string) bool {
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' })
	}
	own := words(g.Type)
	return !slices.ContainsFunc(words(kind), func(word string) bool {
		for i := range own {
			if own[i] == word || own[i] == word+"b" || i > 0 && own[i-1]+own[i] == word {
				return false
			}
		}
		return true
	})
}

// Policy holds the cluster-wide rules.
type Policy struct {
	Slurm     release.Version
	KillWait  job.Span
	MinJobAge job.Span
	// MaxArraySize is one more than the highest index allowed.
	MaxArraySize uint32
	MaxJobCount  int
	// Sizing holds where a partition has none. With no default, a job that asks for no memory has no cap.
	Sizing
	Selection       Selection
	PartitionLimits Enforcement
	// NeedsPartition leaves the cluster without a default partition, unless one is marked so.
	NeedsPartition bool
	// IgnoresLimits leaves those of accounts and QOS without effect.
	IgnoresLimits bool
	// NoRequeue runs again only the jobs that ask for it.
	NoRequeue          bool
	KeepJobEnvironment bool
	Backfill           bool
	Preempt            PreemptType
	// PreemptMode holds for a QOS that has none of its own.
	PreemptMode PreemptMode
	// TimeScale is that of a job whose submitter gives none, and the pace at which usage fades.
	TimeScale float64
}

// PreemptType is what decides who may preempt whom.
type PreemptType string

// The types of preemption. The empty one is none.
const (
	PreemptByPartition PreemptType = "partition"
	PreemptByQOS       PreemptType = "qos"
)

// PreemptMode is what happens to a preempted job.
type PreemptMode string

// The modes of preemption. The empty one is off.
const (
	PreemptSuspend PreemptMode = "suspend"
	PreemptRequeue PreemptMode = "requeue"
	PreemptCancel  PreemptMode = "cancel"
)

// Priority weighs the factors of a job's priority.
type Priority struct {
	// FIFO orders jobs by submission alone, as priority/basic does.
	FIFO              bool
	AgeWeight         uint32
	FairShareWeight   uint32
	SizeWeight        uint32
	PartitionWeight   uint32
	QOSWeight         uint32
	AssociationWeight uint32
	FavorSmall        bool
	// BillsLargest is Slurm's MAX_TRES.
	BillsLargest  bool
	MaxAge        job.Span
	DecayHalfLife job.Span
}

// Delays are the waits that Slurm has and sloop needs not, for testing code that must
// cope with them. A job's time scale shortens each.
type Delays struct {
	// Start is how long a new batch job waits before the scheduler sees it.
	Start job.Span
	// Requeue is how long a job that has run waits before it may run again.
	Requeue job.Span
	// Accounting is how far sacct lags behind the queue.
	Accounting job.Span
}

// Runner says how jobs are confined.
type Runner struct {
	// Backend names a runner, or is empty for the best that works.
	Backend string
	// PretendGPUs numbers GPUs as Slurm does, whatever the host has.
	PretendGPUs bool
	// GPUsFromZero numbers each job's pretend GPUs from 0, as Slurm's ConstrainDevices does.
	GPUsFromZero bool
	// Namespaces lets nodes differ, and a site's paths be mounted.
	Namespaces bool
	// MaxProcesses caps the processes and threads of each job.
	MaxProcesses int
	// MemoryUnenforced lets a job and its steps hold more memory than they asked for.
	MemoryUnenforced bool
	// TotalMemory caps all jobs together.
	TotalMemory job.Megabytes
	// JobMemory is what a job of a described cluster is taken to use of that, whatever it asks for.
	JobMemory job.Megabytes
	// ContainerEngine names an engine, or is empty for the first one found.
	ContainerEngine string
}

// Site holds what a site adds around its jobs.
type Site struct {
	Prolog      string
	Epilog      string
	MailProgram string
	// SubmitFilter may refuse or rewrite each new job.
	SubmitFilter string
	// JobStats leaves slurm-JOBID.stats beside a job's output.
	JobStats bool
	// Unguarded lets a job go on in the wrong directory, or remove the wrong files, as Slurm does.
	Unguarded bool
	// Modules, if not nil, is every module that can be loaded.
	Modules map[string]Module
}

// Module is what loading a module does.
type Module struct {
	// Prepend puts directories in front of variables such as PATH.
	Prepend map[string][]string
	Set     map[string]string
	// Source has the files that the shell which loads it sources.
	Source []string
}

// Quota bounds what one user may take of the service. Zero is no bound.
type Quota struct {
	Jobs         int
	Connections  int
	RequestBytes int64
	SpoolBytes   int64
}

// MostRunningJobs is how many the host has memory for, or 0 for any number.
func (c *Cluster) MostRunningJobs() int {
	if r := &c.Runner; !c.Open && r.JobMemory > 0 && r.TotalMemory > 0 {
		return int(max(1, r.TotalMemory/r.JobMemory))
	}
	return 0
}
