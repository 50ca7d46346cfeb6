package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"sloop/compat/job"
	"sloop/spool/live"
	"sloop/spool/wire"
)

// requestWait is how long a command may take to say what it wants.
const requestWait = 30 * time.Second

// caller is a command that has connected. Its names and groups are set by identify.
type caller struct {
	live.Caller
	conn *wire.Conn
	// configErr is what is wrong with the configuration that the caller asked for.
	configErr error
}

// identify returns the caller with the names by which the cluster knows it.
func (d *dispatcher) identify(c *caller) *live.Caller {
	account := d.users.lookUp(c.UID, c.GID)
	c.Owner, c.Groups = account.Owner, account.groupNames
	return &c.Caller
}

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

func (d *dispatcher) serve(conn *wire.Conn) {
	defer func() {
		fault := recover()
		if fault == nil {
			return
		}
		// The refusal keeps the command from making the same call of the next dispatcher.
		refuse(conn, fmt.Errorf("internal error, see %s: %v", d.spool.Log(), fault))
		if d.broken.Load() {
			panic(fault)
		}
		// Outside the lock nothing has changed, and one bad request need not stop the others.
		log.Printf("panic: %v\n%s", fault, debug.Stack())
	}()
	if err := d.answer(conn); err != nil {
		refuse(conn, err)
	}
}

func refuse(conn *wire.Conn, err error) {
	_ = wire.Send(conn, wire.VerdictOf(err)) // the command may be gone
}

func (d *dispatcher) answer(conn *wire.Conn) error {
	peer, err := conn.Peer()
	if err != nil {
		return err
	}
	c := &caller{conn: conn}
	c.UID, c.GID, c.Admin = peer.UID, peer.GID, int(peer.UID) == os.Geteuid()
	if !c.Admin && !d.shared {
		return job.ErrAccessDenied
	}
	if err := d.admitCaller(c); err != nil {
		return err
	}
	defer d.dismissCaller(c)
	if err := conn.SetReadDeadline(time.Now().Add(requestWait)); err != nil {
		return err
	}
	if err := cmp.Or(wire.Receive(conn, &c.Header), c.Header.Validate()); err != nil {
		return err
	}
	if d.leaveIfDisplaced() {
		return wire.ErrLeaving
	}
	if !d.shared {
		if d.makeWayFor(c) {
			return wire.ErrLeaving
		}
		c.configErr = d.configure(c.Settings, c.Method == wire.Submit.Method)
	}
	d.hearOwnJob(c)
	return d.handlerFor(c.Method)(c)
}

// makeWayFor leaves, so that the command starts its own dispatcher, if that would be
// a newer binary or could give jobs more.
func (d *dispatcher) makeWayFor(c *caller) (left bool) {
	powers := c.conn.PeerPowers(&c.Header)
	losesNothing := func() bool { return d.writer.Flush() == nil }
	switch {
	case c.Build > d.host.build, d.powers.YieldsTo(powers, false):
		return d.leaveIf(losesNothing, false)
	case c.Method == wire.Submit.Method && d.powers.YieldsTo(powers, true):
		return d.leaveIf(func() bool { _, pending := d.queue.Counts(); return pending == 0 && losesNothing() }, false)
	}
	return false
}

// admitCaller counts a connection, unless its user has too many.
func (d *dispatcher) admitCaller(c *caller) error {
	return d.locked(func() error {
		if err := d.queue.CheckConnection(&c.Caller, d.callers[c.UID]); err != nil {
			return err
		}
		d.callers[c.UID]++
		if most := d.queue.Cluster().PerUser.RequestBytes; most > 0 {
			c.conn.Limit = int(most)
		}
		return nil
	})
}

