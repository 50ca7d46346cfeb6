package wire

import (
	"cmp"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// The dispatcher starts a supervisor as
//
//	sloop-supervisor SPOOL ID
//
// in a session of its own, with these descriptors open.
const (
	// LinkFD is connected to the dispatcher: Orders come in and Reports go out.
	LinkFD = 3
	// ListenerFD listens on the supervisor's socket.
	ListenerFD = 4
	// LockFD holds the supervisor's lock, which no task may inherit.
	LockFD = 5
)

// The names that the binary answers to, besides those of the commands.
const (
	DispatcherName = "sloop-dispatcher"
	SupervisorName = "sloop-supervisor"
)

// StrictVariable forbids adaptations, where its value IsStrict.
const StrictVariable = "SLOOP_STRICT"

// IsStrict reads the value of StrictVariable.
func IsStrict(value string) bool { return value != "" && value != "0" }

// Attempt is one run of a job.
type Attempt struct {
	Job      job.ID
	Restarts int
}

// Order goes from the dispatcher to a supervisor. One field is set. All but
// Launch and Retire are about the current attempt, and ignored between two.
type Order struct {
	Launch *Launch
	Signal *SignalOrder
	End    *EndOrder
	// Update brings the record of a job whose name or time limit was changed.
	Update  *job.Job
	Suspend bool
	Resume  bool
	// Notify is a message for the job's output, or for its srun or salloc.
	Notify string
	// Inject makes the time limit, or the memory limit, strike now.
	Inject Fault
	// Retire tells an idle supervisor that its last result is on disk: it exits.
	Retire bool
	// Leaving says that the dispatcher was told to stop, and should be started
	// again only when a command in the job asks for it.
	Leaving bool
}

// Launch starts an attempt, which is on disk by now.
type Launch struct {
	// Components is the job, or all the parts of a heterogeneous one.
	Components []*job.Job
	// Payload is nil for the job of a salloc or an srun, which lasts for as long
	// as that command holds it.
	Payload *job.Payload
	// Groups are the owner's groups, Home their home and Shell their shell.
	Groups []job.GID
	Home   string
	Shell  string
	// MaxTimes holds the limit of each component's partition, which its steps
	// may not ask to pass.
	MaxTimes []job.Minutes
	// Setting is nil where it is that of this supervisor's previous Launch.
	Setting *Setting
}

// Setting is what a supervisor needs to know of the cluster.
type Setting struct {
	ClusterName string
	Open        bool
	Shared      bool
	cluster.Policy
	Host   cluster.Host
	Runner cluster.Runner
	Site   cluster.Site
	// NodeNames are those of all the nodes.
	NodeNames []string
	// GPUNodes are those that have GPUs.
	GPUNodes []string
}

// SignalOrder signals a job, or one of its steps.
type SignalOrder struct {
	Signal syscall.Signal
	Reach  Reach
	// Job is the component that Step belongs to.
	Job  job.ID
	Step *job.StepID
	// Cancel ends Step as scancel does, on behalf of By.
	Cancel bool
	By     job.UID
}

// EndOrder ends the attempt: the line in the log, SIGCONT and SIGTERM, and
// SIGKILL after KillWait.
type EndOrder struct {
	// Why is Cancelled, Requeued, Preempted, NodeFail or Timeout.
	Why job.State
	// Kill sends SIGKILL at once.
	Kill bool
}

// Report goes from a supervisor to the dispatcher. One field is set.
type Report struct {
	// Status opens a link that a new dispatcher made.
	Status *Status
	// Step tells of a step that began or ended. The batch step is not reported:
	// the dispatcher records its start, and the Result holds its end.
	Step *StepReport
	// Adapted tells of an adaptation that was made while the job ran.
	Adapted *Adapted
	// Ending says that the supervisor has begun to end the job in this state,
	// such as Timeout.
	Ending job.State
	// Result says that the attempt's last process is gone.
	Result *Result
}

// StepReport is a step of one of the job's components.
type StepReport struct {
	Job  job.ID
	Step *job.Step
}

// Adapted is an adaptation, with the output paths that it replaced, if any.
type Adapted struct {
	Adaptation job.Adaptation
	Stdout     string
	Stderr     string
}

// Result is how an attempt ended.
type Result struct {
	Attempt Attempt
	// State is the supervisor's verdict. Where the dispatcher ordered the end,
	// its own stands.
	State   job.State
	Reason  job.Reason
	Exit    job.Exit
	Cause   string
	EndTime job.Time
	// Findings is nil where there are none.
	Findings *job.Findings
	// Batch is the batch step, ended.
	Batch *job.Step
	// StderrTail is the end of the job's error log, where mail was asked for and
	// the job did not complete.
	StderrTail string
	// NotLaunched says that the script never began, because the spool had no room for it.
	NotLaunched bool
	// Reusable says that the supervisor now waits for a Launch or a Retire.
	// Otherwise it waits for a Retire.
	Reusable bool
}

// Status is all that a dispatcher may have missed. A supervisor whose link
// breaks while it runs an attempt carries on, starts a new dispatcher (unless
// told of its Leaving), and sends a Status when that one adopts it. One that has
// no link and no running attempt saves its last Status in a file, starts a
// dispatcher if it has a Result (again unless told of its Leaving), and exits. If
// the file cannot be written, it stays to be adopted.
type Status struct {
	// Attempt is the latest that was launched here; its Job is 0 if none was.
	Attempt Attempt
	// Components are the records of its Launch, for a journal that has lost them.
	Components []*job.Job
	Steps      []StepReport
	Adapted    []Adapted
	Ending     job.State
	// Result is nil while the attempt runs.
	Result *Result
}

// Follows reports whether s, which may be nil, is of an attempt that its supervisor
// began after that of j. Only a journal that has lost lines can have j running then.
func (s *Status) Follows(j *job.Job) bool {
	if s == nil || len(s.Components) == 0 {
		return false
	}
	latest := s.Components[0]
	return latest.StartTime > j.StartTime && (latest.ID != cmp.Or(j.HetID, j.ID) || latest.Restarts > j.Restarts)
}
