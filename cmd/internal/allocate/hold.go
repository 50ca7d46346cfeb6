package allocate

import (
	"cmp"
	"errors"
	"os"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/runner/term"
	"sloop/spool/wire"
)

// The ways in which a wait ends without the job.
var (
	ErrTimedOut    = job.Code("Connection timed out")
	ErrInterrupted = errors.New("the wait was interrupted")
)

// Held is a job that lasts for as long as this process holds it.
type Held struct {
	*Job
	// Events is closed when the job is over.
	Events <-chan wire.HoldEvent

	conn *wire.Conn
}

// Request is a command's request for a job of its own.
type Request struct {
	Call    *cli.Call
	Client  *wire.Client
	Options *option.Options
	// Heterogeneous is set for a job of several components.
	Heterogeneous bool
	// Signals end the wait for the job.
	Signals <-chan os.Signal
}

// Submit queues the job, and passes on what the cluster has to say about it.
func (r Request) Submit(submission *wire.Submission) (*wire.Receipt, error) {
	if err := submit.CheckClusters(r.Call, r.Client, r.Options); err != nil {
		return nil, err
	}
	// Slurm takes one second to mean not at all.
	submission.Immediate = r.Options.Immediate == job.Second
	receipt, err := submit.Send(r.Client, submission)
	if err != nil {
		return nil, err
	}
	submit.Mention(r.Call, r.Options, receipt)
	// The job has no error log of its own in which to say what may change its result.
	if _, err := term.Console(syscall.Stderr).Size(); err != nil {
		for _, adaptation := range receipt.Adaptations {
			if adaptation.ChangesResult {
				r.infof("note: %s", adaptation.Text)
			}
		}
	}
	return receipt, nil
}

func (r Request) infof(format string, args ...any) {
	if !r.Options.Quiet {
		r.Call.Infof(format, args...)
	}
}

// Hold claims the job of receipt once it runs. After ErrTimedOut and
// ErrInterrupted the job has been withdrawn; after job.ErrAlreadyDone, someone
// else has cancelled it.
func (r Request) Hold(receipt *wire.Receipt) (*Held, error) {
	found := &Job{ID: receipt.ID, client: r.Client, supervisor: receipt.Supervisor}
	var err error
	// Slurm never starts a heterogeneous job as it is submitted, and so always tells of a wait.
	if !receipt.Started || r.Heterogeneous {
		found.supervisor, err = r.await(receipt.ID, receipt.Notice)
		if err != nil {
			return nil, err
		}
	}
	if r.Options.Verbose > 0 {
		r.infof("JobId=%d returned by the controller", receipt.ID)
	}
	conn, err := found.greet(&wire.Visit{Hold: receipt.ID})
	if err != nil {
		return nil, err
	}
	events := make(chan wire.HoldEvent)
	go func() {
		defer close(events)
		for {
			var event wire.HoldEvent
			if wire.Receive(conn, &event) != nil {
				return
			}
			events <- event
		}
	}()
	return &Held{found, events, conn}, nil
}

func (r Request) await(id job.ID, notice string) (job.SupervisorID, error) {
	var answer *wire.Awaited
	answered := make(chan error, 1)
	go func() {
		var err error
		answer, err = wire.Await.Do(r.Client, &wire.Wait{ID: id, Start: true})
		answered <- err
	}()
	if notice != "" {
		r.infof("%s", notice)
	}
	if r.Options.Kind == job.Salloc {
		r.infof("Pending job allocation %d", id)
	}
	r.infof("job %d queued and waiting for resources", id)
	select {
	case <-Timeout(r.Options):
		return "", r.withdraw(id, ErrTimedOut)
	case <-r.Signals:
		return "", r.withdraw(id, ErrInterrupted)
	case err := <-answered:
		if err != nil {
			return "", err
		}
	}
	if answer.State.Ended() {
		r.infof("Job has been cancelled")
		return "", job.ErrAlreadyDone
	}
	r.infof("job %d has been allocated resources", id)
	return answer.Supervisor, nil
}

// Timeout fires once --immediate has waited long enough, and never without that option.
func Timeout(o *option.Options) <-chan time.Time {
	if o.Immediate == 0 {
		return nil
	}
	return time.After(o.Immediate.Duration())
}

func (r Request) withdraw(id job.ID, why error) error {
	// Should this fail, the job goes when this process hangs up.
	_, _ = wire.Act.Do(r.Client, &wire.Action{Verb: wire.Cancel, Targets: []job.Ref{{ID: id}}})
	return why
}

// Release ends the job with exit as its status, and waits until it is over. It
// returns the state in which someone else ended the job first, if that is news.
func (h *Held) Release(exit job.Exit) job.State { return h.end(&wire.HoldEnd{Exit: exit}) }

// Detach leaves the job running.
func (h *Held) Detach() { h.end(&wire.HoldEnd{Detach: true}) }

func (h *Held) end(end *wire.HoldEnd) (revoked job.State) {
	_ = wire.Send(h.conn, end) // it fails if the job is over already
	for event := range h.Events {
		revoked = cmp.Or(revoked, event.Revoked)
	}
	h.conn.Close()
	return revoked
}
