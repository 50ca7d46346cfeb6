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
	HetPart   int `json:",omitempty"`
	Name      string
	State     State
	StartTime Time
	EndTime   Time    `json:",omitempty"`
	TimeLimit Minutes `json:",omitempty"`
	Shares    []Share
	// Distribution is Slurm's name for the layout of the tasks, as in "Block".
	Distribution string `json:",omitempty"`
	Exit         Exit   `json:",omitempty"`
	// CancelledBy is the uid that cancelled this step alone.
	CancelledBy *UID   `json:",omitempty"`
	SubmitLine  string `json:",omitempty"`
	// ClientPID is the process id of the step's srun.
	ClientPID int `json:",omitempty"`
	Usage
}

// Usage is what a step's processes used, as measured.
type Usage struct {
	UserCPU   Span `json:",omitempty"`
	SystemCPU Span `json:",omitempty"`
	// PeakMemory is the most that all the tasks held together, in bytes.
	PeakMemory int64 `json:",omitempty"`
	// MaxRSS and MaxVM are the peaks of the largest task, in bytes.
	MaxRSS int64 `json:",omitempty"`
	MaxVM  int64 `json:",omitempty"`
	// MaxTask is that task's rank.
	MaxTask     int   `json:",omitempty"`
	DiskRead    int64 `json:",omitempty"`
	DiskWritten int64 `json:",omitempty"`
	MajorFaults int64 `json:",omitempty"`
}
