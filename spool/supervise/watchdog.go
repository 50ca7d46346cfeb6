package supervise

import (
	"sync"
	"time"

	"sloop/compat/job"
	"sloop/runner"
	"sloop/spool/wire"
)

// A job's owner can hold up the loop: by stopping a task between its fork and
// its exec, with a log that takes nothing, or from a file system of their own. In
// the service that must buy no time, so there a watchdog runs beside the loop.
const (
	// watchdogMargin leaves the last word to a loop that is only busy.
	watchdogMargin = 2 * time.Second
	// stallTime is how long an order may go unheard, as one that ends the job may be behind it.
	stallTime = 5 * time.Minute
)

// watchdog kills a job that is overdue. Any goroutine may use it.
type watchdog struct {
	mu sync.Mutex
	// job is nil where none is guarded.
	job      runner.Job
	killWait time.Duration
	bitten   bool
}

func (w *watchdog) guard(job runner.Job, killWait time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.job, w.killWait, w.bitten = job, killWait, false
}

// start has the job killed once delay and then KillWait have passed, and again
// and again, until stop is called.
func (w *watchdog) start(delay time.Duration) (stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.job == nil {
		return func() {}
	}
	var bite *time.Timer
	bite = time.AfterFunc(max(delay, 0)+w.killWait+watchdogMargin, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if bite != nil && w.job != nil {
			w.bitten = true
			w.job.Kill()
			bite.Reset(100 * time.Millisecond)
		}
	})
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if bite != nil {
			bite.Stop()
			bite = nil
		}
	}
}

func (w *watchdog) hasBitten() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.bitten
}

// deliver posts an order, under the watchdog until the loop has dealt with it.
func (s *supervisor) deliver(order *wire.Order) {
	patience := stallTime
	if order.End != nil {
		patience = 0
	}
	stop := s.watchdog.start(patience)
	s.post(func() {
		defer stop()
		s.onOrder(order)
	})
}

// dueIn tells the watchdog when the attempt's processes are to be asked to end.
func (a *attempt) dueIn(delay time.Duration) {
	a.notDue()
	a.notDue = a.watchdog.start(delay)
}

// blameStall corrects the result of a job that the watchdog killed.
func (a *attempt) blameStall() {
	if !a.watchdog.hasBitten() || a.cutShort || a.result.State == job.Completed {
		return
	}
	a.result.Cause = "it held up its supervisor, and was killed"
	if left, limited := a.timeLeft(); limited && left <= 0 {
		a.result.State = job.Timeout
	}
}
