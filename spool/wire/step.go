package wire

import (
	"syscall"

	"sloop/compat/job"
	"sloop/spool/site"
)

// Visit is the first message on a connection to a supervisor. One field is set,
// and the supervisor checks the peer for each.
type Visit struct {
	// Adopt makes the connection the supervisor's link. A Report follows.
	Adopt bool
	// Revive asks for a dispatcher to be started. None is the answer.
	Revive bool
	// Describe asks for a Description of this job.
	Describe job.ID
	// Hold claims the job of a salloc or an srun. A Description answers, and
	// HoldEvents follow. The job ends when the holder sends a HoldEnd or hangs up.
	Hold job.ID
	// Step asks for a step. StepEvents follow, and StepOrders may be sent.
	// Hanging up kills the step.
	Step *StepRequest
	// Attach asks to be put through to the srun of a step. An Attachment answers.
	Attach *StepName
	// Modules says that this job wants a module. A Description answers, and where
	// the site has none, the job is told so.
	Modules job.ID
	// Measure asks for the Measurement of this job's running steps.
	Measure job.ID
	// Stop has the guard end a batch job. A Description answers.
	Stop *GuardStop
}

// GuardStop says why a job must not go on.
type GuardStop struct {
	Job job.ID
	// Cause is for the job's record, and Log for its error log.
	Cause, Log string
}

// Description is a running job, as its supervisor knows it.
type Description struct {
	Refusal    *job.Refusal
	Components []*job.Job
	Setting    *Setting
	// Environment leads the commands of salloc's own child back to the job. The
	// supervisor itself adds it to a task's.
	Environment []string
	Places      site.Places
	// Path is what that child needs on its PATH.
	Path string
}

// StepName names a step of a job, or of one component of a heterogeneous job.
type StepName struct {
	Job  job.ID
	Step job.StepID
}

// Attachment answers an Attach. Unless it is a refusal, it brings one end of a
// new socket pair, whose other end goes to the step's srun.
type Attachment struct {
	Refusal *job.Refusal
	Granted *StepGrant
}

// Measurement is the usage so far of a job's running steps.
type Measurement struct {
	Refusal *job.Refusal
	Steps   []*job.Step
}

// HoldEnd gives a job up.
type HoldEnd struct {
	Exit job.Exit
	// Detach leaves the job running, as salloc --no-shell does.
	Detach bool
}

// HoldEvent tells a holder about its job.
type HoldEvent struct {
	// Revoked is the state in which the job is being ended by someone else.
	Revoked job.State
	Message string
}

// StepRequest asks for the resources of a step in one job, or in one component.
// A step over several components is a request for each.
type StepRequest struct {
	Job  job.ID
	Name string
	job.StepShape
	TimeLimit job.Minutes
	// Container, if set, is where the tasks run.
	Container *job.Container
	// Number is set by the later parts of a heterogeneous step, to the number
	// that the first was granted.
	Number *job.StepID
	// HetPart is recorded as the step's.
	HetPart int
	// Immediate refuses a step that would have to wait.
	Immediate bool
	// OOMKillsStep ends the whole step when one task runs out of memory.
	OOMKillsStep bool
	// NoKill has the step go on without the tasks of a node that fails.
	NoKill bool
	// Login marks the step of an ssh. Its status is for its caller alone to judge, and what
	// it leaves in the background lives as long as the job.
	Login      bool
	SubmitLine string
	Notes      job.StepNotes
}

// MaxStepText is how much of a step's name and command line is recorded.
const MaxStepText = 8 << 10

// StepEvent goes from the supervisor to srun. One field is set.
type StepEvent struct {
	Refusal *job.Refusal
	// Waiting says why the step cannot start yet: job.ErrNodesBusy while other
	// steps hold what it needs, and job.ErrDisabled while its job is suspended.
	Waiting job.Code
	// Granted says that the step exists, and waits for a Start of every task.
	Granted *StepGrant
	Exited  []TaskExit
	// Log is a line, without its newline, that Slurm's step daemon would write
	// to the step's stderr.
	Log string
	// LogRank is the task whose stderr that is.
	LogRank int
	// Aborted says that the step is being killed, or its job ended, in this
	// state: srun says "Job step aborted".
	Aborted job.State
	// NodeLost says that the step goes on without a node, whose tasks are being killed.
	NodeLost bool
	// Message is from scontrol notify.
	Message string
	// Attach brings one descriptor: a socket whose other end an sattach holds.
	Attach bool
	// Ended is the last event. All the step's processes are gone.
	Ended *job.Step
}

// StepGrant is a step and the place of each of its tasks, by rank.
type StepGrant struct {
	Step  *job.Step
	Tasks []job.TaskPlace
	// Used, if set, is what the tasks run on, which may be other than what the step is accounted.
	Used []job.Share
}

// Shares are what the tasks run on.
func (g *StepGrant) Shares() []job.Share {
	if g.Used != nil {
		return g.Used
	}
	return g.Step.Shares
}

// TaskExit is the end of a task.
type TaskExit struct {
	Rank        int
	Exit        job.Exit
	CoreDumped  bool
	OutOfMemory bool
	// Errno is why the program could not be run, and is also the exit code.
	Errno syscall.Errno
}

// StepOrder goes from srun to the supervisor. One field is set.
type StepOrder struct {
	// Start brings the task's descriptors: 0, 1, 2, and any more from 3 on.
	Start *TaskStart
	// Signal goes to the tasks and their children. SIGKILL cancels the step as
	// scancel does, with the Log line and Aborted.
	Signal syscall.Signal
	// TaskFailure ends the step for --kill-on-bad-exit: the Log line, SIGTERM,
	// and SIGKILL after KillWait.
	TaskFailure bool
}

// TaskStart starts one task.
type TaskStart struct {
	Rank int
	// Path is the program, which srun has looked up, and Dir a directory that
	// srun has found it can enter. In a container, the engine looks up Argv[0].
	Path string
	Argv []string
	Dir  string
	// Environment is all that Slurm gives the task, less what the supervisor
	// sets: SLURM_TASK_PID, SLURM_STEP_GPUS, SLURM_GPUS_ON_NODE, the GPU vendor's
	// variables, and sloop's own (the spool, PATH, TMPDIR, the module command).
	Environment job.Environment
	Umask       uint32
	Limits      []job.Rlimit
	Nice        int
	// Terminal makes descriptor 0 the task's controlling terminal.
	Terminal bool
	// Epilog is a program to run after the task, in its environment and with no
	// streams, before its exit is told.
	Epilog string
}
