package dispatch

import (
	"math"
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

const errNotLeader job.Code = "Job not heterogeneous job leader"

const requeuedHeld = "job requeued in held state"

func (d *Dispatcher) hold(c *caller, old *job.Job, forUser bool) error {
	if old.State.Ended() {
		return job.ErrJobFinished
	}
	j := old.Clone()
	d.putOnHold(c, j, forUser)
	d.put(j)
	return nil
}

// putOnHold changes a record that has yet to be put. The hold is the user's own where
// its owner asks for it. Only an administrator can turn an administrator's into that.
func (d *Dispatcher) putOnHold(c *caller, j *job.Job, forUser bool) {
	hold, reason := job.HeldByUser, job.ReasonHeldByUser
	if c.admin && d.shared && !forUser || !c.admin && j.Hold == job.HeldByAdmin {
		hold, reason = job.HeldByAdmin, job.ReasonHeldByAdmin
	}
	if j.Hold, j.Priority = hold, 0; j.State != job.Pending {
		j.Reason = reason
	}
}

// lift releases a held job.
func (d *Dispatcher) lift(c *caller, old *job.Job) error {
	switch {
	case old.State.Ended():
		return job.ErrJobFinished
	case old.Hold == job.HeldByAdmin && !c.admin:
		return job.ErrAccessDenied
	case old.Hold == job.NotHeld && !c.admin:
		return nil
	}
	j := old.Clone()
	j.Hold, j.SpecialExit, j.FixedPriority = job.NotHeld, false, 0
	if j.State != job.Pending {
		j.Reason, j.Priority = "", d.priority(j)
	}
	if d.put(j); j.CPUs > 0 {
		return d.checkCPUsExist(j)
	}
	return nil
}

// runAgain requeues a job on request.
func (d *Dispatcher) runAgain(action *wire.Action, ref job.Ref, j *job.Job) error {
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
	}
	d.requeue(j, job.Requeued, func(next *job.Job) {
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
func (d *Dispatcher) pause(ref job.Ref, j *job.Job, suspend bool) error {
	switch {
	case ref.HetOffset != nil || j.HetID != 0 && j.HetID != j.ID:
		return job.ErrHetComponent
	case j.State == job.Pending:
		return job.ErrJobPending
	case j.State.Ended():
		return job.ErrAlreadyDone
	case suspend:
		// Without a preemptor, the scheduler does not resume it.
		d.suspend(j)
		d.edit(j, func(j *job.Job) { j.PreemptedBy = 0 })
	case j.State != job.Suspended:
		return job.ErrNotSuspended
	default:
		d.resume(j)
		d.edit(j, func(j *job.Job) { j.Priority = d.priority(j) })
	}
	return nil
}

// top puts a job ahead of its owner's other jobs of the same partition, account and
// QOS. Its nice value is lowered until it has their best priority, and those that it
// passes give way by one. From the lowest priority, which has none below it, it goes
// above them instead.
func (d *Dispatcher) top(j *job.Job) error {
	switch {
	case j.State != job.Pending:
		return job.ErrNotPending
	case j.Hold != job.NotHeld:
		return job.ErrJobHeld
	}
	ahead, lowest := d.peersAhead(j), d.priority(j) == 1
	var best uint32
	for _, peer := range ahead {
		priority := d.priority(peer)
		if lowest {
			best = max(best, priority+1)
			continue
		}
		best = max(best, priority)
		d.edit(peer, func(j *job.Job) { d.renice(j, priority-1) })
	}
	if len(ahead) > 0 {
		d.edit(j, func(j *job.Job) { d.renice(j, best) })
	}
	return nil
}

// peersAhead returns the jobs that top has to move j past, a heterogeneous one by its leader.
func (d *Dispatcher) peersAhead(j *job.Job) (peers []*job.Job) {
	own := d.priority(j)
	for _, peer := range d.jobs {
		if peer.ID != j.ID && peer.State == job.Pending && (peer.HetID == 0 || peer.HetID == peer.ID) && peer.UID == j.UID &&
			peer.Account == j.Account && peer.QOS == j.QOS && slices.Equal(peer.Partitions, j.Partitions) && d.priority(peer) >= own {
			peers = append(peers, peer)
		}
	}
	return peers
}

// renice gives a record that has yet to be put the nice value that leads to a priority.
func (d *Dispatcher) renice(j *job.Job, priority uint32) {
	if j.FixedPriority != 0 {
		j.FixedPriority = priority
		return
	}
	// A priority is never shown below 1, so the first step from 0 may fall short.
	j.Nice = 0
	for range 2 {
		gap := int64(priority) - int64(d.priority(j))
		j.Nice = int32(min(max(int64(j.Nice)-gap, math.MinInt32+3), math.MaxInt32-2))
	}
}

func (d *Dispatcher) notify(j *job.Job, message string) error {
	switch {
	case j.State == job.Pending:
		return job.ErrDisabled
	case j.State != job.Running:
		return job.ErrAlreadyDone
	}
	d.tell(j, wire.Order{Notify: message})
	return nil
}
