package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"sloop/compat/job"
	"sloop/spool/codec"
)

// ErrUnsure is the error of a store whose last sync failed, until a Rewrite.
var ErrUnsure = errors.New("the journal could not be synced")

// Append writes a change, which then survives this process but, until Sync, not
// a power cut. After an error none of it is stored.
func (s *Store) Append(change *Change) error {
	if s.unsure.Load() {
		return ErrUnsure
	}
	if err := s.mend(); err != nil {
		return err
	}
	w := lineWriter{file: s.journal, offset: s.size, buffer: s.buffer}
	change.records(s.reshelved, &s.origin, w.add)
	w.release(false)
	if cap(w.buffer) <= 2*spillBytes {
		s.buffer = w.buffer[:0]
	}
	if w.err != nil {
		s.torn = true
		_ = s.mend() // tried again before the next write
		return w.err
	}
	if w.lines == 0 {
		return nil
	}
	if change.Payload != nil {
		s.payloads[change.PayloadID] = w.payload
	}
	clear(s.reshelved)
	s.size, s.lines = w.offset, s.lines+w.lines
	s.advance(change.lastID())
	s.written.Add(1)
	return nil
}

// CheckRoom fails unless the journal has room for an ordinary change.
func (s *Store) CheckRoom() error {
	const room = 16 << 10
	if err := s.mend(); err != nil {
		return err
	}
	// After a crash, the zeros read as a write that was cut short.
	_, err := s.journal.WriteAt(make([]byte, room), s.size)
	cutErr := s.journal.Truncate(s.size)
	s.torn = cutErr != nil
	return errors.Join(err, cutErr)
}

func (s *Store) mend() error {
	if !s.torn {
		return nil
	}
	err := s.journal.Truncate(s.size)
	if err == nil && s.size > 0 {
		// The last change may have lacked only this.
		_, err = s.journal.WriteAt([]byte("\n"), s.size-1)
	}
	s.torn = err != nil
	return err
}

// Position is where the journal stands now.
func (s *Store) Position() Position { return Position(s.written.Load()) }

// Sync returns once the journal is on disk up to position. It may be called
// from any goroutine, and callers that wait together share one sync.
func (s *Store) Sync(position Position) error {
	if Position(s.synced.Load()) >= position {
		return nil
	}
	s.syncing.Lock()
	defer s.syncing.Unlock()
	switch {
	case Position(s.synced.Load()) >= position:
		return nil
	case s.unsure.Load():
		return ErrUnsure
	}
	written, reached := s.written.Load(), s.reached.Load()
	if err := syncData(s.journal); err != nil {
		s.unsure.Store(true)
		return fmt.Errorf("%w: %w", ErrUnsure, err)
	}
	s.synced.Store(written)
	s.setMark(*reached)
	return nil
}

// Payload reads a payload of the live queue.
func (s *Store) Payload(id job.ID) (*job.Payload, error) {
	at, ok := s.payloads[id]
	if !ok {
		return nil, fmt.Errorf("%s holds no script for job %d", s.journalPath(), id)
	}
	line, err := at.read(s.journal)
	if err != nil {
		return nil, err
	}
	var r record
	if text, ok := verified(line); !ok || codec.Decode(text, &r) != nil || r.Payload == nil {
		return nil, &DamageError{s.journalPath(), at.offset}
	}
	return &r.Payload.Payload, nil
}

// PayloadBytes is the room that a payload takes in the journal.
func (s *Store) PayloadBytes(id job.ID) int64 { return int64(s.payloads[id].length) }

// Payloads counts the payloads in the journal, dead ones too.
func (s *Store) Payloads() int { return len(s.payloads) }

// spillBytes is how much of a large change is held in memory before it is written.
const spillBytes = 256 << 10

// lineWriter writes one change at an offset of a file.
type lineWriter struct {
	file   io.WriterAt
	offset int64
	buffer []byte
	lines  int
	err    error
	// held is kept back until it is known whether another record follows it.
	held *record
	// payload is where the change's payload went.
	payload extent
}

func (w *lineWriter) add(r *record) {
	w.release(true)
	w.held = r
}

func (w *lineWriter) release(more bool) {
	if w.held == nil || w.err != nil {
		return
	}
	w.held.More = more
	start := len(w.buffer)
	w.buffer = appendLine(w.buffer, nil, w.held)
	if w.held.Payload != nil {
		w.payload = extent{w.offset + int64(start), len(w.buffer) - start}
	}
	w.held = nil
	w.endLine()
	if !more {
		w.spill()
	}
}

// endLine counts the line that was just added to the buffer.
func (w *lineWriter) endLine() {
	w.lines++
	if len(w.buffer) >= spillBytes {
		w.spill()
	}
}

func (w *lineWriter) spill() {
	if w.err == nil && len(w.buffer) > 0 {
		_, w.err = w.file.WriteAt(w.buffer, w.offset)
	}
	w.offset += int64(len(w.buffer))
	w.buffer = w.buffer[:0]
}

// MostlyDead reports whether a Rewrite would leave a small part of a journal of
// this many jobs. It cannot be true again until the journal has doubled.
func (s *Store) MostlyDead(jobs int) bool {
	const linesPerJob, spareLines = 8, 20_000
	return s.lines > 2*s.compactLines+linesPerJob*jobs+spareLines
}

// Rewrite replaces the journal with one that holds just state and the payloads
// of its jobs, and syncs it. After an error the old journal is still in use.
func (s *Store) Rewrite(state *State) error {
	path := s.journalPath() + ".new"
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	w := lineWriter{file: file}
	var next origin
	next, w.err = originOf(path, s.journalPath())
	next.Before = s.reached.Load().bytes
	whole := state.whole()
	payloads := s.copyPayloads(&w, whole.Jobs)
	// Each line stands alone, so that reading them back takes no more memory than they fill.
	whole.records(s.shelves, &next, func(r *record) {
		w.buffer = appendLine(w.buffer, nil, r)
		w.endLine()
	})
	w.spill()
	if w.err == nil {
		w.err = file.Sync()
	}

	s.syncing.Lock()
	defer s.syncing.Unlock()
	if w.err == nil {
		w.err = os.Rename(path, s.journalPath())
	}
	if w.err != nil {
		return errors.Join(w.err, file.Close(), os.Remove(path))
	}
	s.journal.Close()
	s.journal, s.size, s.lines, s.torn, s.payloads = file, w.offset, w.lines, false, payloads
	s.compactLines, s.origin = s.lines, next
	s.advance(whole.lastID())
	clear(s.reshelved)
	err = syncPaths(s.dir)
	s.unsure.Store(err != nil)
	if err == nil {
		s.synced.Store(s.written.Load())
		s.setMark(*s.reached.Load())
	}
	return err
}

// copyPayloads copies the lines of the jobs' payloads as they are. Each says
// that more follows, and at least the Meta does.
func (s *Store) copyPayloads(w *lineWriter, jobs []*job.Job) map[job.ID]extent {
	moved := map[job.ID]extent{}
	for _, j := range jobs {
		from, ok := s.payloads[j.PayloadID]
		if _, done := moved[j.PayloadID]; done || !ok {
			continue
		}
		line, err := from.read(s.journal)
		w.err = cmp.Or(w.err, err)
		moved[j.PayloadID] = extent{w.offset + int64(len(w.buffer)), len(line)}
		w.buffer = append(w.buffer, line...)
		w.endLine()
	}
	return moved
}
