package release

import (
	"slices"
	"strings"
)

// Trait is something that only some releases do.
type Trait uint8

// The traits. The table says what each is.
const (
	MakesLogDirectories Trait = iota
	ListsNodeCounts
	ChoosesFromNodeList
	StepsInheritCPUs
	SlashAfterGRES
	ExclusiveTopology
	SeveralQOS
	LoginTakesValue
	ReplacesMailType
	StampsLogLines
	StrayWordInEstimate
	RequeueTakesValue
	RefusesOversizedJobs
	OneGPUSpelling
	StallsLoneTasks
)

// span is the releases from first to last.
type span struct{ first, last Version }

func (s span) has(v Version) bool { return s.first <= v.Release() && v.Release() <= s.last }

// 22.05, 24.11 and 26.05 were run. The bounds between them are those of Slurm's release notes and manuals.
var traits = [...]span{
	// A missing directory of --output or --error is made.
	MakesLogDirectories: {V2302, Latest},
	// --nodes takes a list such as 1,2,4.
	ListsNodeCounts: {V2302, Latest},
	// --nodelist may name more nodes than --nodes asks for.
	ChoosesFromNodeList: {V2302, Latest},
	// srun takes the job's --cpus-per-task, and not only SRUN_CPUS_PER_TASK. Both go in SLURM_TRES_PER_TASK.
	StepsInheritCPUs: {V2311, Latest},
	// squeue and scontrol write gres/gpu:1, and not gres:gpu:1.
	SlashAfterGRES: {V2311, Latest},
	// --exclusive takes topo.
	ExclusiveTopology: {V2405, Latest},
	// --qos takes a list.
	SeveralQOS: {V2411, Latest},
	// --get-user-env takes a timeout and a mode.
	LoginTakesValue: {Oldest, V2411},
	// A second --mail-type replaces the first, and does not add to it.
	ReplacesMailType: {V2505, Latest},
	// An error in a job's log begins with the time, and not "slurmstepd", and a cancellation names its
	// signal. The notes are silent on when that began after 24.11.
	StampsLogLines: {V2505, Latest},
	// --test-only says "a using". The notes are silent on that too.
	StrayWordInEstimate: {V2505, Latest},
	// --requeue takes expedite.
	RequeueTakesValue: {V2511, Latest},
	// Under EnforcePartLimits=NO, a job that is larger than its partition is refused, and does not wait. The notes
	// are silent on when that began after 22.05.
	RefusesOversizedJobs: {V2302, V2505},
	// --gres=gpu and --gpus-per-node exclude each other.
	OneGPUSpelling: {V2605, Latest},
	// A job of one task and a larger --ntasks-per-node never starts, or with GPUs is refused. When that began after 24.11 is assumed.
	StallsLoneTasks: {V2505, Latest},
}

// options has those of sbatch, salloc and srun that not every release has. COMMAND: confines one to a command.
var options = [...]struct {
	span
	names string
}{
	{span{Oldest, V2311}, "power"},
	{span{Oldest, V2405}, "salloc:get-user-env"},
	{span{V2302, Latest}, "container-id extra tres-per-task"},
	{span{V2311, Latest}, "external-launcher treewidth tres-bind"},
	{span{V2405, Latest}, "sbatch:resv-ports salloc:resv-ports segment stepmgr"},
	{span{V2411, Latest}, "oom-kill-step"},
	{span{V2505, Latest}, "external wait-for-children"},
	{span{V2511, Latest}, "consolidate-segments resources spread-segments"},
	{span{V2605, Latest}, "async container-type ignore-signals mem-update srun:parsable"},
}

// patterns has the letters of file name patterns that not every release has.
var patterns = [...]struct {
	span
	letters string
}{
	{span{V2411, Latest}, "b"},
	{span{V2511, Latest}, "rS"},
}

// Has reports whether v has a trait.
func (v Version) Has(t Trait) bool { return traits[t].has(v) }

// HasOption reports whether a command of v has the option of that long name, given that some release has it.
func (v Version) HasOption(command, long string) bool {
	for _, o := range options {
		if !o.has(v) && strings.Contains(o.names, long) {
			if names := strings.Fields(o.names); slices.Contains(names, long) || slices.Contains(names, command+":"+long) {
				return false
			}
		}
	}
	return true
}

// HasPattern reports whether v fills in that letter of a file name pattern, given that some release does.
func (v Version) HasPattern(letter byte) bool {
	for _, p := range patterns {
		if !p.has(v) && strings.IndexByte(p.letters, letter) >= 0 {
			return false
		}
	}
	return true
}

// DataParser is the last number of the version in which --json answers by default: 42 is v0.0.42.
func (v Version) DataParser() int { return 38 + slices.Index(All(), v.Release()) }

// Protocol is the number of v's messages, which sacctmgr shows.
func (v Version) Protocol() int { return v.DataParser() << 8 }
