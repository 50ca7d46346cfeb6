package dispatch

import (
	"log"

	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// event runs change as an event, and waits for the disk. It goes ahead even
// where nothing can be written, as a kill must. It takes the lock.
func (d *Dispatcher) event(change func() error) error {
	changeErr, _ := d.transact(change)
	return changeErr
}

// durably is event for a change that is only good once it is on disk.
func (d *Dispatcher) durably(change func() error) error {
	changeErr, diskErr := d.transact(func() error {
		if err := d.write(); err != nil {
			return cannotWrite(err)
		}
		return change()
	})
	if changeErr == nil && diskErr != nil {
		return cannotWrite(diskErr)
	}
	return changeErr
}

// transact is event for a caller that must tell a refusal from a failed write.
func (d *Dispatcher) transact(change func() error) (changeErr, diskErr error) {
	position, changeErr, diskErr := d.enact(change)
	if diskErr == nil {
		diskErr = d.sync(position)
	}
	return changeErr, diskErr
}

// enact runs an event as far as the write, and returns the position to sync. It takes the lock.
func (d *Dispatcher) enact(change func() error) (position store.Position, changeErr, diskErr error) {
	changeErr = d.locked(func() error {
		err := change()
		d.settle()
		d.wakeWatchers(anyFamily)
		diskErr = d.write()
		d.post(diskErr)
		d.setAlarm()
		d.fitHeap()
		position = d.store.Position()
		return err
	})
	return position, changeErr, diskErr
}

// locked runs look with the lock, unless the dispatcher has left.
func (d *Dispatcher) locked(look func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.leaving {
		return wire.ErrLeaving
	}
	d.now = now()
	defer func() { d.recalled = nil }()
	return look()
}

// sync waits for the disk, without the lock. After a failed sync the journal
// cannot be trusted, but a new one can.
func (d *Dispatcher) sync(position store.Position) error {
	if d.store.Sync(position) == nil {
		return nil
	}
	return d.locked(func() error {
		err := d.store.Sync(position)
		if err != nil {
			log.Print(err)
			err = d.rewrite()
		}
		d.noteWrite(err)
		d.setAlarm()
		return err
	})
}

// settle carries on until no job can start and every pending one has its reason.
func (d *Dispatcher) settle() {
	d.runTimers()
	for {
		d.splitPartners()
		if d.reviewMarked(); len(d.partners) > 0 {
			continue
		}
		if !d.replan || d.writeErr != nil {
			return
		}
		d.replan = false
		if d.queue.Len() > 0 || len(d.running) > 0 {
			d.rerankIfStale()
			d.carryOut(sched.Schedule(d.view(), d.now))
		}
	}
}

func (d *Dispatcher) view() sched.View {
	return sched.View{
		Cluster: d.cluster,
		Queue:   d.queue,
		Running: d.running,
		Usage:   &d.meta.Usage,
		Tally:   &d.tally,
		Job:     func(id job.ID) *job.Job { return d.jobs[id] },
		Groups:  d.users.knownGroups,
	}
}
