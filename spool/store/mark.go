package store

import (
	"fmt"
	"os"
	"path/filepath"

	"sloop/compat/job"
)

// mark is how far the journal has come. The journal cannot tell by itself that
// its end is gone, so each sync is followed by a mark in the name of an empty file.
// That is never synced, and so may lag but never leads. A backup that is copied
// over the store brings its own mark, and leaves the later one.
type mark struct {
	// bytes counts those of all earlier journals too.
	bytes  int64
	lastID job.ID
}

const markPattern = "synced-%d-%d"

func (m mark) path(dir string) string {
	return filepath.Join(dir, fmt.Sprintf(markPattern, m.bytes, m.lastID))
}

// readMarks returns all that there are, and the highest of their figures.
func readMarks(dir string) (marks []mark, highest mark) {
	files, _ := os.ReadDir(dir) // without them, the journal must speak for itself
	for _, file := range files {
		var m mark
		_, err := fmt.Sscanf(file.Name(), markPattern, &m.bytes, &m.lastID)
		if err == nil && filepath.Base(m.path(dir)) == file.Name() {
			marks, highest = append(marks, m), mark{max(highest.bytes, m.bytes), max(highest.lastID, m.lastID)}
		}
	}
	return marks, highest
}

// advance notes that the journal has been written up to its size.
func (s *Store) advance(lastID job.ID) {
	s.lastID = max(s.lastID, lastID)
	s.reached.Store(&mark{s.origin.Before + s.size, s.lastID})
}

// setMark replaces the marks with one that is known to be on disk. It needs s.syncing.
// A failure only leaves an earlier mark.
func (s *Store) setMark(m mark) {
	if len(s.marks) == 1 && (s.marks[0] == m || os.Rename(s.marks[0].path(s.dir), m.path(s.dir)) == nil) {
		s.marks[0] = m
		return
	}
	for _, old := range s.marks {
		_ = os.Remove(old.path(s.dir))
	}
	s.marks = append(s.marks[:0], m)
	_ = os.WriteFile(m.path(s.dir), nil, 0o600)
}
