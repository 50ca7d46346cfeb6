package store

import (
	"maps"
	"slices"

	"sloop/compat/job"
	"sloop/spool/accounts"
	"sloop/spool/admin"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// Change is what one event did to the queue. It is stored whole or not at all.
type Change struct {
	// Payload belongs to the jobs whose PayloadID is PayloadID.
	Payload   *job.Payload
	PayloadID job.ID
	// Jobs replace the records of their ids. A job keeps the steps of its
	// current attempt, which only Steps changes.
	Jobs  []*job.Job
	Steps []wire.StepReport
	// Forget drops records, which must be in history by now.
	Forget []job.ID
	// Receipts are those of the calls that this change answers.
	Receipts []Receipt
	Meta     *Meta
}

// Receipt says that a call was carried out, so that its retry is not.
type Receipt struct {
	Token string
	UID   job.UID
	// Job is the job that a submission made.
	Job  job.ID
	Time job.Time
	// Answer is nil where the call had nothing more to say.
	Answer *Answer
}

// Answer is what a call other than a submission was told. At most one field is set.
type Answer struct {
	Failures []wire.Failure
	Admin    *admin.Reply
	Accounts *accounts.Reply
}

// Meta is what the dispatcher keeps besides jobs.
type Meta struct {
	// LastID is at least every id that no record of the journal has any more.
	LastID job.ID
	// Boot identifies the boot of the host in which the spool was last used.
	Boot string
	// Restored is set by Open where the journal is a copy of the one that was written,
	// so that its jobs may have run elsewhere. It lasts until a Meta is stored without it.
	Restored bool
	// Settings and Config are the last that described a valid cluster.
	Settings wire.Settings
	Config   []byte
	Overlay  cluster.Overlay
	// Crontabs has the table of scrontab of each user who has one, by their id.
	Crontabs    map[string]string
	Triggers    []Trigger
	LastTrigger int
	// Usage covers the attempts that ended before UsageTime.
	Usage     sched.Usage
	UsageTime job.Time
}

// Trigger is one of strigger's, with what it has seen.
type Trigger struct {
	wire.Trigger
	// Seen held at the last look, and Due are the events whose run is yet to come.
	Seen []Condition
	Due  []Occurrence
}

// Pulled reports whether the trigger has had its one event. A node that has yet to stay idle is none.
func (t *Trigger) Pulled() bool {
	return !t.Permanent && slices.ContainsFunc(t.Due, func(d Occurrence) bool { return d.Event != wire.OnIdle })
}

// Condition is a state of the node Subject, or of a trigger's job.
type Condition struct {
	Event   wire.TriggerEvent
	Subject string
}

// Occurrence is an event, with the time of its run.
type Occurrence struct {
	Condition
	At job.Time
}

// State is everything that the journal holds, payloads apart.
type State struct {
	Jobs     map[job.ID]*job.Job
	Receipts []Receipt
	Meta     Meta
}

// record is one line of the journal. It has one of the fields after More.
type record struct {
	// More says that the change goes on in the next line.
	More    bool
	Job     *job.Job
	Step    *wire.StepReport
	Payload *storedPayload
	Forget  []job.ID
	Receipt *Receipt
	Meta    *Meta
	// Origin goes with each Meta.
	Origin  *origin
	Shelves map[shelf]period
}

type storedPayload struct {
	ID job.ID
	job.Payload
}

func (c *Change) lastID() (last job.ID) {
	if c.Meta != nil {
		last = c.Meta.LastID
	}
	for _, j := range c.Jobs {
		last = max(last, j.ID)
	}
	return last
}

// records yields the lines of a change, or of a whole state.
func (c *Change) records(shelves map[shelf]period, file *origin, emit func(*record)) {
	if c.Payload != nil {
		emit(&record{Payload: &storedPayload{c.PayloadID, *c.Payload}})
	}
	for _, j := range c.Jobs {
		if len(j.Steps) > 0 {
			j = j.Clone()
			j.Steps = nil
		}
		emit(&record{Job: j})
	}
	for i := range c.Steps {
		emit(&record{Step: &c.Steps[i]})
	}
	if len(shelves) > 0 {
		emit(&record{Shelves: shelves})
	}
	if len(c.Forget) > 0 {
		emit(&record{Forget: c.Forget})
	}
	for i := range c.Receipts {
		emit(&record{Receipt: &c.Receipts[i]})
	}
	if c.Meta != nil {
		emit(&record{Meta: c.Meta, Origin: file})
	}
}

// whole is the change that makes s from nothing.
func (s *State) whole() *Change {
	change := &Change{Receipts: s.Receipts, Meta: &s.Meta}
	for _, id := range slices.Sorted(maps.Keys(s.Jobs)) {
		j := s.Jobs[id]
		change.Jobs = append(change.Jobs, j)
		for _, step := range j.Steps {
			change.Steps = append(change.Steps, wire.StepReport{Job: id, Step: step})
		}
	}
	return change
}

// apply replays a record. The jobs of s are not yet shared, so it changes them in place.
func (s *State) apply(r *record) {
	switch {
	case r.Job != nil:
		if old := s.Jobs[r.Job.ID]; old != nil && old.Restarts == r.Job.Restarts && r.Job.Allocation != nil {
			r.Job.Steps = old.Steps
		}
		s.Jobs[r.Job.ID] = r.Job
		s.Meta.LastID = max(s.Meta.LastID, r.Job.ID)
	case r.Step != nil:
		if j := s.Jobs[r.Step.Job]; j != nil && j.Allocation != nil && r.Step.Step != nil {
			j.Steps = job.PutStep(j.Steps, r.Step.Step)
		}
	case r.Receipt != nil:
		s.Receipts = append(s.Receipts, *r.Receipt)
	case r.Meta != nil:
		r.Meta.LastID = max(r.Meta.LastID, s.Meta.LastID)
		s.Meta = *r.Meta
	}
	for _, id := range r.Forget {
		delete(s.Jobs, id)
	}
}
