package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// submit queues a job, and answers once it is on disk.
func (d *Dispatcher) submit(c *caller, submission *wire.Submission) (*wire.Receipt, error) {
	if err := c.configErr; err != nil {
		return nil, err
	}
	owner := d.users.lookUp(c.uid, c.gid).Owner
	var receipt wire.Receipt
	var launched <-chan struct{}
	var queued bool
	changeErr, diskErr := d.transact(func() error {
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
		} else if leader.State == job.Pending && leader.Kind != job.Batch {
			holdup := sched.HoldupOf(d.view(), leader, d.now)
			if receipt.Notice = holdup.Notice; submission.Immediate {
				d.endPending(leader, job.Failed, job.ReasonBadConstraints, job.ExitCode(1))
				return holdup.Refusal
			}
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
			if j := d.jobs[receipt.ID]; j != nil && j.State == job.Running {
				receipt.Started, receipt.Supervisor = true, j.Supervisor
			}
			return nil
		})
	}
	return &receipt, nil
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
		d.lastPayload = storedPayload{leader.ID, c.uid, payload}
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