func (d *dispatcher) dismissCaller(c *caller) {
	d.inspect(func() {
		d.callers[c.UID]--
		if d.callers[c.UID] == 0 {
			delete(d.callers, c.UID)
		}
		d.lastCall = d.queue.Now()
		d.setAlarm()
	})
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

// handler reads a request and writes its answer, or returns an error for the caller.
type handler func(*caller) error

func (d *dispatcher) handlerFor(method wire.Method) handler {
	switch method {
	case wire.Submit.Method:
		return unary(wire.Submit, d.submit)
	case wire.Await.Method:
		return unary(wire.Await, d.await)
	case wire.Act.Method:
		return unary(wire.Act, d.act)
	case wire.Update.Method:
		return unary(wire.Update, d.update)
	case wire.Jobs.Method:
		return stream(wire.Jobs, d.listJobs)
	case wire.Listing.Method:
		return text(wire.Listing, d.list)
	case wire.Accounting.Method:
		return text(wire.Accounting, d.account)
	case wire.History.Method:
		return stream(wire.History, d.listHistory)
	case wire.Script.Method:
		return unary(wire.Script, d.script)
	case wire.Cluster.Method:
		return unary(wire.Cluster, d.describeCluster)
	case wire.QOSUsage.Method:
		return unary(wire.QOSUsage, d.qosUsage)
	case wire.Crontab.Method:
		return unary(wire.Crontab, d.crontab)
	case wire.SetTrigger.Method:
		return unary(wire.SetTrigger, d.setTrigger)
	case wire.Triggers.Method:
		return unary(wire.Triggers, d.triggers)
	case wire.ClearTriggers.Method:
		return unary(wire.ClearTriggers, d.clearTriggers)
	case wire.Administer.Method:
		return unary(wire.Administer, d.administer)
	case wire.Reconfigure.Method:
		return unary(wire.Reconfigure, d.reconfigure)
	case wire.Halt.Method:
		return unary(wire.Halt, d.halt)
	case wire.ResumeHeld.Method:
		return unary(wire.ResumeHeld, d.resumeHeld)
	case wire.Prune.Method:
		return unary(wire.Prune, d.prune)
	case wire.Watch.Method:
		return unary(wire.Watch, d.watch)
	case wire.Why.Method:
		return unary(wire.Why, d.why)
	case wire.Shares.Method:
		return stream(wire.Shares, d.listShares)
	case wire.Priorities.Method:
		return stream(wire.Priorities, d.listPriorities)
	case wire.Accounts.Method:
		return unary(wire.Accounts, d.changeAccounts)
	case wire.Token.Method:
		return unary(wire.Token, d.token)
	case wire.Stop.Method:
		return unary(wire.Stop, d.stop)
	}
	return func(*caller) error {
		return fmt.Errorf("the running dispatcher does not know the call %q; restart it", method)
	}
}

// validator is a request that can be malformed in ways that its types allow.
type validator interface{ Validate() error }

func receive[Request any](c *caller) (*Request, error) {
	request := new(Request)
	if err := wire.Receive(c.conn, request); err != nil {
		return nil, err
	}
	if v, ok := any(request).(validator); ok {
		if err := v.Validate(); err != nil {
			return nil, err
		}
	}
	return request, c.conn.SetReadDeadline(time.Time{})
}

func unary[Request, Reply any](_ wire.Call[Request, Reply], handle func(*caller, *Request) (*Reply, error)) handler {
	return func(c *caller) error {
		request, err := receive[Request](c)
		if err != nil {
			return err
		}
		reply, err := handle(c, request)
		if err != nil {
			return err
		}
		return errors.Join(wire.Queue(c.conn, &wire.Verdict{}), wire.Send(c.conn, reply))
	}
}

func stream[Request, Row any](_ wire.Stream[Request, Row], handle func(*caller, *Request, func(*Row) error) error) handler {
	return framed(func(c *caller, request *Request) error {
		return handle(c, request, func(row *Row) error { return wire.Queue(c.conn, row) })
	})
}

func text[Request any](_ wire.Text[Request], handle func(*caller, *Request, io.Writer) error) handler {
	return framed(func(c *caller, request *Request) error { return handle(c, request, textWriter{c.conn}) })
}

// framed answers with any number of frames, an empty one, and the true verdict.
func framed[Request any](handle func(*caller, *Request) error) handler {
	return func(c *caller) error {
		request, err := receive[Request](c)
		if err != nil {
			return err
		}
		if err := wire.Queue(c.conn, &wire.Verdict{}); err != nil {
			return err
		}
		verdict := wire.VerdictOf(handle(c, request))
		return errors.Join(c.conn.QueueText(nil), wire.Send(c.conn, verdict))
	}
}

type textWriter struct{ conn *wire.Conn }

func (w textWriter) Write(text []byte) (int, error) {
	if len(text) == 0 {
		return 0, nil
	}
	return len(text), w.conn.QueueText(text)
}
