package dispatch

import (
	"errors"
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

var errHungUp = errors.New("the command hung up")

// await answers when a job has started, or is over.
func (d *Dispatcher) await(c *caller, wait *wire.Wait) (*wire.Awaited, error) {
	changed := make(chan struct{}, 1)
	var claimed bool
	err := d.locked(func() error {
		d.watchers[wait.ID] = append(d.watchers[wait.ID], changed)
		if j := d.jobs[wait.ID]; wait.Start && j != nil && j.Kind != job.Batch && c.owns(j) {
			d.claims[wait.ID]++
			claimed = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer d.stopWatching(wait.ID, changed, claimed)
	hungUp := c.hangUp()
	for {
		var answer *wire.Awaited
		var launched <-chan struct{}
		if err := d.locked(func() (err error) { answer, launched, err = d.awaited(wait); return err }); err != nil {
			return nil, err
		}
		if answer != nil {
			if launched != nil {
				<-launched
			}
			_ = d.sync(d.store.Position()) // the answer is true even where it cannot be stored
			return answer, nil
		}
		select {
		case <-changed:
		case <-d.left:
		case <-hungUp:
			return nil, errHungUp
		}
	}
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

// stopWatching cancels a pending job that the last of its commands has given up. It takes the lock.
func (d *Dispatcher) stopWatching(id job.ID, watcher chan struct{}, claimed bool) {
	_ = d.event(func() error { // a dispatcher that has left keeps no watchers
		d.watchers[id] = slices.DeleteFunc(d.watchers[id], func(other chan struct{}) bool { return other == watcher })
		if len(d.watchers[id]) == 0 {
			delete(d.watchers, id)
		}
		if !claimed {
			return nil
		}
		if d.claims[id]--; d.claims[id] == 0 {
			delete(d.claims, id)
			if j := d.jobs[id]; j != nil && j.State == job.Pending {
				d.cancel(j, j.UID)
			}
		}
		return nil
	})
}
