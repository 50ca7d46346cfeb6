package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

const errBusy job.Code = "Resource temporarily unavailable"

// submit queues a job, and answers once it is on disk.
func (d *Dispatcher) submit(c *caller, submission *wire.Submission) (*wire.Receipt, error) {
	if err := c.configErr; err != nil {
		return nil, err
	}
	owner := d.users.lookUp(c.uid, c.gid).Owner
	var receipt wire.Receipt
	var launched <-chan struct{}
	var queued bool
	changeErr, diskErr := d.run(func() error {
		receipt.Cluster = d.cluster.Name
		if id, retried := d.receiptOf[c.token()]; retried {
			receipt.ID = id
			return nil
		}
		parts, err := d.admit(c, owner, submission, &receipt)
		if err != nil {
			return err
		}
		if submission.TestOnly {
			return d.estimate(parts, &receipt)
		}
		if err := d.enqueue(c, parts, submission.Payload); err != nil {
			return err
		}
		queued = true
		d.settle()
		leader := d.jobs[receipt.ID]
		if leader.State == job.Running && leader.Kind != job.Batch {
			launched = d.supervisorsByID[leader.Supervisor].launched
		} else if submission.Immediate && leader.State == job.Pending {
			d.endPending(leader, job.Failed, job.ReasonBadConstraints, job.ExitCode(1))
			return job.ErrNodesBusy
		}
		return nil
	})
	if changeErr != nil {
		return nil, changeErr
	}
	if diskErr != nil && queued {
		// The job's own record went first. Only what followed it may have failed.
		if err := d.sync(d.store.Position()); err != nil {
			return nil, d.disown(receipt.ID, err)
		}
	}
	if launched != nil {
		<-launched
		_ = d.locked(func() error { // without an answer, the command goes on to wait for the start
			if j := d.jobs[receipt.ID]; j.State == job.Running {
				receipt.Started, receipt.Supervisor = true, j.Supervisor
			}
			return nil
		})
	}
	return &receipt, nil
}

// admit makes the records of a submission, which have the next ids but have not taken them.
func (d *Dispatcher) admit(c *caller, owner job.Owner, submission *wire.Submission, receipt *wire.Receipt) ([]*job.Job, error) {
	if submission.OldOptionRefusal != nil && (!d.cluster.Open || c.header.Strict) {
		return nil, submission.OldOptionRefusal
	}
	if d.meta.LastID > math.MaxUint32-job.ID(d.cluster.MaxJobCount+len(submission.Components)) {
		return nil, job.Refuse(errBusy, "this spool has used up its job ids")
	}
	receipt.ID = d.meta.LastID + 1
	parts := make([]*job.Job, len(submission.Components))
	for i, request := range submission.Components {
		request.StartHeld = request.StartHeld && !submission.TestOnly
		j := d.draft(c, request, receipt.ID+job.ID(i))
		j.Owner, j.Adaptations = owner, slices.Clone(submission.Adaptations)
		if len(parts) > 1 {
			j.HetID, j.HetSize = receipt.ID, len(parts)
		}
		warnings, err := d.check(c, j)
		if sched.UsesID(err) && !submission.TestOnly && len(parts) == 1 {
			d.keepRefused(j)
		}
		if submission.TestOnly && errors.Is(err, job.ErrNodeConfiguration) {
			return nil, job.ErrNodeConfiguration
		}
		if err != nil {
			return nil, err
		}
		receipt.Warnings = append(receipt.Warnings, warnings...)
		receipt.Adaptations = append(receipt.Adaptations, j.Adaptations...)
		parts[i] = j
	}
	return parts, d.checkRoom(parts, submission.Payload)
}

func (d *Dispatcher) draft(c *caller, request job.Request, id job.ID) *job.Job {
	j := &job.Job{ID: id, Request: request, State: job.Pending, SubmitTime: d.now}
	if j.Array != nil {
		j.ArrayID, j.ArrayTasks, j.Unsplit = id, j.Array.Tasks, true
	}
	if parent := d.jobs[c.header.Inside]; parent != nil && parent.UID == c.uid {
		j.Parent = parent.ID
	}
	if j.StartHeld {
		j.Hold = job.HeldByUser
	}
	j.Begin, j.Deadline = d.onClock(j.Begin), d.onClock(j.Deadline)
	return j
}

