package wire

import (
	"syscall"

	"sloop/compat/job"
)

// Visit is the first message on a connection to a supervisor. One field is set,
// and the supervisor checks the peer for each.
type Visit struct {
	// Adopt makes the connection the supervisor's link. A Report follows.
	Adopt bool `json:",omitempty"`
	// Revive asks for a dispatcher to be started. None is the answer.
	Revive bool `json:",omitempty"`
	// Describe asks for a Description of this job.
	Describe job.ID `json:",omitempty"`
	// Hold claims the job of a salloc or an srun. A Description answers, and
	// HoldEvents follow. The job ends when the holder sends a HoldEnd or hangs up.
	Hold job.ID `json:",omitempty"`
	// Step asks for a step. StepEvents follow, and StepOrders may be sent.
	// Hanging up kills the step.
	Step *StepRequest `json:",omitempty"`
	// Measure asks for the Measurement of this job's running steps.
	Measure job.ID `json:",omitempty"`
}

// Description is a running job, as its supervisor knows it.
type Description struct {
	Refusal    *job.Refusal `json:",omitempty"`
	Components []*job.Job   `json:",omitempty"`
	Setting    *Setting     `json:",omitempty"`
	// Environment is what sloop adds to that of every process of the job.
	Environment []string `json:",omitempty"`
}

// Measurement is the usage so far of a job's running steps.
type Measurement struct {
	Refusal *job.Refusal `json:",omitempty"`
	Steps   []*job.Step  `json:",omitempty"`
}

// HoldEnd gives a job up.
type HoldEnd struct {
	Exit job.Exit `json:",omitempty"`
	// Detach leaves the job running, as salloc --no-shell does.
	Detach bool `json:",omitempty"`
}

// HoldEvent tells a holder about its job.
type HoldEvent struct {
	// Revoked is the state in which the job is being ended by someone else.
	Revoked job.State `json:",omitempty"`
	Message string    `json:",omitempty"`
}

// StepRequest asks for the resources of a step.
type StepRequest struct {
	Job  job.ID
	Name string
	job.Resources
	TimeLimit job.Minutes `json:",omitempty"`
	Overlap   bool        `json:",omitempty"`
	Exact     bool        `json:",omitempty"`
	// Immediate refuses a step that would have to wait.
	Immediate  bool   `json:",omitempty"`
	SubmitLine string `json:",omitempty"`
}

// StepEvent goes from the supervisor to srun. One field is set.
type StepEvent struct {
	Refusal *job.Refusal `json:",omitempty"`
	// Waiting says that other steps hold what this one needs.
	Waiting bool `json:",omitempty"`
	// Granted says that the step exists, and waits for its tasks.
	Granted *StepGrant `json:",omitempty"`
	Exited  []TaskExit `json:",omitempty"`
	// Log is a line that Slurm's step daemon would write to the step's stderr.
	Log string `json:",omitempty"`
	// Ended is the last event.
	Ended *job.Step `json:",omitempty"`
}

// StepGrant is a step and the place of each of its tasks, by rank.
type StepGrant struct {
	Step  *job.Step
	Tasks []TaskPlace
}

// TaskPlace is where a task runs.
type TaskPlace struct {
	// Node indexes the step's shares.
	Node int `json:",omitempty"`
	// GPUs are the node's numbers for the GPUs that the task sees.
	GPUs []int `json:",omitempty"`
}

// TaskExit is the end of a task.
type TaskExit struct {
	Rank        int
	Exit        job.Exit `json:",omitempty"`
	OutOfMemory bool     `json:",omitempty"`
}

// StepOrder goes from srun to the supervisor. One field is set.
type StepOrder struct {
	// Start brings the task's descriptors: 0, 1, 2, and any more from 3 on.
	Start  *TaskStart     `json:",omitempty"`
	Signal syscall.Signal `json:",omitempty"`
}

// TaskStart starts one task.
type TaskStart struct {
	Rank        int
	Argv        []string
	Environment job.Environment
	Dir         string
	Umask       uint32       `json:",omitempty"`
	Limits      []job.Rlimit `json:",omitempty"`
	// Terminal makes descriptor 0 the task's controlling terminal.
	Terminal bool `json:",omitempty"`
}
