package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// await answers when a job has started, or is over.
func (d *Dispatcher) await(c *caller, wait *wire.Wait) (*wire.Awaited, error) {
	if wait.Start {
		defer d.claim(c, wait.ID)()
	}
	var answer *wire.Awaited
	var launched <-chan struct{}
	err := d.watchUntil(c, wait.ID, nil, func() (done bool, err error) {
		answer, launched, err = d.awaited(wait)
		return answer != nil, err
	})
	if err != nil {
		return nil, err
	}
	if launched != nil {
		<-launched
	}
	_ = d.sync(d.store.Position()) // the answer is true even where it cannot be stored
	return answer, nil
}

// awaited returns the answer to a wait, or nil if that must go on.
func (d *Dispatcher) awaited(wait *wire.Wait) (*wire.Awaited, <-chan struct{}, error) {
	if j := d.jobs[wait.ID]; wait.Start && j != nil && (j.State == job.Running || j.State == job.Suspended) {
		var launched <-chan struct{}
		if s := d.supervisorsByID[j.Supervisor]; s != nil {
			launched = s.launched
		}
		return &wire.Awaited{State: job.Running, Supervisor: j.Supervisor}, launched, nil
	}
	if d.unfinishedTarget(job.Condition{Job: wait.ID}) {
		return nil, nil, nil
	}
	records := d.recall(job.Ref{ID: wait.ID})
	if len(records) == 0 {
		return nil, nil, job.ErrInvalidJobID
	}
	worst := records[0]
	for _, j := range records {
		if j.Exit > worst.Exit || j.Exit == worst.Exit && worst.State == job.Completed {
			worst = j
		}
	}
	return &wire.Awaited{State: worst.State, Exit: worst.Exit}, nil, nil
}

// claim notes that the caller's salloc or srun waits for its job, until it calls
// giveUp. A pending job that its last command has given up is cancelled. Both take the lock.
func (d *Dispatcher) claim(c *caller, id job.ID) (giveUp func()) {
	var claimed bool
	_ = d.locked(func() error { // a dispatcher that has left keeps no claims
		if j := d.jobs[id]; j != nil && j.Kind != job.Batch && c.owns(j) {
			d.claims[id]++
			claimed = true
		}
		return nil
	})
	if !claimed {
		return func() {}
	}
	return func() {
		_ = d.event(func() error { // likewise
			if d.claims[id]--; d.claims[id] == 0 {
				delete(d.claims, id)
				if j := d.jobs[id]; j != nil && j.State == job.Pending {
					d.cancel(j, j.UID)
				}
			}
			return nil
		})
	}
}
