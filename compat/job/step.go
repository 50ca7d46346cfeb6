package job

import (
	"math"
	"strconv"
)

// StepID numbers the steps of a job from 0.
type StepID uint32

// The steps that have a name and no number.
const (
	InteractiveStep StepID = math.MaxUint32 - 5 + iota
	BatchStep
	ExternStep
)

// Numbered reports whether srun made the step.
func (s StepID) Numbered() bool { return s < InteractiveStep }

func (s StepID) String() string {
	switch s {
	case InteractiveStep:
		return "interactive"
	case BatchStep:
		return "batch"
	case ExternStep:
		return "extern"
	}
	return strconv.FormatUint(uint64(s), 10)
}

// Step is the record of a step. Like a Job, it is immutable once handed on.
type Step struct {
	ID StepID
	// HetPart is 1 more than the step's component in a heterogeneous step, or 0.
	HetPart   int
	Name      string
	State     State
	StartTime Time
	EndTime   Time
	TimeLimit Minutes
	Shares    []Share
	// Distribution is Slurm's name for the layout of the tasks, as in "Block".
	Distribution string
	Exit         Exit
	// CancelledBy is the uid that cancelled this step alone.
	CancelledBy *UID
	SubmitLine  string
	// ClientPID is the process id of the step's srun.
	ClientPID int
	// PIDs are the running tasks. Only a measurement has them.
	PIDs []int
	Usage
	StepNotes
}

// StepNotes are those of a step's options that are kept only to be shown back,
// each in Slurm's form, or empty.
type StepNotes struct {
	// Stdin, Stdout and Stderr are file name patterns. Relative ones are under WorkDir.
	Stdin, Stdout, Stderr string
	WorkDir               string
	Network               string
	// CPUFrequency has the form of a job's NoteCPUFreq.
	CPUFrequency string

	CPUsPerTRES, MemoryPerTRES            string
	TRESBind, TRESFrequency               string
	TRESPerStep, TRESPerNode, TRESPerTask string
}

// MaxPretendCPUs is the most CPUs or tasks that a job of the open cluster may have.
const MaxPretendCPUs = 1 << 18

// MaxStepTasks is the most tasks that one step may have.
const MaxStepTasks = 10_000

// StepShape is what a step asks of its job, once srun has settled the defaults
// that it takes from the job's variables.
type StepShape struct {
	// Resources has 0 Tasks for as many as fill the nodes. With no memory, the step
	// may use all of the job's. An arbitrary distribution has a node for each rank
	// in NodeList.
	Resources
	// InheritsGRES is set where no option speaks of generic resources, so that the
	// step has the job's.
	InheritsGRES bool
	// Exact takes only the CPUs that the tasks need, and not all that the job
	// has on the step's nodes.
	Exact bool
	// Overlap shares everything with other steps, and holds nothing.
	Overlap bool
	// Launcher is --external-launcher: it overlaps, and has the whole of its nodes.
	Launcher bool
	// Interactive is salloc's shell: one task that overlaps, on the first node.
	Interactive bool
	// Relative is the index among the job's nodes of the step's first.
	Relative *int
	// GPUBind is the value of --gpu-bind, given or implied, as in "per_task:1".
	GPUBind string
	// CPUBind is the value of --cpu-bind.
	CPUBind string
}

// CPUCount is how many CPUs the step asks for in all, or 0 where that follows
// only from its layout.
func (s *StepShape) CPUCount() int {
	if s.CPUsPerGPU == 0 || s.GPUCount() == 0 {
		return s.Tasks * max(1, s.CPUsPerTask)
	}
	return s.gpuCount(0) * s.CPUsPerGPU
}

// GPUCount is how many GPUs the step asks for in all, on the fewest nodes that it may have.
func (s *StepShape) GPUCount() int { return s.gpuCount(max(1, s.Tasks)) }

func (s *StepShape) gpuCount(tasks int) int {
	times := [...]int{PerJob: 1, PerNode: max(1, s.MinNodes), PerTask: tasks}
	gpus := 0
	for _, asked := range s.GRES {
		if asked.Name == GPU && int(asked.Per) < len(times) {
			gpus = max(gpus, int(min(asked.Count, MaxStepTasks))*times[asked.Per])
		}
	}
	return gpus
}

// TaskPlace is where a task runs.
type TaskPlace struct {
	// Node indexes the step's shares.
	Node int
	// CPUs and GPUs are the node's numbers for those that the task is bound to.
	CPUs []int
	GPUs []int
}

// Usage is what a step's processes used, as measured.
type Usage struct {
	UserCPU   Span
	SystemCPU Span
	// PeakMemory is the most that all the tasks held together, in bytes.
	PeakMemory int64
	// MaxRSS and MaxVM are the peaks of the largest task, in bytes.
	MaxRSS int64
	MaxVM  int64
	// MaxTask is that task's rank.
	MaxTask     int
	DiskRead    int64
	DiskWritten int64
	MajorFaults int64
	// Spreads is nil for a step of one task.
	Spreads *Spreads
}
