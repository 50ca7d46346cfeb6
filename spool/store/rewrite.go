package store

import (
	"cmp"
	"errors"
	"os"

	"sloop/compat/job"
)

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
