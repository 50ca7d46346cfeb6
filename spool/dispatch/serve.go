package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// requestWait is how long a command may take to say what it wants.
const requestWait = 30 * time.Second

// accept serves each connection in a goroutine of its own, until the listener closes.
func accept(listener *net.UnixListener, serve func(*wire.Conn)) {
	for {
		socket, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			log.Print(err)
			time.Sleep(100 * time.Millisecond) // out of descriptors, until a caller leaves
			continue
		}
		go func() {
			defer socket.Close()
			serve(wire.NewConn(socket))
		}()
	}
}

func (d *Dispatcher) serve(conn *wire.Conn) {
	defer func() {
		// A request that nobody foresaw must not take every user's queue down.
		if fault := recover(); fault != nil {
			log.Printf("panic: %v\n%s", fault, debug.Stack())
			refuse(conn, fmt.Errorf("internal error, see %s: %v", d.spool.Log(), fault))
		}
	}()
	if err := d.answer(conn); err != nil {
		refuse(conn, err)
	}
}

func refuse(conn *wire.Conn, err error) {
	_ = wire.Send(conn, wire.VerdictOf(err)) // the command may be gone
}

func (d *Dispatcher) answer(conn *wire.Conn) error {
	peer, err := conn.Peer()
	if err != nil {
		return err
	}
	c := &caller{conn: conn, uid: peer.UID, gid: peer.GID, admin: int(peer.UID) == os.Geteuid()}
	if !c.admin && !d.shared {
		return job.ErrAccessDenied
	}
	if err := d.admitCaller(c); err != nil {
		return err
	}
	defer d.dismissCaller(c)
	if err := conn.SetReadDeadline(time.Now().Add(requestWait)); err != nil {
		return err
	}
	if err := cmp.Or(wire.Receive(conn, &c.header), c.header.Validate()); err != nil {
		return err
	}
	if !d.shared {
		// The newer binary's command then starts its own dispatcher.
		if c.header.Build > d.host.build && d.leaveIf(func() bool { return true }) {
			return wire.ErrLeaving
		}
		c.configErr = d.configure(c.header.Settings)
	}
	d.hearOwnJob(c)
	return d.handlerFor(c.header.Method)(c)
}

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

func refuseAll(listener *net.UnixListener, reason error) {
	for {
		socket, err := listener.AcceptUnix()
		if err != nil {
			return
		}
		refuse(wire.NewConn(socket), reason)
		socket.Close()
	}
}
