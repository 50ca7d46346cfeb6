package dispatch

import (
	"errors"
	"slices"

	"sloop/compat/job"
)

var errHungUp = errors.New("the command hung up")

// anyFamily files the watchers that every event wakes.
const anyFamily job.ID = 0

// watchUntil runs look under the lock: at once, whenever a job of a family changes
// state, and when again is ready. It returns when look is done, or the caller is gone.
func (d *Dispatcher) watchUntil(c *caller, family job.ID, again <-chan struct{}, look func() (done bool, err error)) error {
	changed := make(chan struct{}, 1)
	if err := d.locked(func() error { d.watchers[family] = append(d.watchers[family], changed); return nil }); err != nil {
		return err
	}
	defer d.stopWatching(family, changed)
	hungUp := c.hangUp()
	for {
		var done bool
		if err := d.locked(func() (err error) { done, err = look(); return err }); err != nil || done {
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

// stopWatching takes the lock.
func (d *Dispatcher) stopWatching(family job.ID, watcher chan struct{}) {
	_ = d.locked(func() error { // a dispatcher that has left keeps no watchers
		d.watchers[family] = slices.DeleteFunc(d.watchers[family], func(other chan struct{}) bool { return other == watcher })
		if len(d.watchers[family]) == 0 {
			delete(d.watchers, family)
		}
		if family != anyFamily {
			d.wakeWatchers(anyFamily) // a deadlock ends with the wait
		}
		return nil
	})
}

func (d *Dispatcher) wakeWatchers(family job.ID) {
	for _, watcher := range d.watchers[family] {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}
