package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// A trigger's event is the beginning of a state. So each event of the queue ends with a look at
// the states that triggers watch, and no rule elsewhere has to announce what it has changed.

// triggerPause is how often Slurm looks at its triggers.
const triggerPause = 15 * job.Second

// triggering is what the journal need not know of triggers.
type triggering struct {
	// reconfigured lasts until the event ends.
	reconfigured    bool
	triggersRunning int
	// lastRuns has the programs that have run within triggerPause.
	lastRuns map[string]job.Time
	// triggerFailure tells of the first program that failed.
	triggerFailure string
}

// SetTrigger adds a trigger.
func (q *Queue) SetTrigger(c *Caller, asked *wire.Trigger) (err error) {
	q.once(c, func() store.Answer { err = q.setTrigger(c, store.Trigger{Trigger: *asked}); return store.Answer{} })
	return err
}

func (q *Queue) setTrigger(c *Caller, t store.Trigger) error {
	nodes, err := hostlist.Expand(t.Nodes)
	switch {
	case !c.Admin:
		return job.ErrAccessDenied
	case t.Job != 0 && slices.ContainsFunc(t.Events, func(e wire.TriggerEvent) bool {
		return e == wire.OnUp || e == wire.OnResume || e == wire.OnDrained || e == wire.OnIdle // no node of a job's comes to these
	}):
		return job.ErrNotSupported
	case t.Job != 0 && len(q.family(t.Job)) == 0:
		return job.ErrInvalidJobID
	case t.Job != 0 && !q.unfinishedTarget(job.Condition{Job: t.Job}):
		return job.ErrAlreadyDone
	case err != nil || slices.ContainsFunc(nodes, func(name string) bool { return q.cluster.Node(name) == nil }):
		return sched.ErrInvalidNodeName
	case slices.ContainsFunc(q.meta.Triggers, func(other store.Trigger) bool { return !other.Pulled() && t.Repeats(&other.Trigger) }):
		return wire.ErrDuplicateTrigger
	case len(q.meta.Triggers) >= wire.MaxTriggers:
		return job.Code("Too many triggers")
	}
	q.meta.LastTrigger++
	t.ID, t.Owner = q.meta.LastTrigger, c.Owner
	// What is so already is no event, except for what a trigger waits to have lasted.
	t.Seen = slices.DeleteFunc(q.conditions(&t), func(c store.Condition) bool { return c.Event == wire.OnIdle || c.Event == wire.OnTime })
	q.putTriggers(append(slices.Clip(q.meta.Triggers), t))
	return nil
}

// ClearTriggers removes those that match.
func (q *Queue) ClearTriggers(c *Caller, filter *wire.TriggerFilter) (err error) {
	q.once(c, func() store.Answer {
		switch kept := slices.DeleteFunc(slices.Clone(q.meta.Triggers), func(t store.Trigger) bool { return filter.Matches(&t.Trigger) }); {
		case !c.Admin:
			err = job.ErrAccessDenied
		case len(kept) == len(q.meta.Triggers):
			err = wire.ErrNoTrigger
		default:
			q.putTriggers(kept)
		}
		return store.Answer{}
	})
	return err
}

// Triggers lists those that wait for an event.
func (q *Queue) Triggers() (list []wire.Trigger) {
	for _, t := range q.meta.Triggers {
		if !t.Pulled() {
			list = append(list, t.Trigger)
		}
	}
	return list
}

// Reconfigured is the event of strigger --reconfig, which leaves no state to look at.
func (q *Queue) Reconfigured() { q.reconfigured = true }

// TriggerEnded says that a program of Effects.Programs has, and how.
func (q *Queue) TriggerEnded(argv []string, err error) {
	q.triggersRunning--
	if err != nil {
		failure := fmt.Sprintf("the trigger `%s` failed: %v", strings.Join(argv, " "), err)
		q.logf("%s", failure)
		q.triggerFailure = cmp.Or(q.triggerFailure, failure)
	}
}

// TriggerFailure tells of the first program that has failed, if any.
func (q *Queue) TriggerFailure() string { return q.triggerFailure }

func (q *Queue) putTriggers(triggers []store.Trigger) {
	q.meta.Triggers, q.metaChanged = triggers, true
	if len(triggers) == 0 {
		q.meta.Triggers = nil
	}
}

// pullTriggers notes the events that have happened, and runs what is due.
func (q *Queue) pullTriggers() {
	var kept []store.Trigger
	changed := false
	for _, old := range q.meta.Triggers {
		t := old
		if !t.Pulled() {
			q.watchFor(&t)
		}
		ran := !q.halted && q.runDue(&t)
		if ran && !t.Permanent || t.Job != 0 && len(t.Due) == 0 && !q.unfinishedTarget(job.Condition{Job: t.Job}) {
			changed = true
			continue
		}
		changed = changed || !slices.Equal(t.Seen, old.Seen) || !slices.Equal(t.Due, old.Due)
		kept = append(kept, t)
	}
	q.reconfigured = false
	if changed {
		q.putTriggers(kept)
	}
}

