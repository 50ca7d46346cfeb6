package store

import (
	"fmt"
	"maps"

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
		"and deleting that line gives up only what it recorded", e.Path, e.Offset)
}

// replay reads the journal. Bad lines at its end are a write that a crash cut
// short, which was never acknowledged; a bad line before a good one is damage.
func (s *Store) replay() (*State, error) {
	state := &State{Jobs: map[job.ID]*job.Job{}}
	type placed struct {
		record
		at extent
	}
	var change []placed
	var damage *DamageError
	err := eachLine(s.journal, func(line []byte, at extent) error {
		s.torn = true
		text, ok := verified(line)
		switch {
		case !ok && damage == nil:
			damage = &DamageError{s.journalPath(), at.offset}
			return nil
		case !ok:
			return nil
		case damage != nil:
			return damage
		}
		next := placed{at: at}
		if err := codec.Decode(text, &next.record); err != nil {
			return fmt.Errorf("%w: %w", &DamageError{s.journalPath(), at.offset}, err)
		}
		if next.Payload != nil {
			next.Payload.Payload = job.Payload{}
		}
		if change = append(change, next); next.More {
			return nil
		}
		for i := range change {
			state.apply(&change[i].record)
			s.index(&change[i].record, change[i].at)
		}
		s.size, s.lines, s.torn = at.end(), s.lines+len(change), false
		change = change[:0]
		return nil
	})
	return state, err
}

func (s *Store) index(r *record, at extent) {
	if r.Payload != nil {
		s.payloads[r.Payload.ID] = at
	}
	maps.Copy(s.shelves, r.Shelves)
}
