package dispatch

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"sloop/compat/job"
	"sloop/spool/store"
)

const (
	// retryWrite is the pause before a failed write is tried again.
	retryWrite = job.Second
	// rewriteRest is how many times its own length a rewrite waits after the last,
	// where its only purpose is to delete environments.
	rewriteRest = 50
)

// unwritten is what the store has yet to hear, and the state of its upkeep.
type unwritten struct {
	// change lacks its Jobs, which are those of changedJobs, and its Meta.
	change      store.Change
	changedJobs []job.ID
	metaChanged bool
	// pastAttempts go to history before the records that replace them are written.
	pastAttempts []*job.Job

	// writeErr is why the last write failed, at failedAt. No job starts meanwhile.
	writeErr error
	failedAt job.Time
	// staleSecrets is set while the journal holds environments that no job needs.
	staleSecrets bool
	nextRewrite  job.Time
}

func cannotWrite(err error) error {
	return job.Refuse("I/O error writing script/environment to file", fmt.Sprintf("cannot write to the spool: %v", err))
}

func (d *Dispatcher) markUnwritten(id job.ID) { d.changedJobs = append(d.changedJobs, id) }

// write appends all that has changed to the journal. What fails is kept for the next try.
func (d *Dispatcher) write() error {
	err := d.appendChanges()
	if errors.Is(err, store.ErrUnsure) {
		err = d.rewrite()
	}
	d.noteWrite(err)
	if err == nil && d.rewriteDue() {
		if err := d.rewrite(); err != nil {
			log.Printf("cannot compact the journal: %v", err)
		}
	}
	return err
}

func (d *Dispatcher) noteWrite(err error) {
	switch {
	case err != nil && d.writeErr == nil:
		log.Printf("no job will start until the spool can be written: %v", err)
	case err == nil && d.writeErr != nil:
		log.Print("the spool can be written again")
		d.planWake = d.now
	}
	d.writeErr, d.failedAt = err, d.now
}

func (d *Dispatcher) appendChanges() error {
	if err := d.archiveAttempts(); err != nil {
		return err
	}
	slices.Sort(d.changedJobs)
	d.changedJobs = slices.Compact(d.changedJobs)
	change := d.change
	for _, id := range d.changedJobs {
		if j := d.jobs[id]; j != nil {
			change.Jobs = append(change.Jobs, j)
		}
	}
	if d.metaChanged {
		d.meta.UsageTime = d.now + 1
		change.Meta = &d.meta
	}
	if err := d.store.Append(&change); err != nil {
		return err
	}
	d.written()
	return nil
}

func (d *Dispatcher) archiveAttempts() error {
	if len(d.pastAttempts) > 0 {
		if err := d.store.Archive(d.pastAttempts); err != nil {
			return err
		}
		d.pastAttempts = nil
	}
	return nil
}

func (d *Dispatcher) written() { d.change, d.changedJobs, d.metaChanged = store.Change{}, nil, false }

// rewriteDue is true when the journal is mostly dead, or has kept a secret long enough.
func (d *Dispatcher) rewriteDue() bool {
	return d.now >= d.nextRewrite && (d.staleSecrets || d.store.MostlyDead(len(d.jobs)))
}

// rewrite replaces the journal with one that holds only what is live.
func (d *Dispatcher) rewrite() error {
	began := time.Now()
	d.meta.UsageTime = d.now + 1
	err := d.archiveAttempts()
	if err == nil {
		err = d.store.Rewrite(&store.State{Jobs: d.jobs, Receipts: d.recentReceipts, Meta: d.meta})
	}
	d.nextRewrite = d.now.Add(max(job.SpanOf(rewriteRest*time.Since(began)), retryWrite))
	if err == nil {
		d.staleSecrets = false
		d.written()
	}
	return err
}
