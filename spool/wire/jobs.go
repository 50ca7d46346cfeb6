package wire

import (
	"syscall"

	"sloop/compat/job"
)

// The calls that submit and control jobs. Use one as wire.Submit.Do(client, &request).
var (
	Submit = Call[Submission, Receipt]{"submit"}
	Await  = Call[Wait, Awaited]{"await"}
	Act    = Call[Action, Outcomes]{"act"}
	Update = Call[Change, Outcomes]{"update"}
)

// Submission asks for a job.
type Submission struct {
	// Components has one request, or one for each part of a heterogeneous job.
	Components []job.Request
	// Payload is nil for salloc and srun.
	Payload *job.Payload
	// Adaptations are those that the command made, for an option of an older Slurm or
	// a value that a site must allow. A described cluster gives the refusal instead.
	Adaptations      []job.Adaptation
	OldOptionRefusal *job.Refusal
	SiteRefusal      *job.Refusal
	// TestOnly checks the job and estimates its start, and queues nothing.
	TestOnly bool
	// Immediate refuses, with job.ErrNodesBusy, a job that cannot start now.
	Immediate bool
}

// Receipt answers a Submission, once the job is on disk.
type Receipt struct {
	ID      job.ID
	Cluster string
	// Notice says why the job of a salloc or an srun waits, where Slurm says so.
	Notice      string
	Adaptations []job.Adaptation
	// Messages are the submit filter's.
	Messages []string
	// Estimate answers TestOnly.
	Estimate *Estimate
	// Started is set where the job is running already.
	Started bool
	// Supervisor then runs it.
	Supervisor job.SupervisorID
}

// Estimate is when and where a job would start.
type Estimate struct {
	Start     job.Time
	CPUs      int
	Nodes     []string
	Partition string
}

// Wait asks to be answered when a job, with all its family, is over.
type Wait struct {
	ID job.ID
	// Start has the answer come as soon as the job runs, or is over without
	// having run. It is for the command that made the job: if that hangs up
	// while the job is pending, the job is cancelled.
	Start bool
}

// Awaited answers a Wait.
type Awaited struct {
	// State and Exit are those of the record that ended worst, or Running.
	State job.State
	Exit  job.Exit
	// Supervisor runs a job that has started.
	Supervisor job.SupervisorID
}

// Verb is something that can be done to a job.
type Verb string

// The verbs.
const (
	// Cancel ends jobs or steps, and Signal only signals them.
	Cancel      Verb = "cancel"
	Signal      Verb = "signal"
	Hold        Verb = "hold"
	UserHold    Verb = "uhold"
	Release     Verb = "release"
	Requeue     Verb = "requeue"
	RequeueHold Verb = "requeuehold"
	Suspend     Verb = "suspend"
	Resume      Verb = "resume"
	Top         Verb = "top"
	// Notify writes Action.Message to a job's output.
	Notify Verb = "notify"
	// Inject makes Action.Fault happen now.
	Inject Verb = "inject"
)

// Action applies a verb to jobs.
type Action struct {
	Verb    Verb
	Targets []job.Ref
	Signal  syscall.Signal
	Reach   Reach
	Message string
	Fault   Fault
	// SpecialExit and Incomplete are the flags of a requeue.
	SpecialExit bool
	Incomplete  bool
}

// Reach is which of a job's processes get a signal.
type Reach uint8

// The reaches.
const (
	// ToSteps leaves out the batch shell.
	ToSteps Reach = iota
	// ToBatch is scancel -b.
	ToBatch
	// ToAll is scancel -f.
	ToAll
)

// Fault is a mishap that can be rehearsed.
type Fault string

// The faults.
const (
	FaultTimeout  Fault = "timeout"
	FaultOOM      Fault = "oom"
	FaultPreempt  Fault = "preempt"
	FaultNodeFail Fault = "node-fail"
)

// Change updates jobs.
type Change struct {
	Targets []job.Ref
	Patch   job.Patch
}

// Outcomes lists what failed in an Action or a Change. The rest was done.
type Outcomes struct {
	Failures []Failure
}

// Failure is the refusal of one target, or of one of the records that it names.
type Failure struct {
	// Target indexes the request's targets.
	Target int
	// Job names the record, as in "12" or "12_3"; it is empty if none was found.
	Job string
	job.Refusal
}
