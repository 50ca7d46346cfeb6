package store

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"sync/atomic"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// History reads the jobs that have left the queue. It may be used while the
// Store goes on being written.
type History struct {
	dir     string
	shelves map[shelf]period
	// prunings counts those of the store, and prunedBefore those that shelves knows of.
	prunings     *atomic.Int64
	prunedBefore int64
}

// History returns a reader of all that has been archived so far.
func (s *Store) History() History { return History{s.dir, s.shelves, &s.prunings, s.prunings.Load()} }

// Each visits, in the order of wire.History, the jobs that match filter: those
// of history, and those of live, which stand in for their older copies. It holds
// the keys of one shelf at a time. Damage is reported after all else is visited.
func (h History) Each(filter *wire.HistoryFilter, live []*job.Job, visit func(*job.Job) error) error {
	q := query{filter, job.NewRefSet(filter.Refs)}
	entries := map[shelf][]entry{}
	for _, j := range live {
		if k := keyOf(j); q.wantsKey(k) {
			entries[shelfOf(k.family)] = append(entries[shelfOf(k.family)], entry{key: k, live: j})
		}
	}
	wanted, err := h.shelvesFor(q)
	if err != nil {
		return err
	}
	l := &listing{query: q, visit: visit}
	shelves := sortedUnion(wanted, entries)
	for i, n := range shelves {
		l.last = i == len(shelves)-1
		if err := l.noting(h.readShelf(n, wanted[n], entries[n], l)); err != nil {
			return err
		}
	}
	return l.damage
}

func sortedUnion(wanted map[shelf]bool, entries map[shelf][]entry) []shelf {
	all := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(entries))
	slices.Sort(all)
	return slices.Compact(all)
}

// shelvesFor picks the shelves that can hold a match.
func (h History) shelvesFor(q query) (map[shelf]bool, error) {
	wanted := map[shelf]bool{}
	if q.Refs == nil {
		for n, period := range h.shelves {
			if q.wantsEnd(period.To) && (q.Until == 0 || period.From.Whole() <= q.Until) {
				wanted[n] = true
			}
		}
		return wanted, nil
	}
	for _, ref := range q.Refs {
		wanted[shelfOf(ref.ID)] = true
	}
	// The raw id of an array task may point to an earlier shelf.
	for _, n := range slices.Collect(maps.Keys(wanted)) {
		if n == 0 {
			continue
		}
		err := h.scan(n, func(k key, _ extent) {
			if q.refs.Names(k.id) {
				wanted[shelfOf(k.family)] = true
			}
		}, nil)
		if _, damaged := errors.AsType[*DamageError](err); err != nil && !damaged {
			return nil, err
		}
	}
	return wanted, nil
}

// scan visits the keys of a shelf that may not exist, and then calls done with
// the file still open. A last line without its end is being written, or torn.
func (h History) scan(n shelf, visit func(key, extent), done func(*os.File) error) error {
	path := n.path(h.dir)
	file, err := openIfThere(path)
	if err != nil {
		return err
	}
	var damage error
	var size int64
	if file != nil {
		defer file.Close()
		err := eachLine(file, func(line []byte, at extent) error {
			k, _, ok := parseKey(line[min(len(line), checksumBytes):])
			switch {
			case line[len(line)-1] != '\n' && isCutShort(line, at.offset):
				return nil
			case ok:
				visit(k, at)
			case damage == nil:
				damage = &DamageError{path, at.offset}
			}
			size = at.end()
			return nil
		})
		if err != nil {
			return err
		}
	}
	if damage == nil && size < h.shelves[n].Bytes && h.prunings.Load() == h.prunedBefore {
		damage = &DamageError{path, size}
	}
	if done != nil {
		return cmp.Or(done(file), damage)
	}
	return damage
}

func (h History) readShelf(n shelf, onDisk bool, live []entry, l *listing) error {
	if !onDisk {
		return l.add(nil, live)
	}
	var entries []entry
	return h.scan(n, func(k key, at extent) {
		if shelfOf(k.family) == n && l.wantsKey(k) {
			entries = append(entries, entry{key: k, at: at})
		}
	}, func(file *os.File) error {
		return l.add(file, append(entries, live...))
	})
}
