package cluster

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Selection is how nodes are divided among jobs: Slurm's SelectType and its parameters.
type Selection struct {
	Unit Unit
	// IgnoresMemory lets jobs share a node whatever memory they ask for.
	IgnoresMemory bool
	// LeastLoaded is a partition's LeastLoaded for all of them.
	LeastLoaded bool
}

// Unit is the least that a job is given of a node.
type Unit string

// The units. The empty one is a core.
const (
	UnitCPU  Unit = "cpu"
	UnitNode Unit = "node"
)

// Enforcement says when a job that breaks the limits of its partitions is refused, and not left to wait.
type Enforcement string

// The enforcements. Under the empty one, a job must suit all of its partitions.
const (
	EnforceAny  Enforcement = "any"
	EnforceNone Enforcement = "no"
)

// Sizing is what the cluster or a partition gives a job unasked, and how much memory it allows. Zero is not set.
type Sizing struct {
	DefaultMemPerCPU job.Megabytes
	// DefaultMemPerNode may be AllMemory.
	DefaultMemPerNode job.Megabytes
	DefaultMemPerGPU  job.Megabytes
	DefaultCPUsPerGPU int
	MaxMemPerCPU      job.Megabytes
	MaxMemPerNode     job.Megabytes
}

// AllMemory is a default of all that a node has.
const AllMemory job.Megabytes = -1

// Over returns s, with what it leaves open taken from base.
func (s Sizing) Over(base Sizing) Sizing {
	if s.DefaultMemPerCPU == 0 && s.DefaultMemPerNode == 0 {
		s.DefaultMemPerCPU, s.DefaultMemPerNode = base.DefaultMemPerCPU, base.DefaultMemPerNode
	}
	if s.MaxMemPerCPU == 0 && s.MaxMemPerNode == 0 {
		s.MaxMemPerCPU, s.MaxMemPerNode = base.MaxMemPerCPU, base.MaxMemPerNode
	}
	s.DefaultMemPerGPU, s.DefaultCPUsPerGPU = cmp.Or(s.DefaultMemPerGPU, base.DefaultMemPerGPU), cmp.Or(s.DefaultCPUsPerGPU, base.DefaultCPUsPerGPU)
	return s
}

// JobDefaults lists the defaults for each GPU as scontrol does.
func (s Sizing) JobDefaults() string {
	var items []string
	if s.DefaultCPUsPerGPU > 0 {
		items = append(items, fmt.Sprint("DefCpuPerGPU=", s.DefaultCPUsPerGPU))
	}
	if s.DefaultMemPerGPU > 0 {
		items = append(items, fmt.Sprint("DefMemPerGPU=", s.DefaultMemPerGPU))
	}
	return strings.Join(items, ",")
}

func (s *Sizing) keys(usual, usualPerCPU string) []key {
	return []key{
		{"default_mem_per_cpu", memorySlot(&s.DefaultMemPerCPU), usualPerCPU, "The memory, for each CPU, of a job that asks for none."},
		{"default_mem_per_node", memoryOrAllSlot(&s.DefaultMemPerNode), usual, "The same for each node, or `\"all\"` for all that the node has. It comes before `default_mem_per_cpu`."},
		{"default_mem_per_gpu", memorySlot(&s.DefaultMemPerGPU), usual, "The same for each GPU. It comes before both."},
		{"default_cpus_per_gpu", rangeSlot(&s.DefaultCPUsPerGPU, 0, maxCPUs), usual, "The CPUs, for each GPU, of a job that gives no `--cpus-per-task`."},
		{"max_mem_per_cpu", memorySlot(&s.MaxMemPerCPU), usual, "A job that asks for more is given more CPUs."},
		{"max_mem_per_node", memorySlot(&s.MaxMemPerNode), usual, "The most memory of a job on each node."},
	}
}

func memoryOrAllSlot(field *job.Megabytes) slot {
	size := memorySlot(field)
	return slot{size.kind, func(v *value) error {
		if strings.EqualFold(strings.TrimSpace(v.text), "all") {
			*field = AllMemory
			return nil
		}
		return size.read(v)
	}, func() string {
		if *field == AllMemory {
			return quote("all")
		}
		return size.write()
	}}
}

// Oversubscription lets several jobs of a partition run on one CPU. The zero one does not.
type Oversubscription struct {
	// Jobs is how many may.
	Jobs int
	// Forced has it hold for the jobs that did not ask for it with --oversubscribe.
	Forced bool
}

// ParseOversubscription reads NO, YES or FORCE, of which the last two may have a count, as in FORCE:2.
func ParseOversubscription(text string) (Oversubscription, error) {
	const usual, most = "4", 32767
	word, count, counted := strings.Cut(strings.ToUpper(text), ":")
	if !counted {
		count = usual
	}
	switch jobs, err := strconv.Atoi(count); {
	case word == "NO" && !counted:
		return Oversubscription{}, nil
	case word != "YES" && word != "FORCE" || err != nil || jobs < 1 || jobs > most:
		return Oversubscription{}, fmt.Errorf(`%q is not "no", "yes" or "force", with a count of jobs such as "force:2"`, text)
	case word == "YES" && jobs == 1:
		return Oversubscription{}, nil
	default:
		return Oversubscription{jobs, word == "FORCE"}, nil
	}
}

func (o Oversubscription) String() string {
	switch {
	case o.Forced:
		return fmt.Sprint("FORCE:", o.Jobs)
	case o.Jobs > 0:
		return fmt.Sprint("YES:", o.Jobs)
	}
	return "NO"
}

// Plugin is Slurm's SelectType.
func (s Selection) Plugin() string {
	if s.Unit == UnitNode {
		return "select/linear"
	}
	return "select/cons_tres"
}

// Parameters is Slurm's SelectTypeParameters, which may be empty.
func (s Selection) Parameters() string {
	text := map[Unit]string{"": "CR_Core", UnitCPU: "CR_CPU", UnitNode: "CR"}[s.Unit]
	if !s.IgnoresMemory {
		text += "_Memory"
	}
	if text == "CR" {
		return ""
	}
	if s.LeastLoaded {
		text += ",CR_LLN"
	}
	return text
}

// AccountingEnforcement is Slurm's AccountingStorageEnforce, which may be empty.
func (c *Cluster) AccountingEnforcement() string {
	switch {
	case c.AnyAccount && c.AnyQOS:
		return ""
	case c.IgnoresLimits && c.AnyQOS:
		return "associations"
	case c.IgnoresLimits:
		return "associations,qos"
	case c.AnyQOS:
		return "associations,limits"
	}
	return "associations,limits,qos"
}
