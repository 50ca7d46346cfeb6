//go:build differential

// Package differential compares a twin with real Slurm. It draws a cluster and requests
// for it, puts each request to both, and shrinks the differences. test/README.md says how to run it.
package differential

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// daemons is the part of every slurm.conf that only runs Slurm on one machine.
//
//go:embed daemons.conf
var daemons string

// Site is a drawn cluster. Its nodes have the names and the GPUs of the reference cluster's.
type Site struct {
	// Settings has the drawn lines of its slurm.conf.
	Settings []string
	// cpus and memory are those of a node without GPUs, to which requests are scaled.
	cpus, memory int
}

// spare is where probe.sh runs jobs of its own.
const spare = `
NodeName=spare NodeAddr=127.0.0.15 Port=6825 CPUs=2 RealMemory=100
PartitionName=spare Nodes=spare
`

// Conf is the whole slurm.conf.
func (s *Site) Conf() string { return daemons + strings.Join(s.Settings, "\n") + spare }

// dice are the source of every choice.
type dice struct{ *rand.Rand }

func (d dice) chance(percent float64) bool { return d.Float64()*100 < percent }

// oneOf picks evenly, so a choice that is listed twice is twice as likely.
func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// maybe is one of the choices, in so many percent of all draws.
func (d dice) maybe(percent float64, choices ...string) string {
	if !d.chance(percent) {
		return ""
	}
	return oneOf(d, choices...)
}

func given(words ...string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func line(words ...string) string { return strings.Join(given(words...), " ") }

// Draw returns the cluster of that number under a seed, and so many requests for it.
// An option whose name holds favoured is drawn far more often than scripts have it.
func Draw(seed, number uint64, requests int, favoured string) (*Site, []Request) {
	d := dice{rand.New(rand.NewPCG(seed, number))}
	s := &Site{}
	nodes := s.drawNodes(d)
	selection, linear := drawSelection(d)
	s.Settings = slices.Concat(selection, given(
		s.drawDefaultMemory(d, 50), s.drawMemoryCap(d, 20),
		d.maybe(35, "EnforcePartLimits=ALL", "EnforcePartLimits=ALL", "EnforcePartLimits=ANY", "EnforcePartLimits=NO"),
		d.maybe(20, "JobRequeue=0"), d.maybe(10, "PriorityFlags=MAX_TRES"),
	), nodes, s.drawPartitions(d, linear))
	drawn := make([]Request, requests)
	for i := range drawn {
		drawn[i] = s.drawRequest(d, favoured)
	}
	return s, drawn
}

func drawSelection(d dice) (settings []string, linear bool) {
	if d.chance(10) {
		return given("SelectType=select/linear", d.maybe(25, "SelectTypeParameters=CR_Memory")), true
	}
	unit := d.maybe(88, "CR_Core_Memory", "CR_Core_Memory", "CR_Core_Memory", "CR_Core", "CR_Core", "CR_CPU_Memory", "CR_CPU")
	if unit == "" {
		return []string{"SelectType=select/cons_tres"}, false
	}
	return []string{"SelectType=select/cons_tres", "SelectTypeParameters=" + unit + d.maybe(8, ",CR_LLN", ",CR_CORE_DEFAULT_DIST_BLOCK")}, false
}

func (s *Site) drawNodes(d dice) []string {
	sockets, cores, threads := oneOf(d, 1, 2, 2), oneOf(d, 2, 4, 4, 6, 8), oneOf(d, 1, 1, 1, 2, 2)
	s.cpus = sockets * cores * threads
	s.memory = s.cpus * oneOf(d, 1000, 1900, 2048, 4000)
	shape := func(cores int) string {
		return fmt.Sprintf("Sockets=%d CoresPerSocket=%d ThreadsPerCore=%d", sockets, cores, threads)
	}
	plain, large := shape(cores), shape(2*cores)
	switch {
	case d.chance(12):
		plain, large = fmt.Sprint("CPUs=", s.cpus), fmt.Sprint("CPUs=", 2*s.cpus)
	case d.chance(50):
		plain, large = fmt.Sprint("CPUs=", s.cpus, " ", plain), fmt.Sprint("CPUs=", 2*s.cpus, " ", large)
	}
	return []string{
		line("NodeName=node[1-2] NodeAddr=127.0.0.[11-12] Port=[6821-6822]", plain, fmt.Sprint("RealMemory=", s.memory), "Features=intel"),
		line("NodeName=gpu1 NodeAddr=127.0.0.13 Port=6823", large, fmt.Sprint("RealMemory=", 2*s.memory), "Features=amd Gres=gpu:a100:4"),
		line("NodeName=gpu2 NodeAddr=127.0.0.14 Port=6824", large, fmt.Sprint("RealMemory=", 2*s.memory), "Features=amd Gres=gpu:v100:2"),
	}
}

func (s *Site) drawDefaultMemory(d dice, percent float64) string {
	share := s.memory / s.cpus
	return d.maybe(percent, fmt.Sprint("DefMemPerCPU=", share), fmt.Sprint("DefMemPerCPU=", share/2), "DefMemPerCPU=512", fmt.Sprint("DefMemPerNode=", s.memory/4))
}

func (s *Site) drawMemoryCap(d dice, percent float64) string {
	share := s.memory / s.cpus
	return d.maybe(percent, fmt.Sprint("MaxMemPerCPU=", share), fmt.Sprint("MaxMemPerCPU=", 2*share), fmt.Sprint("MaxMemPerNode=", s.memory*3/4))
}

func (s *Site) drawPartitions(d dice, linear bool) []string {
	weights := d.maybe(25, `TRESBillingWeights="CPU=1.0,Mem=0.25G,GRES/gpu=8"`, `TRESBillingWeights="CPU=0.5,Mem=0.125G"`, `TRESBillingWeights="CPU=2,GRES/gpu=10"`)
	usual := func() string {
		return line(s.drawDefaultMemory(d, 12), s.drawMemoryCap(d, 10), weights,
			d.maybe(22, "OverSubscribe=NO", "OverSubscribe=EXCLUSIVE", "OverSubscribe=EXCLUSIVE", "OverSubscribe=YES", "OverSubscribe=FORCE:2"))
	}
	perGPU := ""
	if !linear {
		perGPU = line(d.maybe(20, fmt.Sprint("DefMemPerGPU=", s.memory/4)), d.maybe(15, "DefCpuPerGPU=2"))
	}
	return []string{
		line("PartitionName=batch Nodes="+oneOf(d, "node[1-2]", "node[1-2]", "node[1-2],gpu[1-2]"), d.maybe(92, "Default=YES"),
			d.maybe(40, "DefaultTime=01:00:00"), d.maybe(70, "MaxTime=2-00:00:00", "MaxTime=24:00:00", "MaxTime=INFINITE"), usual()),
		line("PartitionName=debug Nodes=node[1-2] MaxTime=01:00:00", d.maybe(50, "MaxNodes=1"), usual()),
		line("PartitionName=gpu Nodes=gpu[1-2]", d.maybe(50, "MaxTime=24:00:00"), perGPU, usual()),
	}
}
