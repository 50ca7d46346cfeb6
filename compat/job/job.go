// Package job defines the vocabulary that every other package shares: a job,
// what it asked for, what it was given, its steps, its states, and the ways in
// which Slurm refuses one.
//
// These types are stored in the spool under their field names, so renaming a
// field changes the spool's format.
package job

import (
	"iter"
	"slices"

	"sloop/compat/release"
)

// Job is one record of the queue or of history. The tasks of an array that have
// not yet started share one record.
//
// A Job that has been handed to another package is immutable, with all that it
// points to. To change one, change a Clone.
type Job struct {
	ID ID
	// Request is what was asked for, with the cluster's defaults filled in.
	Request
	Owner

	// ArrayID is the id of the job's array, or 0. ArrayTasks holds the one index
	// of a task that has its own record, or all those that still wait.
	ArrayID    ID
	ArrayTasks Indices
	// Unsplit marks the record of an array's waiting tasks, even if one is left.
	Unsplit bool
	// TasksDropped says that some were cancelled while they shared this record.
	TasksDropped bool

	// HetID is the id of the first of HetSize components, whose ids run on from it.
	HetID   ID
	HetSize int

	// Parent is the job inside which this one was submitted.
	Parent ID
	// Grandparents are the jobs above Parent that were not yet over at the time,
	// nearest first. Few jobs have any, so the record holds only a pointer.
	Grandparents *[]ID
	// PayloadID is the job whose submission brought this one's script and
	// environment. It is 0 for the job of a salloc or an srun.
	PayloadID ID

	State State
	// Completing is set from the moment that State is decided until the last
	// process is dead. The job holds its allocation until then.
	Completing bool
	// Withdrawn marks a component that was cancelled while the rest of its job ran on.
	Withdrawn bool
	// Stopped marks a running job that was sent SIGSTOP.
	Stopped bool
	// SpecialExit marks a held job that shows that state.
	SpecialExit bool
	// Mailed holds the warnings of the time limit that this attempt has sent.
	Mailed MailType
	// AttemptEnd is, while a requeued job is Completing, the state in which
	// history will keep the attempt.
	AttemptEnd State
	Reason     Reason
	// ReasonDetail stands for Reason where Slurm prints a longer text, as in
	// "ReqNodeNotAvail, UnavailableNodes:node1".
	ReasonDetail string
	// LastReason is what the job last waited for, which accounting keeps.
	LastReason Reason
	Hold       Hold
	// Priority is 0 for a held job.
	Priority uint32
	Restarts int

	SubmitTime   Time
	EligibleTime Time
	// StartTime is an estimate, or 0, while the job is pending.
	StartTime Time
	// EndTime is 0 until the job has ended; see ExpectedEnd.
	EndTime Time
	// SuspendTime is the moment of the last suspension or resumption.
	SuspendTime Time
	// Suspended is the length of the suspensions that are over.
	Suspended   Span
	PreemptTime Time
	// PreemptedBy is the job to which this one gave way.
	PreemptedBy ID

	// Asked is the size of the request on this cluster, worked out at admission.
	Asked   Size
	Imposed *Imposed
	// PartitionLimit is set where TimeLimit is just the partition's maximum, and
	// QOSAsked where the QOS was typed. Accounting shows both.
	PartitionLimit bool
	QOSAsked       bool
	// Defaulted is what the request left to the cluster.
	Defaulted Defaults
	// PlannedNodes is where a pending job is expected to start.
	PlannedNodes []string
	// Allocation is nil until the job starts, and stays after its end.
	Allocation *Allocation
	// FormerSize is what a job that was requeued after its end had held, which
	// accounting goes on showing until it starts again.
	FormerSize *Size
	// Supervisor runs the current attempt.
	Supervisor SupervisorID
	Steps      []*Step

	Exit Exit
	// DerivedExit is the worst exit of the numbered steps.
	DerivedExit Exit
	// CancelledBy is the uid that cancelled the job.
	CancelledBy UID
	// Slurm is the slurm_version of the cluster that took the job.
	Slurm release.Version
	// Cause says in plain words why the job ended, where its state does not.
	Cause string
	// FailedNode is the node whose loss ended the attempt, where that is known.
	FailedNode string
	// ResizeTime is when the attempt last gave up or lost nodes.
	ResizeTime Time
	// Findings is what went wrong inside the attempt, once that has ended.
	Findings *Findings

	Adaptations  []Adaptation
	AdminComment string
}

