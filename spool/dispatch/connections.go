package dispatch

import (
	"sync"
	"time"

	"sloop/spool/wire"
)

// connections lets the answers that are under way finish before the process exits.
type connections struct{ open sync.RWMutex }

func (c *connections) track(serve func(*wire.Conn)) func(*wire.Conn) {
	return func(conn *wire.Conn) {
		if c.open.TryRLock() {
			defer c.open.RUnlock()
			serve(conn)
		}
	}
}

func (c *connections) wait(limit time.Duration) {
	done := make(chan struct{})
	go func() {
		c.open.Lock() // never unlocked: no connection is served from now on
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}
