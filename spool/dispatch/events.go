package dispatch

import (
	"cmp"
	"log"
	"runtime/debug"
	"sync"
	"time"

	"sloop/compat/job"
	"sloop/spool/commit"
	"sloop/spool/mail"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// idleExit is how long a personal dispatcher stays with nothing to do.
const idleExit = job.Minute

// inspect runs look with the lock. A panic there leaves the queue half changed, so
// nothing more is written, and the process ends for its successor to recover from the journal.
func (d *dispatcher) inspect(look func()) {
	d.mu.Lock()
	returned := false
	defer func() {
		if !returned {
			d.leaving = true
			d.broken.Store(true)
		}
		d.mu.Unlock()
	}()
	d.queue.At(now())
	look()
	returned = true
}

// locked is inspect, unless the dispatcher has left.
func (d *dispatcher) locked(look func() error) error {
	err := wire.ErrLeaving
	d.inspect(func() {
		if !d.leaving {
			err = look()
		}
	})
	return err
}

// enact runs an event as far as the write.
// sent has a channel for each order, as from carryOut.
func (d *dispatcher) enact(change func() error) (result commit.Result, sent []<-chan struct{}) {
	result.Refusal = d.locked(func() error {
		result = d.writer.Event(change)
		sent = d.carryOut(result)
		d.wakeWatchers(anyFamily)
		d.setAlarm()
		d.fitHeap()
		return result.Refusal
	})
	return result, sent
}

// event runs an event, and waits for the disk. It goes ahead even where nothing can
// be written.
func (d *dispatcher) event(change func() error) (refusal, diskErr error) {
	result, _ := d.enact(change)
	return d.conclude(result)
}

func (d *dispatcher) conclude(result commit.Result) (refusal, diskErr error) {
	if result.WriteErr != nil {
		return result.Refusal, result.WriteErr
	}
	return result.Refusal, d.sync(result.Position)
}

// stored is event for a caller that needs to know only whether the change is on disk.
func (d *dispatcher) stored(change func() error) error {
	refusal, diskErr := d.event(change)
	if refusal == nil && diskErr != nil {
		return commit.NotYetStored("change", diskErr)
	}
	return refusal
}

// durably is stored for a change that is refused while nothing can be written.
func (d *dispatcher) durably(change func() error) error { return d.stored(d.writer.IfWritable(change)) }

// sync waits for the disk, without the lock unless that fails.
func (d *dispatcher) sync(position store.Position) error {
	if d.store.Sync(position) == nil {
		return nil
	}
	return d.locked(func() error {
		defer d.setAlarm()
		return d.writer.Resync(position)
	})
}

// carryOut starts an event's effects, and returns for each order a channel that is
// closed once it has gone out. It needs the lock.
func (d *dispatcher) carryOut(result commit.Result) (sent []<-chan struct{}) {
	for _, order := range result.Orders {
		sent = append(sent, d.supervisors.Post(order, result.Position))
	}
	for _, message := range result.Mail {
		d.sendMail(message)
	}
	for _, argv := range result.Programs {
		d.runTrigger(argv, result.Position)
	}
	for _, family := range result.Changed {
		d.wakeWatchers(family)
	}
	for _, line := range result.Log {
		log.Print(line)
	}
	return sent
}

// awaitSent waits a while for orders to go out.
func awaitSent(sent []<-chan struct{}) {
	limit := time.After(partingWait)
	for _, done := range sent {
		select {
		case <-done:
		case <-limit:
			return
		}
	}
}

// needHistory has the queue know how some jobs ended, until release is called.
func (d *dispatcher) needHistory(ids []job.ID) (release func()) {
	if len(ids) == 0 {
		return func() {}
	}
	var unloaded []job.ID
	var history store.History
	d.inspect(func() { unloaded, history = d.queue.Need(ids), d.store.History() })
	d.loadHistory(history, unloaded)
	return func() { d.inspect(func() { d.queue.Unneed(ids) }) }
}

// loadHistory reads without the lock.
func (d *dispatcher) loadHistory(history store.History, ids []job.ID) {
	if len(ids) == 0 {
		return
	}
	refs := make([]job.Ref, len(ids))
	for i, id := range ids {
		refs[i].ID = id
	}
	var records []*job.Job
	err := history.Each(&wire.HistoryFilter{Refs: refs}, nil, func(j *job.Job) error {
		records = append(records, j)
		return nil
	})
	if err != nil {
		log.Print(err)
	}
	d.inspect(func() { d.queue.Load(ids, records, err != nil) })
}

// exitTime is when the dispatcher may leave, or 0 while it is needed. It needs the lock.
func (d *dispatcher) exitTime() job.Time {
	if running, _ := d.queue.Counts(); d.shared || running > 0 || len(d.callers) > 0 || d.queue.NextWork() != 0 {
		return 0
	}
	return d.lastCall.Add(idleExit)
}

// setAlarm makes sure that the alarm rings in time. It may ring early, which
// costs less than moving it at every event. It needs the lock.
func (d *dispatcher) setAlarm() {
	at := cmp.Or(d.queue.NextWork(), d.exitTime())
	if at == 0 || d.alarmAt > d.queue.Now() && d.alarmAt <= at {
		return
	}
	d.alarmAt = at
	if err := d.alarm.set(at.Time()); err != nil {
		log.Printf("cannot set the alarm: %v", err)
	}
}

// keepTime turns each ring of the alarm into an event.
func (d *dispatcher) keepTime() {
	idle := func() bool { at := d.exitTime(); return at != 0 && at <= d.queue.Now() }
	for d.alarm.wait() == nil && !d.leaveIfDisplaced() {
		refusal, _ := d.event(func() error { d.alarmAt = 0; return nil }) // a failed write is tried again
		if refusal != nil || d.leaveIf(idle, false) {
			return
		}
	}
}

const (
	// From longQueue records on, the heap is mostly the queue, which is no garbage.
	// It is then collected at leanGrowth percent of growth, and not at Go's 100.
	longQueue   = 20_000
	leanGrowth  = 30
	usualGrowth = 100
)

// fitHeap keeps the dispatcher's memory close to what its queue needs. It needs the lock.
func (d *dispatcher) fitHeap() {
	switch size := d.queue.Len(); {
	case size > longQueue && !d.leanHeap:
		d.leanHeap = true
		debug.SetGCPercent(leanGrowth)
	case size < longQueue/2 && d.leanHeap:
		d.leanHeap = false
		debug.SetGCPercent(usualGrowth)
	}
}

// mailer delivers messages one after another.
type mailer struct {
	deliveries sync.WaitGroup
	// last is closed once the latest message has been delivered. It needs the lock.
	last chan struct{}
}

// sendMail has a message delivered after those before it. It needs the lock, which
// the delivery does not hold.
func (d *dispatcher) sendMail(message *mail.Message) {
	c := d.queue.Cluster()
	previous, done := d.mailer.last, make(chan struct{})
	d.mailer.last = done
	d.mailer.deliveries.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		j := message.Job
		var sender *mail.Sender
		if d.shared {
			sender = &mail.Sender{Uid: uint32(j.UID), Gid: uint32(j.GID)}
		}
		var err error
		if c.Site.MailProgram != "" {
			err = message.Run(c.Site.MailProgram, c.Name, sender)
		} else {
			err = message.File(d.spool.Mailbox(j.User), sender)
		}
		if err != nil {
			log.Printf("job %d: cannot send mail: %v", j.ID, err)
		}
	})
}