func (q *Queue) watchFor(t *store.Trigger) {
	holding := q.conditions(t)
	if slices.Equal(holding, t.Seen) && !q.reconfigured {
		return
	}
	seen, holds := setOf(t.Seen), setOf(holding)
	t.Seen, t.Due = holding, slices.DeleteFunc(slices.Clone(t.Due), func(d store.Occurrence) bool { return d.Event == wire.OnIdle && !holds[d.Condition] })
	if q.reconfigured && slices.Contains(t.Events, wire.OnReconfig) {
		holding = append(slices.Clip(holding), store.Condition{Event: wire.OnReconfig, Subject: string(wire.OnReconfig)})
	}
	for _, c := range holding {
		if seen[c] {
			continue
		}
		delay := max(t.Offset, 0)
		if c.Event == wire.OnIdle {
			delay = max(t.Offset, -t.Offset)
		}
		if j := q.jobs[t.Job]; j != nil {
			delay = j.Real(delay)
		}
		if c.Event == wire.OnIdle || c.Event == wire.OnReconfig { // a program can bring these on itself
			delay = max(delay, min(triggerPause, q.lastRuns[t.Program].Add(triggerPause).Sub(q.now)))
		}
		t.Due = append(t.Due, store.Occurrence{Condition: c, At: q.now.Add(delay)})
	}
}

func setOf(conditions []store.Condition) map[store.Condition]bool {
	set := make(map[store.Condition]bool, len(conditions))
	for _, c := range conditions {
		set[c] = true
	}
	return set
}

// runDue runs the program once for all that is due, and reports whether anything was.
func (q *Queue) runDue(t *store.Trigger) bool {
	var subjects []string
	t.Due = slices.DeleteFunc(slices.Clone(t.Due), func(d store.Occurrence) bool {
		if q.reached(d.At) {
			subjects = append(subjects, d.Subject)
		}
		return q.reached(d.At)
	})
	if subjects == nil {
		return false
	}
	slices.Sort(subjects)
	subject := hostlist.CompressSorted(slices.Compact(subjects))
	if t.Job != 0 {
		subject = t.Job.String()
	}
	q.effects.Programs = append(q.effects.Programs, append(strings.Fields(t.Program), subject))
	q.triggersRunning++
	maps.DeleteFunc(q.lastRuns, func(_ string, at job.Time) bool { return q.now.Sub(at) > triggerPause })
	q.lastRuns[t.Program] = q.now
	return true
}

// conditions are the states that t watches for, and that hold now.
func (q *Queue) conditions(t *store.Trigger) (holding []store.Condition) {
	for _, event := range t.Events {
		switch event {
		case wire.OnFini, wire.OnTime:
			// A job nears its limit once, though it is then suspended or given more time.
			c := store.Condition{Event: event}
			if !q.unfinishedTarget(job.Condition{Job: t.Job}) || event == wire.OnTime && (slices.Contains(t.Seen, c) || q.reached(q.nearLimit(&t.Trigger))) {
				holding = append(holding, c)
			}
		case wire.OnDown, wire.OnUp, wire.OnDrained, wire.OnDraining, wire.OnFail, wire.OnIdle, wire.OnResume:
			holding = q.appendNodeConditions(holding, &t.Trigger, event)
		}
	}
	return holding
}

func (q *Queue) appendNodeConditions(holding []store.Condition, t *wire.Trigger, event wire.TriggerEvent) []store.Condition {
	named, _ := hostlist.Set(t.Nodes) // setTrigger has read it
	busy := map[string]bool{}
	for _, j := range q.running {
		for _, share := range j.Allocation.Shares {
			busy[share.Node] = true
			if t.Job != 0 && (j.ID == t.Job || j.Family() == t.Job) {
				named[share.Node] = true
			}
		}
	}
	for i := range q.cluster.Nodes {
		if n := &q.cluster.Nodes[i]; (t.Job == 0 && t.Nodes == "" || named[n.Name]) && nodeIs(event, n, busy[n.Name]) {
			holding = append(holding, store.Condition{Event: event, Subject: n.Name})
		}
	}
	return holding
}

func nodeIs(event wire.TriggerEvent, n *cluster.Node, busy bool) bool {
	switch event {
	case wire.OnDown:
		return n.Down
	case wire.OnUp:
		return !n.Down
	case wire.OnDrained:
		return n.Drain && !busy
	case wire.OnDraining:
		return n.Drain && !n.Fail
	case wire.OnFail:
		return n.Fail
	case wire.OnIdle:
		return !n.Down && !busy
	}
	return !n.Down && !n.Drain
}

// nearLimit is when a trigger's running job has as little time left as its offset says, or 0.
func (q *Queue) nearLimit(t *wire.Trigger) job.Time {
	j := q.jobs[t.Job]
	if j == nil || j.State != job.Running || j.ExpectedEnd() == 0 {
		return 0
	}
	return j.ExpectedEnd().Add(-j.Real(max(-t.Offset, 0)))
}

// nextTrigger is when time alone gives a trigger something to do, or 0.
func (q *Queue) nextTrigger() (next job.Time) {
	if q.halted {
		return 0
	}
	for _, t := range q.meta.Triggers {
		for _, due := range t.Due {
			next = soonest(next, due.At)
		}
		if at := q.nearLimit(&t.Trigger); at > q.now && slices.Contains(t.Events, wire.OnTime) {
			next = soonest(next, at)
		}
	}
	return next
}
