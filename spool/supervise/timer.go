package supervise

import (
	"time"
)

// timer calls a function on the loop, unless it is stopped or set again first.
type timer struct{ pending *time.Timer }

func (s *supervisor) after(t *timer, delay time.Duration, do func()) {
	t.stop()
	var pending *time.Timer
	pending = time.AfterFunc(delay, func() {
		s.post(func() {
			if t.pending == pending {
				t.pending = nil
				do()
			}
		})
	})
	t.pending = pending
}

func (t *timer) stop() {
	if t.pending != nil {
		t.pending.Stop()
		t.pending = nil
	}
}
