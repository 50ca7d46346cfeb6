package wire

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"sloop/compat/job"
	"sloop/spool/codec"
)

// Method names a call on the wire.
type Method string

// Call is a request to the dispatcher that has one reply.
type Call[Request, Reply any] struct{ Method Method }

// Stream is a request to the dispatcher that has a row for each thing found.
type Stream[Request, Row any] struct{ Method Method }

// Header opens a connection to the dispatcher. The request follows it.
type Header struct {
	Method Method
	// Token is the same in every retry of one call, which then acts only once.
	Token string
	// Build identifies the command's binary, so that a dispatcher left over from
	// before an upgrade can make way.
	Build int64
	// Inside is the job that the command runs in.
	Inside job.ID
	// Strict refuses a job that would need an adaptation.
	Strict bool
	// Settings is nil inside a job.
	Settings *Settings
	// Powers is nil unless the command could start the next dispatcher.
	Powers *Powers
}

// Settings is what a command's environment says about the cluster.
type Settings struct {
	// Config is the path in SLOOP_CONF, and DefaultConfig the path without it.
	Config        string
	DefaultConfig string
	CPUs          string
	Memory        string
	Runner        string
	// TimeScale is that of the command's own jobs or, for `sloop serve`, the cluster's.
	TimeScale string
	// Affinity lists the CPUs that the command may use, and HiddenGPUs has its variables
	// that hide some, as NAME=VALUE;... In the queue they grow, by a line for each submitter that differs.
	Affinity   string `json:",omitempty"`
	HiddenGPUs string `json:",omitempty"`
}

// ConfigPath is the file that describes the cluster, which need exist only if it was named.
func (s Settings) ConfigPath() string { return cmp.Or(s.Config, s.DefaultConfig) }

// Verdict opens the dispatcher's answer. Unless it is a refusal or asks for a
// retry, the reply follows it; or else rows or text, then an empty frame, then
// another Verdict.
type Verdict struct {
	Refusal *job.Refusal
	// Retry says that this dispatcher is leaving and has done nothing.
	Retry bool
}

// VerdictOf turns an error, or nil, into a Verdict.
func VerdictOf(err error) *Verdict {
	if err == nil {
		return &Verdict{}
	}
	if errors.Is(err, ErrLeaving) {
		return &Verdict{Retry: true}
	}
	return &Verdict{Refusal: RefusalOf(err)}
}

// RefusalOf returns the refusal in err, or makes one of its text.
func RefusalOf(err error) *job.Refusal {
	if refusal, ok := errors.AsType[*job.Refusal](err); ok {
		return refusal
	}
	return &job.Refusal{Code: job.Code(err.Error())}
}

// Do makes the call. The dispatcher's own errors are of type *job.Refusal.
func (call Call[Request, Reply]) Do(client *Client, request *Request) (*Reply, error) {
	var reply Reply
	err := exchange(client, call.Method, request, func(conn *Conn) error {
		return retryable(Receive(conn, &reply))
	})
	if err != nil {
		return nil, err
	}
	return &reply, nil
}

// Each calls visit with each row, which it may keep, and stops at its first error.
func (stream Stream[Request, Row]) Each(client *Client, request *Request, visit func(*Row) error) error {
	return exchange(client, stream.Method, request, eachFrame(func(body []byte) error {
		row := new(Row)
		if err := codec.Decode(body, row); err != nil {
			return err
		}
		return visit(row)
	}))
}

// All collects the rows.
func (stream Stream[Request, Row]) All(client *Client, request *Request) ([]*Row, error) {
	var rows []*Row
	err := stream.Each(client, request, func(row *Row) error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

func readVerdict(conn *Conn) error {
	var verdict Verdict
	switch err := Receive(conn, &verdict); {
	case err != nil:
		return err
	case verdict.Refusal != nil:
		return verdict.Refusal
	case verdict.Retry:
		return ErrLeaving
	}
	return nil
}

// Text is a request to the dispatcher whose answer is text for the user to read.
type Text[Request any] struct{ Method Method }

// Copy makes the call and writes its answer to out.
func (text Text[Request]) Copy(client *Client, request *Request, out io.Writer) error {
	return exchange(client, text.Method, request, eachFrame(func(body []byte) error {
		_, err := out.Write(body)
		return err
	}))
}

// eachFrame reads an answer of many frames. One that breaks off can be asked
// for again only if none of it was used.
func eachFrame(use func(body []byte) error) func(*Conn) error {
	return func(conn *Conn) error {
		for first := true; ; first = false {
			body, _, err := conn.frame()
			switch {
			case err != nil && first:
				return retryable(err)
			case err != nil:
				return fmt.Errorf("the dispatcher went away in the middle of its answer: %w", err)
			case len(body) == 0 && first:
				return retryable(readVerdict(conn))
			case len(body) == 0:
				return readVerdict(conn)
			}
			if err := use(body); err != nil {
				return err
			}
		}
	}
}
