package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sloop/compat/job"
	"sloop/runner/host"

	"golang.org/x/sys/unix"
)

// origin is the file that a journal was written to. The journal records it with
// each Meta, so that a copy, a restored backup or an edited file knows what it is.
type origin struct {
	Path string
	host.FileID
	// Before is where the marks of the earlier journals ended.
	Before int64
}

// originOf describes the file that is now at current, and is or will be at path.
func originOf(current, path string) (origin, error) {
	id, err := host.FileIDOf(current)
	return origin{Path: path, FileID: id}, err
}

// isCopyOf is false for a journal that was only moved, or that recorded no origin.
func (o origin) isCopyOf(recorded *origin) bool {
	// A snapshot of a file system keeps the ids of its files, but is a device of its own.
	return recorded != nil && (!o.Same(recorded.FileID) || distinct(o.Path, recorded.Path))
}

// bornAfterItsJobs tells a copy of a store that records no origin, by a file that is never written again.
func bornAfterItsJobs(dir string, state *State) bool {
	format, _ := host.FileIDOf(filepath.Join(dir, "format")) // without a time, there is no telling
	born := job.TimeOf(time.Unix(0, format.Born))
	for _, j := range state.Jobs {
		if j.SubmitTime != 0 && j.SubmitTime < born {
			return true
		}
	}
	return false
}

// checkUnshared refuses a copy of a spool that was made of links, as by `cp -al`:
// whatever it wrote would reach the original.
func (o origin) checkUnshared(recorded *origin) error {
	if recorded == nil || o.Path == recorded.Path || o.isCopyOf(recorded) {
		return nil
	}
	spoolOf := func(journal string) string { return filepath.Dir(filepath.Dir(journal)) }
	if _, err := os.Stat(recorded.Path); err == nil && distinct(spoolOf(o.Path), spoolOf(recorded.Path)) {
		return fmt.Errorf("%s is a link to %s, which another spool uses; copy the files themselves, as `cp -a` does", o.Path, recorded.Path)
	}
	return nil
}

// distinct reports whether two paths both exist, and are not one file.
func distinct(one, other string) bool {
	a, errA := os.Stat(one)
	b, errB := os.Stat(other)
	return errA == nil && errB == nil && !os.SameFile(a, b)
}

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

// allSetBefore reports whether no mark has been set or copied since t.
func allSetBefore(dir string, marks []mark, t job.Time) bool {
	return !slices.ContainsFunc(marks, func(m mark) bool {
		var stat unix.Stat_t
		return unix.Stat(m.path(dir), &stat) != nil || job.TimeOf(time.Unix(stat.Ctim.Unix())) >= t
	})
}

// advance notes that the journal has been written up to its size.
func (s *Store) advance(lastID job.ID) {
	s.lastID = max(s.lastID, lastID)
	s.reached.Store(&mark{s.origin.Before + s.size, s.lastID})
}

// setMark replaces the marks with one that is known to be on disk. It needs s.syncing.
// A failure only leaves an earlier mark.
func (s *Store) setMark(m mark) {
	if len(s.marks) == 1 && (s.marks[0] == m || unix.Rename(s.marks[0].path(s.dir), m.path(s.dir)) == nil) {
		s.marks[0] = m
		return
	}
	for _, old := range s.marks {
		_ = os.Remove(old.path(s.dir))
	}
	s.marks = append(s.marks[:0], m)
	_ = os.WriteFile(m.path(s.dir), nil, 0o600)
}