// UID and GID are Unix ids.
type (
	UID uint32
	GID uint32
)

// Owner is who submitted a job.
type Owner struct {
	UID   UID
	GID   GID
	User  string
	Group string
}

// Defaults is a set of the parts of a request that admission fills in.
type Defaults uint8

// The parts.
const (
	DefaultAccount Defaults = 1 << iota
	DefaultPartition
	DefaultMemory
)

// Unspoken is what r, before its admission, leaves to the cluster.
func (r *Request) Unspoken() (parts Defaults) {
	if r.Account == "" {
		parts |= DefaultAccount
	}
	if len(r.Partitions) == 0 {
		parts |= DefaultPartition
	}
	if r.MemoryPer == 0 {
		parts |= DefaultMemory
	}
	return parts
}

// SupervisorID names a supervisor's files in the spool.
type SupervisorID string

// Hold says who keeps a job from starting.
type Hold uint8

// The holds.
const (
	NotHeld Hold = iota
	HeldByUser
	HeldByAdmin
	// HeldByReboot lasts until `sloop resume`.
	HeldByReboot
	// HeldByReservation is for a job whose reservation ended before it started.
	HeldByReservation
	// HeldByRestore is for a job that may have run already, as its spool is a copy
	// or was repaired. It lasts until `sloop resume`.
	HeldByRestore
	// HeldByLimits is for a job that the dispatcher cannot give its submitter's
	// limits or priority. It lasts until the next dispatcher, or `sloop resume`.
	HeldByLimits
)

// Clone returns a copy whose fields may be assigned. Slices, maps and pointers
// are shared with j: replace them, do not write through them.
func (j *Job) Clone() *Job {
	clone := *j
	return &clone
}

// Family is the id that a job shares with the other tasks of its array or the
// other components of its heterogeneous job; for any other job, its own id.
func (j *Job) Family() ID {
	switch {
	case j.ArrayID != 0:
		return j.ArrayID
	case j.HetID != 0:
		return j.HetID
	}
	return j.ID
}

// ArrayTask returns the index of an array task that has a record of its own.
func (j *Job) ArrayTask() (index uint32, ok bool) {
	if j.ArrayID == 0 || j.Unsplit {
		return 0, false
	}
	return j.ArrayTasks.First(), true
}

// Ancestors yields the Parent and then the Grandparents.
func (j *Job) Ancestors() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		if j.Parent != 0 && yield(j.Parent) && j.Grandparents != nil {
			slices.Values(*j.Grandparents)(yield)
		}
	}
}

// HetOffset is the job's place among the components of its heterogeneous job.
func (j *Job) HetOffset() int { return int(j.ID - j.HetID) }

// Leads is false only for the later components of a heterogeneous job.
func (j *Job) Leads() bool { return j.HetID == 0 || j.HetID == j.ID }

// ShownState is the state that squeue and scontrol print.
func (j *Job) ShownState() State {
	switch {
	case j.Completing:
		return Completing
	case j.Hold == HeldByReservation && j.State == Pending:
		return ResvDelHold
	case j.SpecialExit:
		return SpecialExit
	case j.Stopped && j.State == Running:
		return Stopped
	}
	return j.State
}

// Occupies reports whether the job holds its allocation now.
func (j *Job) Occupies() bool {
	return j.State == Running || j.State == Suspended || j.Completing
}

// Over reports whether the job has ended and its processes are gone.
func (j *Job) Over() bool { return j.State.Ended() && !j.Completing }

// Elapsed is the job's run time in whole seconds of the clock, less suspensions.
func (j *Job) Elapsed(now Time) Span {
	switch {
	case j.Allocation == nil:
		return 0
	case j.State == Suspended:
		now = j.SuspendTime
	case j.EndTime != 0:
		now = j.EndTime
	}
	return max(0, now.Whole().Sub(j.StartTime.Whole())-j.Suspended.Whole())
}

// ExpectedEnd is when the job ended or will reach its limit, or 0 if unknown.
func (j *Job) ExpectedEnd() Time {
	if j.EndTime != 0 || j.StartTime == 0 || !j.TimeLimit.Finite() {
		return j.EndTime
	}
	return j.StartTime.Add(j.Real(j.TimeLimit.Span()) + j.Suspended)
}
