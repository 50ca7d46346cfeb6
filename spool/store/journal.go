package store

import (
	"errors"
	"fmt"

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
