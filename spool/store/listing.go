package store

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/codec"
	"sloop/spool/wire"
)

// entry is a job of the live queue, or else where to find one on a shelf.
type entry struct {
	key
	live *job.Job
	at   extent
}

// query is a filter, prepared.
type query struct {
	*wire.HistoryFilter
	refs job.RefSet
}

func (q query) wantsKey(k key) bool {
	return (q.Refs == nil || q.refs.Names(k.family) || q.refs.Names(k.id)) &&
		(q.UIDs == nil || slices.Contains(q.UIDs, k.uid)) &&
		(q.Until == 0 || k.submit.Whole() <= q.Until)
}

// wantsEnd is kept apart from wantsKey, since an attempt that ended too long ago
// must still hide the earlier ones.
func (q query) wantsEnd(end job.Time) bool { return end == 0 || end >= q.Since }

func (q query) wantsJob(j *job.Job) bool {
	return (q.Refs == nil || q.refs.Matches(j)) && (q.Names == nil || slices.ContainsFunc(q.Names, func(name string) bool { return strings.EqualFold(name, j.Name) }))
}

// listing puts the entries of one shelf after another in order, and visits them.
type listing struct {
	query
	visit func(*job.Job) error
	// last is set for the last shelf.
	last bool
	// carried are requeued jobs that may belong among those of the next shelf.
	carried []entry
	damage  error
}

// noting keeps damage for the end, and returns any other error.
func (l *listing) noting(err error) error {
	if _, damaged := errors.AsType[*DamageError](err); damaged {
		l.damage = cmp.Or(l.damage, err)
		return nil
	}
	return err
}

func (l *listing) add(file *os.File, entries []entry) error {
	entries = append(l.carried, l.latest(file, entries)...)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.submit, b.submit) })
	settled := len(entries)
	for !l.last && settled > 0 && entries[settled-1].restarts > 0 {
		settled--
	}
	l.carried = nil
	for i, e := range entries {
		j, err := e.load(file)
		switch {
		case err != nil || !l.wantsJob(j):
		case i < settled:
			err = l.visit(j)
		default:
			l.carried = append(l.carried, entry{key: e.key, live: j})
		}
		if err := l.noting(err); err != nil {
			return err
		}
	}
	return nil
}

// latest keeps the last copy of each attempt and, unless the query asks for
// duplicates, none before the last attempt that its search finds.
func (q query) latest(file *os.File, entries []entry) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return a.compare(b.key) })
	kept := entries[:0]
	first := 0 // where the attempts at the job in hand begin in kept
	for i, e := range entries {
		if first < len(kept) && kept[first].id != e.id {
			first = len(kept)
		}
		if i+1 < len(entries) && entries[i+1].id == e.id && entries[i+1].restarts == e.restarts {
			continue
		}
		if first < len(kept) && q.hidesEarlier(file, e) {
			kept = kept[:first]
		}
		if q.wantsEnd(e.end) {
			kept = append(kept, e)
		}
	}
	return kept
}

// hidesEarlier leaves damage to be reported when the entry is visited.
func (q query) hidesEarlier(file *os.File, e entry) bool {
	if q.Duplicates || q.Search == nil {
		return !q.Duplicates
	}
	j, err := e.load(file)
	return err != nil || q.Search.Finds(j)
}

func (e entry) load(file *os.File) (*job.Job, error) {
	if e.live != nil {
		return e.live, nil
	}
	line, err := e.at.read(file)
	if err != nil {
		return nil, err
	}
	text, whole := verified(line)
	j := new(job.Job)
	if _, value, ok := parseKey(text); !whole || !ok || codec.Decode(value, j) != nil {
		return nil, &DamageError{file.Name(), e.at.offset}
	}
	return j, nil
}
