package live

import (
	"math"
	"slices"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

const (
	errNotLeader    job.Code = "Job not heterogeneous job leader"
	errTransitional job.Code = "Job can not be altered now, try again later"
)

const requeuedHeld = "job requeued in held state"

// Act applies a verb to each job that an action names.
func (q *Queue) Act(c *Caller, action *wire.Action) wire.Outcomes {
	if _, retried := q.receiptOf[c.token()]; retried {
		q.signalAgain(c, *action)
	}
	answer := q.once(c, func() store.Answer { return store.Answer{Failures: q.actOnEach(c, action).Failures} })
	return wire.Outcomes{Failures: answer.Failures}
}

// signalAgain repeats the part of an action that is in no journal, and so may have
// been lost with the dispatcher that stored the rest.
func (q *Queue) signalAgain(c *Caller, action wire.Action) {
	if action.Verb == wire.Cancel {
		action.Targets = slices.DeleteFunc(slices.Clone(action.Targets), func(ref job.Ref) bool { return ref.Step == nil })
	} else if action.Verb != wire.Signal {
		return
	}
	q.actOnEach(c, &action)
}

func (q *Queue) actOnEach(c *Caller, action *wire.Action) (outcomes wire.Outcomes) {
	q.SetGroups(c.UID, c.Groups)
	targets := slices.All(action.Targets)
	if action.Verb == wire.Top {
		targets = slices.Backward(action.Targets) // the first one named ends up first
	}
	for i, ref := range targets {
		q.tryEach(&outcomes, i, ref, q.subjects(c, action.Verb, ref), func(j *job.Job) error { return q.apply(c, action, ref, j) })
	}
	return outcomes
}

// subjects returns the records that a verb has to deal with for ref.
func (q *Queue) subjects(c *Caller, verb wire.Verb, ref job.Ref) []*job.Job {
	jobs := q.find(ref)
	ended := func(j *job.Job) bool { return j.State.Ended() }
	switch {
	case len(jobs) > 0 && (verb == wire.Hold || verb == wire.UserHold || verb == wire.Release):
		return q.separateNamed(q.withRightsOver(c, verb, jobs[0]), ref, jobs)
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
func (q *Queue) tryEach(outcomes *wire.Outcomes, target int, ref job.Ref, jobs []*job.Job, change func(*job.Job) error) {
	fail := func(name string, err error) {
		outcomes.Failures = append(outcomes.Failures, wire.Failure{Target: target, Job: name, Refusal: *wire.RefusalOf(err)})
	}
	missing := q.missingTasks(ref)
	for _, j := range jobs {
		if err := change(q.jobs[j.ID]); err != nil {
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
func (q *Queue) missingTasks(ref job.Ref) job.Indices {
	if ref.Tasks.Len() < 2 {
		return nil
	}
	return ref.MissingFrom(q.find(ref))
}

func (q *Queue) apply(c *Caller, action *wire.Action, ref job.Ref, j *job.Job) error {
	c = q.withRightsOver(c, action.Verb, j)
	if err := permit(c, action.Verb, j); err != nil {
		return err
	}
	switch action.Verb {
	case wire.Cancel, wire.Signal:
		return q.kill(c, action, ref, j)
	case wire.Hold, wire.UserHold:
		return q.hold(c, j, action.Verb == wire.UserHold)
	case wire.Release:
		return q.release(c, j)
	case wire.Requeue, wire.RequeueHold:
		return q.requeueOnRequest(action, ref, j)
	case wire.Suspend, wire.Resume:
		return q.pause(ref, j, action.Verb == wire.Suspend)
	case wire.Top:
		return q.top(j)
	case wire.Notify:
		return q.notify(j, action.Message)
	case wire.Inject:
		return q.inject(j, action.Fault)
	}
	return job.ErrNotSupported
}

// permit checks who may use a verb on j. Slurm words the refusal in two ways.
func permit(c *Caller, verb wire.Verb, j *job.Job) error {
	switch verb {
	case wire.Suspend, wire.Resume, wire.Top:
		if !c.Admin {
			return job.ErrAccessDenied
		}
	case wire.Hold, wire.UserHold, wire.Release, wire.Notify:
		if !c.Owns(j) {
			return job.ErrInvalidUser
		}
	}
	if !c.Owns(j) {
		return job.ErrAccessDenied
	}
	return nil
}

// kill cancels or signals a job or a step.
func (q *Queue) kill(c *Caller, action *wire.Action, ref job.Ref, j *job.Job) error {
	// A step is cancelled only where no signal was named.
	cancels := action.Verb == wire.Cancel && (ref.Step == nil || action.Signal == 0)
	order := wire.SignalOrder{Signal: action.Signal, Reach: action.Reach, Job: j.ID, Step: ref.Step, Cancel: cancels, By: c.UID}
	switch {
	case j.State.Ended() || ref.Step != nil && j.State == job.Pending:
		return job.ErrAlreadyDone
	case ref.Step != nil:
		if cancels && liveStep(j, *ref.Step) == nil {
			return job.ErrInvalidJobID
		}
		q.tell(j, wire.Order{Signal: &order})
	case action.Reach == wire.ToBatch && j.Kind != job.Batch:
		return job.ErrNoScript
	case j.HetID != 0 && j.ID != j.HetID:
		return q.killComponent(j, order)
	case cancels || j.State == job.Pending && action.Signal == syscall.SIGKILL:
		q.cancelNamed(c, ref, j)
	case j.State != job.Running:
		return errTransitional
	default:
		q.tell(j, wire.Order{Signal: &order})
		if stopped := action.Signal == syscall.SIGSTOP; stopped != j.Stopped && (stopped || action.Signal == syscall.SIGCONT) {
			q.edit(j, func(j *job.Job) { j.Stopped = stopped })
		}
	}
	return nil
}

// killComponent cancels or signals a part of a heterogeneous job other than its
// leader. The part has no script, so its steps are all that it runs.
func (q *Queue) killComponent(part *job.Job, order wire.SignalOrder) error {
	switch {
	case part.State != job.Running:
		return job.ErrHetComponent
	case order.Cancel:
		q.withdrawComponent(part, order.By)
	case order.Reach != wire.ToBatch:
		for _, step := range part.Steps {
			toStep := order
			toStep.Step = &step.ID
			q.tell(part, wire.Order{Signal: &toStep})
		}
	}
	return nil
}

// withdrawComponent ends one part of a running job while the others go on. They
// cannot be requeued without it.
func (q *Queue) withdrawComponent(old *job.Job, by job.UID) {
	part := old.Clone()
	q.stopClock(part)
	setState(part, job.Cancelled, true)
	part.Withdrawn, part.CancelledBy = true, by
	q.put(part)
	q.tell(part, wire.Order{Update: part})
	q.edit(part, func(other *job.Job) { other.Requeue = job.No })
	q.finishWithdrawn(part)
}

func liveStep(j *job.Job, id job.StepID) *job.Step {
	if i := slices.IndexFunc(j.Steps, func(s *job.Step) bool { return s.ID == id && !s.State.Ended() }); i >= 0 {
		return j.Steps[i]
	}
	return nil
}

// cancelNamed cancels j. As in Slurm, some of an array's waiting tasks just
// drop out of it, and leave no record.
func (q *Queue) cancelNamed(c *Caller, ref job.Ref, j *job.Job) {
	if rest := unnamedTasks(j, ref); len(rest) > 0 {
		q.dropTasks(j, rest)
	} else {
		q.cancel(j, c.UID)
	}
}

func (q *Queue) hold(c *Caller, old *job.Job, forUser bool) error {
	if old.State.Ended() {
		return job.ErrJobFinished
	}
	j := old.Clone()
	q.putOnHold(c, j, forUser)
	q.put(j)
	return nil
}

// putOnHold changes a record that has yet to be put. The hold is the user's own where
// its owner asks for it. Only an administrator can turn an administrator's into that.
func (q *Queue) putOnHold(c *Caller, j *job.Job, forUser bool) {
	hold, reason := job.HeldByUser, job.ReasonHeldByUser
	if c.Admin && q.config.Shared && !forUser || !c.Admin && j.Hold == job.HeldByAdmin {
		hold, reason = job.HeldByAdmin, job.ReasonHeldByAdmin
	}
	j.Hold, j.Priority = hold, 0
	if j.State != job.Pending {
		j.Reason = reason
	}
}

// release releases a held job.
func (q *Queue) release(c *Caller, old *job.Job) error {
	switch {
	case old.State.Ended():
		return job.ErrJobFinished
	case old.Hold == job.HeldByAdmin && !c.Admin:
		return job.ErrAccessDenied
	case old.Hold == job.NotHeld && !c.Admin:
		return nil
	}
	j := old.Clone()
	j.Hold, j.SpecialExit, j.FixedPriority = job.NotHeld, false, 0
	if j.State != job.Pending {
		j.Reason, j.Priority = "", q.priority(j)
	}
	q.put(j)
	if j.CPUs > 0 {
		return q.checkCPUsExist(j)
	}
	return nil
}

// requeueOnRequest requeues a job on request.
func (q *Queue) requeueOnRequest(action *wire.Action, ref job.Ref, j *job.Job) error {
	switch {
	case action.Incomplete && (j.State == job.Completed || j.State == job.Pending):
		return nil
	case ref.HetOffset != nil:
		return job.ErrInvalidJobID
	case j.HetID != 0 && j.HetID != j.ID:
		return errNotLeader
	case j.Kind != job.Batch:
		return job.ErrBatchOnly
	case j.State == job.Pending:
		return job.ErrJobPending
	case !requeueable(j) || j.Asked.CPUs == 0:
		return job.ErrDisabled
	case j.PayloadID == 0:
		return job.Refuse(job.ErrDisabled, "the job's environment is no longer in the spool; submit it again")
	}
	q.requeue(j, job.Requeued, func(next *job.Job) {
		if action.Verb == wire.RequeueHold {
			next.Hold, next.SpecialExit = max(next.Hold, job.HeldByUser), action.SpecialExit
			next.Reason, next.ReasonDetail = job.ReasonHeldByUser, requeuedHeld
		} else if next.Hold != job.NotHeld {
			next.Reason, next.ReasonDetail = j.Reason, j.ReasonDetail
		}
		// The queue goes on showing how the last attempt ended, until the next one starts.
		next.Exit = j.Exit
	})
	return nil
}

// pause suspends or resumes a job.
func (q *Queue) pause(ref job.Ref, j *job.Job, suspend bool) error {
	switch {
	case ref.HetOffset != nil || j.HetID != 0 && j.HetID != j.ID:
		return job.ErrHetComponent
	case j.State == job.Pending:
		return job.ErrJobPending
	case j.State.Ended():
		return job.ErrAlreadyDone
	case suspend:
		// Without a preemptor, the scheduler does not resume it.
		q.suspend(j)
		q.edit(j, func(j *job.Job) { j.PreemptedBy = 0 })
	case j.State != job.Suspended:
		return job.ErrNotSuspended
	default:
		q.resume(j)
		q.edit(j, func(j *job.Job) { j.Priority = q.priority(j) })
	}
	return nil
}

// top puts a job ahead of its owner's other jobs of the same partition, account and
// QOS. Its nice value is lowered until it has their best priority, and those that it
// passes give way by one. From the lowest priority, which has none below it, it goes
// above them instead.
func (q *Queue) top(j *job.Job) error {
	switch {
	case j.State != job.Pending:
		return job.ErrNotPending
	case j.Hold != job.NotHeld:
		return job.ErrJobHeld
	}
	ahead, lowest := q.peersAhead(j), q.priority(j) == 1
	var best uint32
	for _, peer := range ahead {
		priority := q.priority(peer)
		if lowest {
			best = max(best, priority+1)
			continue
		}
		best = max(best, priority)
		q.edit(peer, func(j *job.Job) { q.renice(j, priority-1) })
	}
	if len(ahead) > 0 {
		q.edit(j, func(j *job.Job) { q.renice(j, best) })
	}
	return nil
}

// peersAhead returns the jobs that top has to move j past, a heterogeneous one by its leader.
func (q *Queue) peersAhead(j *job.Job) []*job.Job {
	own := q.priority(j)
	return q.sortedJobs(func(peer *job.Job) bool {
		return peer.ID != j.ID && peer.State == job.Pending && peer.Leads() && peer.UID == j.UID &&
			peer.Account == j.Account && peer.QOS == j.QOS && slices.Equal(peer.Partitions, j.Partitions) && q.priority(peer) >= own
	})
}

// renice gives a record that has yet to be put the nice value that leads to a priority.
func (q *Queue) renice(j *job.Job, priority uint32) {
	if j.FixedPriority != 0 {
		j.FixedPriority = priority
		return
	}
	// A priority is never shown below 1, so the first step from 0 may fall short.
	j.Nice = 0
	for range 2 {
		gap := int64(priority) - int64(q.priority(j))
		j.Nice = int32(min(max(int64(j.Nice)-gap, math.MinInt32+3), math.MaxInt32-2))
	}
}

func (q *Queue) notify(j *job.Job, message string) error {
	switch {
	case j.State == job.Pending:
		return job.ErrDisabled
	case j.State != job.Running:
		return job.ErrAlreadyDone
	}
	q.tell(j, wire.Order{Notify: message})
	return nil
}

// inject makes a fault happen by the path that the real one takes.
func (q *Queue) inject(j *job.Job, fault wire.Fault) error {
	if j.State != job.Running {
		return job.ErrNotRunning
	}
	switch fault {
	case wire.FaultTimeout, wire.FaultOOM:
		q.tell(j, wire.Order{Inject: fault})
	case wire.FaultPreempt:
		q.preempt(j, sched.Preemption{Job: j.ID, Mode: q.finalPreemption(j)})
	case wire.FaultNodeFail:
		q.failNode(j, "", "a node failure was injected")
	default:
		return job.ErrNotSupported
	}
	return nil
}
