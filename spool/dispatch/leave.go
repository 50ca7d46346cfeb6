package dispatch

import (
	"errors"
	"log"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// watchSpool leaves when the spool is deleted. The supervisors see to their own
// jobs. It needs no lock.
func (d *Dispatcher) watchSpool() {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		err = watcher.Add(string(d.spool))
	}
	gone := func() bool {
		_, lockErr := os.Stat(d.spool.Lock())
		_, dataErr := os.Stat(d.spool.Data())
		return os.IsNotExist(lockErr) || os.IsNotExist(dataErr)
	}
	if err != nil && !gone() {
		log.Printf("the deletion of the spool will go unnoticed: %v", err)
		return
	}
	for !gone() {
		select {
		case event := <-watcher.Events:
			if event.Name == d.spool.Lock() && event.Has(fsnotify.Remove) {
				gone = func() bool { return true } // a successor may have made a new one
			}
		case <-watcher.Errors:
		}
	}
	_ = d.locked(func() error { // it may have left already
		for _, j := range d.running {
			d.tell(j, wire.Order{End: &wire.EndOrder{Why: job.Cancelled, Kill: true}})
		}
		d.leave()
		return nil
	})
	d.part()
}

func (d *Dispatcher) obey(service *Service) {
	for {
		select {
		case <-service.Reload:
			if err := d.configure(nil); err != nil {
				log.Printf("the configuration was not changed: %v", err)
			} else {
				log.Print("the configuration was read again")
			}
		case <-service.Quit:
			d.leaveIf(func() bool { return true })
			return
		}
	}
}

// stop answers `sloop stop`, once a new dispatcher could start.
func (d *Dispatcher) stop(c *caller, _ *wire.None) (*wire.Stopped, error) {
	if !c.admin {
		return nil, job.ErrInvalidUser
	}
	var stopped wire.Stopped
	d.leaveIf(func() bool {
		stopped = wire.Stopped{Running: len(d.running), Pending: d.unfinished - len(d.running)}
		return true
	})
	<-d.unlocked
	return &stopped, nil
}

// leaveIf ends the dispatcher's work if due says so, and reports whether it has
// ended. It takes the lock, under which due runs.
func (d *Dispatcher) leaveIf(due func() bool) (left bool) {
	err := d.locked(func() error {
		if left = due(); !left {
			return nil
		}
		err := d.write()
		if err == nil && d.staleSecrets {
			err = d.rewrite()
		}
		if err := errors.Join(err, d.store.Sync(d.store.Position())); err != nil {
			log.Printf("leaving with changes that could not be stored: %v", err)
		}
		d.leave()
		return nil
	})
	if left {
		d.part()
	}
	return left || err != nil
}

// leave stops all events, and posts the last orders.
func (d *Dispatcher) leave() {
	d.leaving = true
	for _, s := range d.supervisorsByID {
		if !s.retired {
			d.outbox = append(d.outbox, letter{to: s, order: wire.Order{Leaving: true}, sent: make(chan struct{})})
		}
	}
	d.parting = d.outbox
	for _, l := range d.parting {
		l.to.deliver(l)
	}
}

// part waits for the last orders to go out. It follows leave, without the lock.
func (d *Dispatcher) part() {
	d.partOnce.Do(func() {
		limit := time.NewTimer(partingWait)
		defer close(d.left)
		for _, l := range d.parting {
			if l.sent == nil {
				continue
			}
			select {
			case <-l.sent:
			case <-limit.C:
				return
			}
		}
	})
}
