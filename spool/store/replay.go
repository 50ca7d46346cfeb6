package store

import (
	"bytes"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sloop/compat/job"
	"sloop/spool/codec"
)

// DamageError reports a line that is not what was written.
type DamageError struct {
	Path   string
	Offset int64
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged in the line that begins at byte %d; the file was left as it is, "+
		"and `sloop repair` saves all that can be read", e.Path, e.Offset)
}

// replayer makes a state from the lines of a store's journal.
type replayer struct {
	store *Store
	state *State
	// change holds the lines of one that is not yet whole.
	change []placedRecord
	// origin is the last that the journal gave.
	origin *origin
}

type placedRecord struct {
	record
	at extent
}

func newReplayer(s *Store) *replayer {
	return &replayer{store: s, state: &State{Jobs: map[job.ID]*job.Job{}}}
}

// add takes the text of a verified line.
func (r *replayer) add(text []byte, at extent) error {
	next := placedRecord{at: at}
	if err := codec.Decode(text, &next.record); err != nil {
		return err
	}
	if next.Payload != nil {
		next.Payload.Payload = job.Payload{}
	}
	r.change = append(r.change, next)
	return nil
}

func (r *replayer) changeIsWhole() bool { return len(r.change) > 0 && !r.change[len(r.change)-1].More }

func (r *replayer) applyChange() {
	s := r.store
	for i := range r.change {
		line := &r.change[i]
		r.state.apply(&line.record)
		maps.Copy(s.shelves, line.Shelves)
		if line.Payload != nil {
			s.payloads[line.Payload.ID] = line.at
		}
		if line.Origin != nil {
			r.origin = line.Origin
		}
		s.size = line.at.end()
	}
	s.lines += len(r.change)
	r.change = r.change[:0]
}

// replay reads the journal. It drops an end that a crash cut short, which was
// never acknowledged. Any other bad line is damage.
func (s *Store) replay() (*State, error) {
	r := newReplayer(s)
	var size int64
	var cut *DamageError
	err := eachLine(s.journal, func(line []byte, at extent) error {
		size = at.end()
		text, ok := verified(line)
		if !ok && line[len(line)-1] != '\n' {
			// All that is missing may be the newline.
			text, ok = verified(append(line[:len(line):len(line)], '\n'))
			at.length++
		}
		switch {
		case cut != nil && ok:
			return cut
		case cut != nil:
			return nil //nolint:nilerr // a torn end is damage only if a whole line follows it
		case !ok && isCutShort(line, at.offset):
			cut = &DamageError{s.journalPath(), at.offset}
			return nil
		case !ok:
			return &DamageError{s.journalPath(), at.offset}
		}
		if err := r.add(text, at); err != nil {
			return fmt.Errorf("%w: %w", &DamageError{s.journalPath(), at.offset}, err)
		}
		if r.changeIsWhole() {
			r.applyChange()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.torn = size != s.size
	if r.compareWithMarks(size > s.size) || s.size == 0 && hasHistory(s.dir) {
		return nil, &DamageError{s.journalPath(), min(size, s.size)}
	}
	if size > s.size {
		log.Printf("dropping the last %d bytes of %s, a write that was cut short", size-s.size, s.journalPath())
	}
	return r.state, s.origin.checkUnshared(r.origin)
}

// compareWithMarks finds out whether the journal that has been replayed is the one
// that was last written, and reports whether it has lost an end that was acknowledged.
func (r *replayer) compareWithMarks(cut bool) (lostEnd bool) {
	s, meta := r.store, &r.state.Meta
	copied := s.origin.isCopyOf(r.origin)
	if r.origin == nil {
		copied = bornAfterItsJobs(s.dir, r.state)
	} else {
		s.origin.Before = r.origin.Before
	}
	var highest mark
	s.marks, highest = readMarks(s.dir)
	if r.origin == nil && allSetBefore(s.dir, s.marks, meta.UsageTime) {
		// A sloop that sets no marks has rewritten the journal since. Its waiting
		// commands start its dispatcher again, even after an upgrade.
		highest.bytes = 0
	}
	reached := s.origin.Before + s.size
	if reached < highest.bytes {
		overwritten := slices.ContainsFunc(s.marks, func(m mark) bool { return m.bytes <= reached })
		overwritten = overwritten || r.origin == nil && meta.Boot != "" // by a journal from before there were marks
		lostEnd = cut || !copied && !overwritten
		copied, s.origin.Before = !lostEnd || copied, highest.bytes-s.size
	}
	meta.Restored, meta.LastID = meta.Restored || copied, max(meta.LastID, highest.lastID)
	s.advance(meta.LastID)
	return lostEnd
}

// isCutShort reports whether a crash can have left a bad line: it is the beginning
// of a line, or a block in it was never written and reads as zeros.
func isCutShort(line []byte, offset int64) bool {
	const sector = 512
	if line[len(line)-1] != '\n' {
		_, overwritten := verified(append(line[:len(line)-1:len(line)-1], '\n'))
		return !bytes.ContainsRune(line, '\r') && (!overwritten || line[len(line)-1] == 0)
	}
	first, last := int64(bytes.IndexByte(line, 0)), int64(bytes.LastIndexByte(line, 0))
	return first >= 0 && (first == 0 || (offset+first)%sector == 0) && (offset+last+1)%sector == 0
}

func hasHistory(dir string) bool {
	files, _ := os.ReadDir(filepath.Join(dir, "history")) // one that is missing holds none
	return len(files) > 0
}
