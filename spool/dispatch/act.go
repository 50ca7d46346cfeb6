package dispatch

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// act applies a verb to each job that an action names.
func (d *Dispatcher) act(c *caller, action *wire.Action) (*wire.Outcomes, error) {
	run := d.durably
	if action.Verb == wire.Cancel || action.Verb == wire.Signal {
		run = d.event
	}
	d.introduce(c)
	var outcomes wire.Outcomes
	return &outcomes, run(func() error {
		if !d.firstTime(c) {
			return nil
		}
		targets := slices.All(action.Targets)
		if action.Verb == wire.Top {
			targets = slices.Backward(action.Targets) // the first one named ends up first
		}
		for i, ref := range targets {
			d.tryEach(&outcomes, i, ref, d.subjects(c, action.Verb, ref), func(j *job.Job) error { return d.apply(c, action, ref, j) })
		}
		return nil
	})
}

// subjects returns the records that a verb has to deal with for ref.
func (d *Dispatcher) subjects(c *caller, verb wire.Verb, ref job.Ref) []*job.Job {
	jobs := d.find(ref)
	ended := func(j *job.Job) bool { return j.State.Ended() }
	switch {
	case len(jobs) > 0 && (verb == wire.Hold || verb == wire.UserHold || verb == wire.Release):
		return d.singleOut(d.empower(c, verb, jobs[0]), ref, jobs)
	case len(jobs) > 1 && jobs[0].HetID != 0:
		return jobs[:1] // the leader moves all the components
	case verb == wire.Cancel || verb == wire.Signal:
		// An array is done only when all its tasks are.
		if live := slices.DeleteFunc(slices.Clone(jobs), ended); len(live) > 0 {
			return live
		}
	}
	return jobs
}

// tryEach changes the records that one target names, and adds the failures to outcomes.
func (d *Dispatcher) tryEach(outcomes *wire.Outcomes, target int, ref job.Ref, jobs []*job.Job, change func(*job.Job) error) {
	fail := func(name string, err error) {
		outcomes.Failures = append(outcomes.Failures, wire.Failure{Target: target, Job: name, Refusal: *wire.RefusalOf(err)})
	}
	missing := d.missingTasks(ref)
	for _, j := range jobs {
		if err := change(d.jobs[j.ID]); err != nil {
			fail(j.Label(), err)
		}
	}
	if len(jobs) == 0 {
		fail("", job.ErrInvalidJobID)
	} else if len(missing) > 0 {
		fail(job.Ref{ID: ref.ID, Tasks: missing}.String(), job.ErrInvalidJobID)
	}
}

// missingTasks returns those of several tasks that ref names and no record stands for.
func (d *Dispatcher) missingTasks(ref job.Ref) job.Indices {
	if ref.Tasks.Len() < 2 {
		return nil
	}
	return ref.MissingFrom(d.find(ref))
}

// singleOut gives the waiting tasks that ref names records of their own, unless
// they are all that wait, and returns what it then names.
func (d *Dispatcher) singleOut(c *caller, ref job.Ref, found []*job.Job) []*job.Job {
	if rest := d.jobs[ref.ID]; len(found) == 0 || !c.owns(found[0]) || rest == nil || len(spared(rest, ref)) == 0 {
		return found
	}
	return d.isolate(ref)
}

// spared returns the waiting tasks of j that ref does not name.
func spared(j *job.Job, ref job.Ref) job.Indices {
	switch {
	case !j.Unsplit || ref.Tasks == nil:
		return nil
	case ref.Tasks.Len() == 1:
		return j.ArrayTasks.Without(ref.Tasks.First())
	}
	_, rest := j.ArrayTasks.Split(ref.Tasks)
	return rest
}

func (d *Dispatcher) apply(c *caller, action *wire.Action, ref job.Ref, j *job.Job) error {
	c = d.empower(c, action.Verb, j)
	if err := permit(c, action.Verb, j); err != nil {
		return err
	}
	switch action.Verb {
	case wire.Cancel, wire.Signal:
		return d.kill(c, action, ref, j)
	case wire.Hold, wire.UserHold:
		return d.hold(c, j, action.Verb == wire.UserHold)
	case wire.Release:
		return d.lift(c, j)
	case wire.Requeue, wire.RequeueHold:
		return d.runAgain(action, ref, j)
	case wire.Suspend, wire.Resume:
		return d.pause(ref, j, action.Verb == wire.Suspend)
	case wire.Top:
		return d.top(j)
	case wire.Notify:
		return d.notify(j, action.Message)
	case wire.Inject:
		return d.inject(j, action.Fault)
	}
	return job.ErrNotSupported
}

// permit checks who may use a verb on j. Slurm words the refusal in two ways.
func permit(c *caller, verb wire.Verb, j *job.Job) error {
	switch verb {
	case wire.Suspend, wire.Resume, wire.Top:
		if !c.admin {
			return job.ErrAccessDenied
		}
	case wire.Hold, wire.UserHold, wire.Release, wire.Notify:
		if !c.owns(j) {
			return job.ErrInvalidUser
		}
	}
	if !c.owns(j) {
		return job.ErrAccessDenied
	}
	return nil
}
