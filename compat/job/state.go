package job

import "strings"

// State is a job's or a step's state, under Slurm's long name.
//
//	Pending -> Running <-> Suspended
//	   |          |            |
//	   +----------+------------+--> an ended state
//
// A requeue takes a running, suspended or ended job back to Pending.
type State string

// The states that a record can be in.
const (
	Pending     State = "PENDING"
	Running     State = "RUNNING"
	Suspended   State = "SUSPENDED"
	Completed   State = "COMPLETED"
	Cancelled   State = "CANCELLED"
	Failed      State = "FAILED"
	Timeout     State = "TIMEOUT"
	NodeFail    State = "NODE_FAIL"
	Preempted   State = "PREEMPTED"
	Deadline    State = "DEADLINE"
	OutOfMemory State = "OUT_OF_MEMORY"
	// Requeued is the end of an attempt, as history keeps it.
	Requeued State = "REQUEUED"
)

// States that are only shown or asked about.
const (
	Completing  State = "COMPLETING"
	Configuring State = "CONFIGURING"
	BootFail    State = "BOOT_FAIL"
	RequeueHold State = "REQUEUE_HOLD"
	RequeueFed  State = "REQUEUE_FED"
	ResvDelHold State = "RESV_DEL_HOLD"
	Resizing    State = "RESIZING"
	Revoked     State = "REVOKED"
	Signaling   State = "SIGNALING"
	SpecialExit State = "SPECIAL_EXIT"
	StageOut    State = "STAGE_OUT"
	Stopped     State = "STOPPED"
)

var stateCodes = [...]struct {
	state State
	code  string
}{
	{Pending, "PD"}, {Running, "R"}, {Suspended, "S"}, {Completed, "CD"}, {Cancelled, "CA"},
	{Failed, "F"}, {Timeout, "TO"}, {NodeFail, "NF"}, {Preempted, "PR"}, {BootFail, "BF"},
	{Deadline, "DL"}, {OutOfMemory, "OOM"}, {Completing, "CG"}, {Configuring, "CF"},
	{Requeued, "RQ"}, {RequeueHold, "RH"}, {RequeueFed, "RF"}, {ResvDelHold, "RD"},
	{Resizing, "RS"}, {Revoked, "RV"}, {Signaling, "SI"}, {SpecialExit, "SE"},
	{StageOut, "SO"}, {Stopped, "ST"},
}

// States lists every state that has a name.
func States() []State {
	states := make([]State, len(stateCodes))
	for i, row := range stateCodes {
		states[i] = row.state
	}
	return states
}

// ParseState reads a long name or a code, in any case.
func ParseState(text string) (State, bool) {
	for _, row := range stateCodes {
		if strings.EqualFold(text, string(row.state)) || strings.EqualFold(text, row.code) {
			return row.state, true
		}
	}
	return "", false
}

// Code is the state's short name, such as "PD".
func (s State) Code() string {
	for _, row := range stateCodes {
		if row.state == s {
			return row.code
		}
	}
	return "?"
}

// Ended reports whether s is final, short of a requeue.
func (s State) Ended() bool { return s != Pending && s != Running && s != Suspended }

// Reason is why a job waits or why it ended, in Slurm's words. The empty Reason
// prints as "None". The scheduler declares those that come from limits.
type Reason string

// The reasons that do not come from a limit.
const (
	ReasonNone               Reason = "None"
	ReasonPriority           Reason = "Priority"
	ReasonResources          Reason = "Resources"
	ReasonDependency         Reason = "Dependency"
	ReasonNeverSatisfied     Reason = "DependencyNeverSatisfied"
	ReasonBeginTime          Reason = "BeginTime"
	ReasonHeldByUser         Reason = "JobHeldUser"
	ReasonHeldByAdmin        Reason = "JobHeldAdmin"
	ReasonArrayTaskLimit     Reason = "JobArrayTaskLimit"
	ReasonNonZeroExitCode    Reason = "NonZeroExitCode"
	ReasonRaisedSignal       Reason = "RaisedSignal"
	ReasonLaunchFailure      Reason = "JobLaunchFailure"
	ReasonTimeLimit          Reason = "TimeLimit"
	ReasonDeadline           Reason = "DeadLine"
	ReasonOutOfMemory        Reason = "OutOfMemory"
	ReasonNodeDown           Reason = "NodeDown"
	ReasonReservationDeleted Reason = "ReservationDeleted"
	ReasonBadConstraints     Reason = "BadConstraints"
)

func (r Reason) String() string {
	if r == "" {
		return "None"
	}
	return string(r)
}
