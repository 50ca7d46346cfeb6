// Package store owns the durable part of a spool: the journal of the live
// queue, and history. docs/spool.md gives the format and what survives what.
//
//	format              the version of everything below
//	journal             changes to the live queue, oldest first
//	synced-BYTES-ID     how far the journal had come at its last sync
//	history/N           jobs that left the queue, for families N*1024 to N*1024+1023
//	history/N.scripts   their scripts, each stored once
//	damaged-*/          the files that a repair replaced
//
// The journal and the files of history are each a sequence of lines, each of which begins with a
// checksum of the rest.
//
// A Store's methods must not be called at the same time, except for Sync and
// those of the History that it hands out.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"sloop/compat/job"
)

// Format is the version of the files that this package writes.
const Format = 1

// Position counts the changes appended since the store was opened.
type Position int64

// Store is an open spool.
type Store struct {
	dir     string
	journal *os.File
	origin  origin
	// size is where the last whole change ends, and lines how many it has.
	size  int64
	lines int
	// compactLines is how many it had when this process last rewrote it.
	compactLines int
	// torn is set while the file may not end at size, with a newline.
	torn   bool
	buffer []byte

	payloads map[job.ID]extent
	// shelves is replaced, never changed, as a History may be reading it.
	shelves map[shelf]period
	// reshelved holds what has changed in shelves since the last Append.
	reshelved map[shelf]period
	// scripts is that of the shelf that was last given any.
	scripts  *scriptIndex
	prunings atomic.Int64

	// lastID is the highest that has been given out, and reached is the mark of all
	// that has been written. marks are those that the directory holds.
	lastID  job.ID
	reached atomic.Pointer[mark]
	marks   []mark

	written, synced atomic.Int64
	// unsure is set after a failed sync, which may have dropped any of the pages
	// that it was to write. Only a Rewrite clears it.
	unsure  atomic.Bool
	syncing sync.Mutex
}

// Open reads the store in dir, or creates it. It drops a torn last change. For
// any other damage, and for a newer format, it fails and leaves the files alone.
func Open(dir string) (*Store, *State, error) {
	if err := checkFormat(dir); err != nil {
		return nil, nil, err
	}
	s := newStore(dir)
	var err error
	s.origin, err = originOf(s.journalPath(), s.journalPath())
	if err == nil {
		s.journal, err = os.OpenFile(s.journalPath(), os.O_RDWR, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	state, err := s.replay()
	if err != nil {
		return nil, nil, errors.Join(err, s.journal.Close())
	}
	// What a killed dispatcher wrote may be only in memory yet.
	s.written.Store(1)
	return s, state, nil
}

func newStore(dir string) *Store {
	return &Store{dir: dir, payloads: map[job.ID]extent{}, shelves: map[shelf]period{}, reshelved: map[shelf]period{}}
}

// Close closes the store, without syncing it.
func (s *Store) Close() error { return s.journal.Close() }

// Displaced reports whether the store has been moved, or another journal put in the
// place of its own. One that is deleted is not displaced.
func (s *Store) Displaced() bool {
	own, err := s.journal.Stat()
	if err != nil {
		return false
	}
	there, err := os.Stat(s.journalPath())
	if err != nil {
		return os.IsNotExist(err) && own.Sys().(*syscall.Stat_t).Nlink > 0
	}
	return !os.SameFile(own, there) || !s.torn && own.Size() != s.size
}

func (s *Store) journalPath() string { return filepath.Join(s.dir, "journal") }

func checkFormat(dir string) error {
	path := filepath.Join(dir, "format")
	text, err := os.ReadFile(path)
	if _, statErr := os.Stat(dir); os.IsNotExist(statErr) {
		return create(dir)
	}
	if err != nil && !os.IsNotExist(err) {
		return err
	}
	switch version, err := strconv.Atoi(strings.TrimSpace(string(text))); {
	case err != nil || version < 1:
		return &DamageError{Path: path}
	case version > Format:
		return fmt.Errorf("%s: the spool has format %d, and this sloop knows only %d: upgrade sloop", path, version, Format)
	}
	return nil
}

// create builds the store under another name, so that it appears complete or not at all.
func create(dir string) error {
	draft := dir + ".new"
	if err := os.MkdirAll(filepath.Join(draft, "history"), 0o700); err != nil {
		return err
	}
	for name, text := range map[string]string{"format": strconv.Itoa(Format) + "\n", "journal": ""} {
		if err := os.WriteFile(filepath.Join(draft, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	if err := syncPaths(filepath.Join(draft, "format"), filepath.Join(draft, "journal"), draft); err != nil {
		return err
	}
	if err := os.Rename(draft, dir); err != nil {
		return err
	}
	// The spool itself is likely to be just as new. Its parent may be closed to us.
	_ = syncPaths(filepath.Dir(filepath.Dir(dir)))
	return syncPaths(filepath.Dir(dir))
}

func syncPaths(paths ...string) error {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
