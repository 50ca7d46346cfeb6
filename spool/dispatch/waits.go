package dispatch

import (
	"context"
	"errors"
	"maps"
	"slices"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// The calls that wait for something to happen.

var errHungUp = errors.New("the command hung up")

// anyFamily files the watchers that every event wakes.
const anyFamily job.ID = 0

// await answers when a job has started, or is over.
func (d *dispatcher) await(c *caller, wait *wire.Wait) (*wire.Awaited, error) {
	defer d.needHistory([]job.ID{wait.ID})()
	if wait.Start {
		defer d.claim(c, wait.ID)()
	}
	hungUp := c.hangUp()
	var answer *wire.Awaited
	look := func() (done bool, err error) {
		answer, err = d.queue.Awaited(wait)
		return answer != nil, err
	}
	// A job whose launch fails waits again.
	for answer == nil || answer.State == job.Running && d.launchedBy(wait.ID) != answer.Supervisor {
		if err := d.watchUntil(hungUp, wait.ID, nil, look); err != nil {
			return nil, err
		}
	}
	_ = d.sync(d.store.Position()) // the answer is true even where it cannot be stored
	return answer, nil
}

// claim notes that the caller's salloc or srun waits for its job, until it calls giveUp.
func (d *dispatcher) claim(c *caller, id job.ID) (giveUp func()) {
	var claimed bool
	d.inspect(func() { claimed = d.queue.Claim(&c.Caller, id) })
	return func() {
		if claimed {
			_ = d.stored(func() error { d.queue.Unclaim(id); return nil }) // the next dispatcher finds the job unclaimed
		}
	}
}

// watch answers once the queue has come to rest, or else with its counts once
// they are news and the caller's pause is over.
func (d *dispatcher) watch(c *caller, watch *wire.Watching) (*wire.Progress, error) {
	pause, cancel := context.WithTimeout(context.Background(), watch.Pause.Duration())
	defer cancel()
	var progress wire.Progress
	return &progress, d.watchUntil(c.hangUp(), anyFamily, pause.Done(), func() (bool, error) {
		paused := pause.Err() != nil
		progress.Running, progress.Pending = d.queue.Counts()
		progress.TriggerFailure = d.queue.TriggerFailure()
		progress.AtRest = watch.Rest && d.queue.AtRest()
		progress.Deadlocked = paused && d.queue.Deadlocked(slices.Collect(maps.Keys(d.watchers)))
		return progress.AtRest || paused && progress != watch.Seen, nil
	})
}

// hangUp returns a channel that is closed when the command goes away.
func (c *caller) hangUp() <-chan struct{} {
	gone := make(chan struct{})
	go func() {
		_, _ = c.conn.Read(make([]byte, 1)) // it has nothing more to say
		close(gone)
	}()
	return gone
}

// watchUntil runs look under the lock: at once, whenever a job of a family changes
// state, and when again is ready. It returns when look is done, or the caller is gone.
func (d *dispatcher) watchUntil(hungUp <-chan struct{}, family job.ID, again <-chan struct{}, look func() (done bool, err error)) error {
	changed := make(chan struct{}, 1)
	d.inspect(func() { d.watchers[family] = append(d.watchers[family], changed) })
	defer d.inspect(func() { d.stopWatching(family, changed) })
	for {
		var done bool
		err := d.locked(func() (err error) { done, err = look(); return err })
		if err != nil || done {
			return err
		}
		select {
		case <-changed:
		case <-again:
			again = nil
		case <-d.left:
		case <-hungUp:
			return errHungUp
		}
	}
}

// stopWatching needs the lock.
func (d *dispatcher) stopWatching(family job.ID, watcher chan struct{}) {
	d.watchers[family] = slices.DeleteFunc(d.watchers[family], func(other chan struct{}) bool { return other == watcher })
	if len(d.watchers[family]) == 0 {
		delete(d.watchers, family)
	}
	if family != anyFamily {
		d.wakeWatchers(anyFamily) // a deadlock ends with the wait
	}
}

// wakeWatchers needs the lock.
func (d *dispatcher) wakeWatchers(family job.ID) {
	for _, watcher := range d.watchers[family] {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}