// onClock brings a time of the future nearer, by the cluster's time scale.
func (d *Dispatcher) onClock(t job.Time) job.Time {
	if t <= d.now {
		return t
	}
	return d.now.Add(d.cluster.Real(t.Sub(d.now)))
}

func (d *Dispatcher) check(c *caller, j *job.Job) (warnings []string, err error) {
	switch {
	case j.Array != nil && (j.HetID != 0 || j.Kind != job.Batch || j.ArrayTasks.Last() >= d.cluster.MaxArraySize):
		return nil, job.ErrInvalidArray
	case !c.admin && j.Nice < 0:
		return nil, job.Code("Invalid --nice value")
	case !c.admin:
		j.FixedPriority = 0 // as in Slurm, without a word
	}
	if j.MailType != 0 {
		j.MailUser = cmp.Or(j.MailUser, j.User)
	}
	if warnings, err = sched.Admit(d.view(), j, sched.Admission{Strict: c.header.Strict}, d.now); err != nil {
		return nil, err
	}
	j.Dependency, err = d.resolveDependency(j, j.Dependency)
	return warnings, err
}

// keepRefused records a job that no node could hold, as Slurm does.
func (d *Dispatcher) keepRefused(j *job.Job) {
	d.nextID()
	j.State, j.Reason, j.Exit = job.Failed, job.ReasonBadConstraints, job.ExitCode(1)
	j.EligibleTime, j.EndTime, j.Dependency = d.now, d.now, nil
	d.put(j)
}

func (d *Dispatcher) checkRoom(parts []*job.Job, payload *job.Payload) error {
	if count := d.unfinished + weight(parts[0]) + len(parts) - 1; count > d.cluster.MaxJobCount {
		return job.Refuse(errBusy, fmt.Sprintf("the queue holds at most %d jobs", d.cluster.MaxJobCount))
	}
	return d.checkQuota(parts, payload)
}

func (d *Dispatcher) estimate(parts []*job.Job, receipt *wire.Receipt) error {
	d.meta.LastID, d.metaChanged = parts[len(parts)-1].ID, true
	j := parts[0]
	j.Priority = d.priority(j)
	booking, ok := sched.Estimate(d.view(), j, d.now)
	if !ok {
		return job.ErrNodeConfiguration
	}
	receipt.Estimate = &wire.Estimate{Start: booking.Start, CPUs: booking.CPUs, Nodes: booking.Nodes, Partition: booking.Partition}
	return nil
}

// enqueue writes a job before it joins the queue, so that a full disk refuses it cleanly.
func (d *Dispatcher) enqueue(c *caller, parts []*job.Job, payload *job.Payload) error {
	leader := parts[0]
	receipt := store.Receipt{Token: c.header.Token, UID: c.uid, Job: leader.ID, Time: d.now}
	change := store.Change{Jobs: parts, Receipts: []store.Receipt{receipt}}
	if payload != nil {
		if change.PayloadID = d.storedAs(payload, c.uid, leader.ID); change.PayloadID == leader.ID {
			change.Payload = payload
		}
	}
	for _, j := range parts {
		j.PayloadID = change.PayloadID
		if j.ArrayID == 0 || j.Dependency == nil {
			d.assess(j)
		}
	}
	err := d.write()
	if err == nil {
		err = d.store.Append(&change)
	}
	if err != nil {
		return cannotWrite(err)
	}
	if change.Payload != nil {
		d.lastPayload.id, d.lastPayload.owner, d.lastPayload.Payload = leader.ID, c.uid, payload
	}
	d.meta.LastID = parts[len(parts)-1].ID
	d.keepReceipt(receipt)
	for _, j := range parts {
		d.note(j)
		d.findPartners(j)
	}
	return nil
}

// disown fails a job whose submitter is told that it could not be stored. It takes the lock.
func (d *Dispatcher) disown(id job.ID, cause error) error {
	refusal := cannotWrite(cause)
	return d.event(func() error {
		for _, j := range d.family(id) {
			if !d.jobs[j.ID].Over() {
				d.terminate(j, job.Failed, func(j *job.Job) { j.Cause = "it could not be written to the spool" })
			}
		}
		return refusal
	})
}
