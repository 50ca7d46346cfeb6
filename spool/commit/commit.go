// Package commit runs events on a live queue and stores what they change. It decides
// what a failed write or sync means for each kind of event. It has no lock and knows
// the disk and the clock only as it is given them, so the dispatcher and the
// simulator run the same code.
package commit

import (
	"errors"
	"fmt"

	"sloop/compat/job"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// Store is the part of a store.Store that changes.
type Store interface {
	Append(*store.Change) error
	CheckRoom() error
	Rewrite(*store.State) error
	Archive([]*job.Job) error
	ArchivePayloads(families map[job.ID]job.ID, withEnvironment bool) error
	Position() store.Position
	Sync(store.Position) error
	MostlyDead(jobs int) bool
	PayloadBytes(job.ID) int64
}

// Writer keeps a store up to date with a queue. It is not safe for concurrent use.
type Writer struct {
	Queue *live.Queue
	Store Store
	// Clock times a rewrite.
	Clock func() job.Time
	// Log takes a failure that changes nothing else.
	Log func(format string, args ...any)
}

// Result is what an event came to.
type Result struct {
	// Refusal is the error of the event itself.
	Refusal error
	// WriteErr is why its changes are in memory only. They are written as soon as they can be.
	WriteErr error
	// Position must be synced before the event is acknowledged, or an order of it is sent.
	Position store.Position
	live.Effects
}

// CannotWrite is the refusal of a submission that could not be stored.
func CannotWrite(err error) error {
	return job.Refuse("I/O error writing script/environment to file", fmt.Sprintf("cannot write to the spool: %v", err))
}

// NotYetStored is the error of a change that has been made, and could not be stored.
func NotYetStored(what string, err error) error {
	return fmt.Errorf("the %s is carried out, but a restart would undo it until the spool can be written: %w", what, err)
}

// Event runs change, brings the queue to rest and writes it. It goes ahead even where
// nothing can be written.
func (w *Writer) Event(change func() error) Result {
	refusal := change()
	w.Queue.Settle()
	err := w.write()
	if err == nil {
		if p := w.Queue.DuePurge(); p != nil {
			w.Queue.Purged(p, w.archive(p))
			err = w.write()
		}
	}
	return w.result(refusal, err)
}

func (w *Writer) result(refusal, writeErr error) Result {
	return Result{refusal, writeErr, w.Store.Position(), w.Queue.TakeEffects()}
}

// IfWritable wraps a change that should not be made unless it can be written.
func (w *Writer) IfWritable(change func() error) func() error {
	return func() error {
		err := w.write()
		if err == nil {
			err = w.Store.CheckRoom()
		}
		if err != nil {
			return fmt.Errorf("nothing was changed: cannot write to the spool: %w", err)
		}
		return change()
	}
}

// Flush writes what earlier events could not.
func (w *Writer) Flush() error { return w.write() }

// Submit is the change that admits a job, writes it and then queues it.
func (w *Writer) Submit(c *live.Caller, submission *wire.Submission) (*wire.Receipt, error) {
	admission, err := w.Queue.Admit(c, submission)
	if err != nil {
		return nil, err
	}
	if admission.Change == nil {
		return &admission.Receipt, nil
	}
	err = w.write()
	if err == nil {
		err = w.Store.Append(admission.Change)
	}
	if err != nil {
		return nil, CannotWrite(err)
	}
	return &admission.Receipt, w.Queue.Enqueue(admission, w.Store.PayloadBytes(admission.Change.PayloadID))
}

// Resync follows a failed sync. The journal can then no longer be trusted, but a new one can.
func (w *Writer) Resync(position store.Position) error {
	err := w.Store.Sync(position)
	if err != nil {
		w.Log("%v", err)
		err = w.rewrite()
	}
	w.Queue.NoteWrite(err)
	return err
}

// Leave is the last event. It stores all that it can, and tells the supervisors. If
// no successor is expected, the environments of the jobs that are over go now.
func (w *Writer) Leave(forGood bool) Result {
	err := w.write()
	if err == nil && forGood {
		if p := w.Queue.EndedPayloads(); p != nil {
			err = w.dropPayloads(p)
		}
	}
	if err == nil && w.Queue.HasStaleEnvironments() {
		err = w.rewrite()
	}
	err = errors.Join(err, w.Store.Sync(w.Store.Position()))
	w.Queue.Leave()
	return w.result(nil, err)
}

func (w *Writer) dropPayloads(p *live.Purge) error {
	if err := w.archive(p); err != nil {
		return err
	}
	w.Queue.DropPayloads(p)
	return w.write()
}

// write appends all that has changed to the journal. What fails is kept for the next try.
func (w *Writer) write() error {
	err := w.appendChanges()
	if errors.Is(err, store.ErrUnsure) {
		err = w.rewrite()
	}
	w.Queue.NoteWrite(err)
	if err == nil && w.Queue.RewriteDue(w.Store.MostlyDead(w.Queue.Len())) {
		if err := w.rewrite(); err != nil {
			w.Log("cannot compact the journal: %v", err)
		}
	}
	return err
}

func (w *Writer) appendChanges() error {
	if err := w.archiveAttempts(); err != nil {
		return err
	}
	if err := w.Store.Append(w.Queue.Unwritten()); err != nil {
		return err
	}
	w.Queue.Written()
	return nil
}

// rewrite replaces the journal with one that holds only what is live.
func (w *Writer) rewrite() error {
	began := w.Clock()
	err := w.archiveAttempts()
	if err == nil {
		err = w.Store.Rewrite(w.Queue.Whole())
	}
	w.Queue.Rewritten(w.Clock().Sub(began), err)
	return err
}

func (w *Writer) archiveAttempts() error {
	attempts := w.Queue.PastAttempts()
	if len(attempts) == 0 {
		return nil
	}
	if err := w.Store.Archive(attempts); err != nil {
		return err
	}
	w.Queue.AttemptsArchived()
	return nil
}

// archive syncs the journal first, so that no power cut leaves history ahead of it.
func (w *Writer) archive(p *live.Purge) error {
	if err := w.Store.Sync(w.Store.Position()); err != nil {
		return err
	}
	if err := w.Store.Archive(p.Jobs); err != nil {
		return err
	}
	return w.Store.ArchivePayloads(p.Payloads, p.KeepEnvironment)
}
