package allocate

import (
	"errors"
	"os"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// The ways in which a wait ends without the job.
var (
	ErrTimedOut    = errors.New("the job did not start in time")
	ErrInterrupted = errors.New("the wait was interrupted")
)

// Held is a job that lasts for as long as this process holds it.
type Held struct {
	*Job
	// Events is closed when the job is over.
	Events <-chan wire.HoldEvent

	conn *wire.Conn
}

// Waiter waits for a job that was just submitted.
type Waiter struct {
	Client *wire.Client
	// Patience bounds the wait, unless it is 0.
	Patience time.Duration
	// Signals end the wait.
	Signals <-chan os.Signal
}

// Hold claims the job of receipt once it runs. After ErrTimedOut and
// ErrInterrupted the job has been withdrawn; after job.ErrAlreadyDone, someone
// else has cancelled it.
func (w Waiter) Hold(receipt *wire.Receipt) (*Held, error) {
	found := &Job{ID: receipt.ID, client: w.Client, supervisor: receipt.Supervisor}
	var err error
	if !receipt.Started {
		if found.supervisor, err = w.await(receipt.ID); err != nil {
			return nil, err
		}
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

func (w Waiter) await(id job.ID) (job.SupervisorID, error) {
	var answer *wire.Awaited
	answered := make(chan error, 1)
	go func() {
		var err error
		answer, err = wire.Await.Do(w.Client, &wire.Wait{ID: id, Start: true})
		answered <- err
	}()
	var timeout <-chan time.Time
	if w.Patience > 0 {
		timeout = time.After(w.Patience)
	}
	select {
	case <-timeout:
		return "", w.withdraw(id, ErrTimedOut)
	case <-w.Signals:
		return "", w.withdraw(id, ErrInterrupted)
	case err := <-answered:
		if err != nil {
			return "", err
		}
	}
	if answer.State.Ended() {
		return "", job.ErrAlreadyDone
	}
	return answer.Supervisor, nil
}

func (w Waiter) withdraw(id job.ID, why error) error {
	// Should this fail, the job goes when this process hangs up.
	_, _ = wire.Act.Do(w.Client, &wire.Action{Verb: wire.Cancel, Targets: []job.Ref{{ID: id}}})
	return why
}

// Obstacle is what Slurm says of a job that waits for more than free nodes, or "".
func (w Waiter) Obstacle(id job.ID) string {
	records, err := wire.Jobs.All(w.Client, &wire.JobFilter{Refs: []job.Ref{{ID: id, Exact: true}}})
	if err != nil || len(records) == 0 {
		return ""
	}
	switch records[0].Reason {
	case job.ReasonHeldByUser, job.ReasonHeldByAdmin:
		return "Job is in held state, pending scheduler release"
	case "Licenses":
		return "Licenses currently unavailable"
	case "PartitionDown", "PartitionInactive":
		return "Required partition not available (inactive or drain)"
	case "PartitionTimeLimit", "PartitionNodeLimit", "PartitionConfig":
		return "Requested partition configuration not available now"
	case "ReqNodeNotAvail":
		return "Required node not available (down, drained or reserved)"
	case "Reservation":
		return "Requested reservation not usable now"
	}
	return ""
}

// Release ends the job with exit as its status, and waits until it is over.
func (h *Held) Release(exit job.Exit) { h.end(&wire.HoldEnd{Exit: exit}) }

// Detach leaves the job running.
func (h *Held) Detach() { h.end(&wire.HoldEnd{Detach: true}) }

func (h *Held) end(end *wire.HoldEnd) {
	_ = wire.Send(h.conn, end) // it fails if the job is over already
	for range h.Events {
	}
	h.conn.Close()
}
