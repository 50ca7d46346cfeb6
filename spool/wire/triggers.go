package wire

import (
	"path"
	"slices"
	"strings"

	"sloop/compat/job"
)

// The calls of strigger. Only the administrator may set or clear, as a trigger's program runs as them.
var (
	SetTrigger    = Call[Trigger, None]{"set-trigger"}
	Triggers      = Call[None, TriggerList]{"triggers"}
	ClearTriggers = Call[TriggerFilter, None]{"clear-triggers"}
)

// The refusals of those calls.
const (
	ErrDuplicateTrigger job.Code = "Duplicate event trigger"
	ErrNoTrigger        job.Code = "No such process"
)

// TriggerEvent is what a trigger waits for, by the name that strigger shows.
type TriggerEvent string

// The events that happen here. The others are those of Slurm's daemons.
const (
	OnDown     TriggerEvent = "down"
	OnUp       TriggerEvent = "up"
	OnDrained  TriggerEvent = "drained"
	OnDraining TriggerEvent = "draining"
	OnFail     TriggerEvent = "fail"
	OnIdle     TriggerEvent = "idle"
	OnResume   TriggerEvent = "resume"
	OnReconfig TriggerEvent = "reconfig"
	OnFini     TriggerEvent = "fini"
	OnTime     TriggerEvent = "time"
)

// Bounds on triggers, which are stored again whenever the spool's other settings are.
const (
	MaxTriggers      = 1000
	MaxTriggerOffset = 32000 * job.Second
	maxTriggerBytes  = 1024
)

// Trigger has a program run when any of its events happens.
type Trigger struct {
	ID     int
	Events []TriggerEvent
	// Job, or else the host list Nodes, is what it watches. With neither, that is every node.
	Job   job.ID
	Nodes string
	// Offset is the time from the event to the run. Only a time limit can be known ahead.
	Offset    job.Span
	Permanent bool
	// Program is a path, and any arguments after blanks.
	Program string
	Owner   job.Owner
}

// Validate rejects what no command would send.
func (t *Trigger) Validate() error {
	switch {
	case len(t.Program) > maxTriggerBytes || len(t.Nodes) > maxTriggerBytes:
		return job.ErrTooLong
	case !path.IsAbs(t.Program) || strings.ContainsRune(t.Program, 0) || len(t.Events) == 0 || max(t.Offset, -t.Offset) > MaxTriggerOffset:
		return job.ErrNotSupported
	}
	return nil
}

// Repeats reports whether the two would run the same program at the same times.
func (t *Trigger) Repeats(other *Trigger) bool {
	return slices.Equal(t.Events, other.Events) && t.Job == other.Job && t.Nodes == other.Nodes && t.Offset == other.Offset &&
		t.Permanent == other.Permanent && t.Program == other.Program
}

// TriggerList is in the order of ids.
type TriggerList struct{ Triggers []Trigger }

// TriggerFilter picks triggers. A field that is zero picks any.
type TriggerFilter struct {
	ID  int
	Job job.ID
	UID *job.UID
}

// Matches reports whether the filter picks t.
func (f *TriggerFilter) Matches(t *Trigger) bool {
	return (f.ID == 0 || f.ID == t.ID) && (f.Job == 0 || f.Job == t.Job) && (f.UID == nil || *f.UID == t.Owner.UID)
}
