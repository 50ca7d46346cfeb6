package dispatch

import (
	"errors"
	"fmt"
	"io"
	"time"

	"sloop/spool/wire"
)

// handler reads a request and writes its answer, or returns an error for the caller.
type handler func(*caller) error

func (d *Dispatcher) handlerFor(method wire.Method) handler {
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
	case wire.Edit.Method:
		return unary(wire.Edit, d.editCluster)
	case wire.Reconfigure.Method:
		return unary(wire.Reconfigure, d.reconfigure)
	case wire.ResumeHeld.Method:
		return unary(wire.ResumeHeld, d.resumeHeld)
	case wire.Watch.Method:
		return unary(wire.Watch, d.watch)
	case wire.Why.Method:
		return unary(wire.Why, d.why)
	case wire.Shares.Method:
		return stream(wire.Shares, d.listShares)
	case wire.Priorities.Method:
		return stream(wire.Priorities, d.listPriorities)
	case wire.ForgetUsage.Method:
		return unary(wire.ForgetUsage, d.forgetUsage)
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
