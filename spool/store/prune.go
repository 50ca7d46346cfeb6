package store

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Prune deletes from history the families whose every attempt ended before a time,
// and counts their jobs. It keeps those that a job of live belongs to or waits
// for, and stops at a damaged file. With trial set, it only counts.
func (s *Store) Prune(before job.Time, live []*job.Job, trial bool) (jobs int, err error) {
	p := pruner{Store: s, before: before, trial: trial, kept: map[job.ID]bool{}}
	for _, j := range live {
		p.kept[j.Family()] = true
		if j.Dependency != nil {
			for _, condition := range j.Dependency.Conditions {
				p.kept[condition.Job] = true
			}
		}
	}
	shelves, err := listShelves(s.dir, "")
	s.scripts = nil
	s.prunings.Add(1)
	for _, n := range shelves {
		// A shelf that has no period holds only pointers.
		if err == nil && s.shelves[n].From < before {
			err = p.prune(n)
		}
	}
	if err == nil && len(s.reshelved) > 0 {
		err = s.Append(&Change{}) // or a deleted file would be missed
	}
	return p.jobs, err
}

// listShelves returns those that have a file of jobs, or one with this suffix, in order.
func listShelves(dir, suffix string) ([]shelf, error) {
	files, err := os.ReadDir(filepath.Join(dir, "history"))
	var shelves []shelf
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), suffix)
		if n, err := strconv.ParseUint(name, 10, 32); err == nil && strconv.FormatUint(n, 10) == name {
			shelves = append(shelves, shelf(n))
		}
	}
	slices.Sort(shelves)
	return slices.Compact(shelves), err
}

// pruner takes the shelves in order, so that it meets a family before the pointers to it.
type pruner struct {
	*Store
	before job.Time
	trial  bool
	// kept holds the families that stay, and the ids that the live queue waits for.
	kept map[job.ID]bool
	jobs int
}

func (p *pruner) prune(n shelf) error {
	file, err := os.Open(n.path(p.dir))
	if err != nil {
		return err
	}
	defer file.Close()
	keys, places, err := p.survey(n, file)
	if err != nil {
		return err
	}
	ids, families := map[job.ID]bool{}, map[job.ID]bool{}
	var staying []extent
	for i, k := range keys {
		switch {
		case p.kept[k.family] || k.end >= p.before:
			staying = append(staying, places[i])
		case shelfOf(k.family) == n:
			ids[k.id], families[k.family] = true, true
		}
	}
	if !p.trial && len(staying) < len(keys) {
		// A crash between the two leaves jobs without scripts, for the next pruning to finish.
		err = p.forgetSize(n, len(staying) > 0)
		if err == nil {
			err = p.pruneScripts(n, families)
		}
		if err == nil {
			err = replaceFile(file.Name(), func(out *bufio.Writer) error { return copyLines(out, file, staying) })
		}
	}
	if err == nil {
		p.jobs += len(ids)
	}
	return err
}

// forgetSize lets a shelf shrink. One that is to go whole need not wait for the
// journal, which could not be written on a full disk.
func (s *Store) forgetSize(n shelf, durably bool) error {
	held, known := s.shelves[n]
	if !known {
		return nil
	}
	held.Bytes = 0
	s.shelves = maps.Clone(s.shelves)
	s.shelves[n], s.reshelved[n] = held, held
	if !durably {
		return nil
	}
	if err := s.Append(&Change{}); err != nil {
		return err
	}
	return s.Sync(s.Position())
}

// survey lists the lines of a shelf, and finds the families that must stay.
func (p *pruner) survey(n shelf, file *os.File) (keys []key, places []extent, err error) {
	var size int64
	err = eachLine(file, func(line []byte, at extent) error {
		if line[len(line)-1] != '\n' {
			return nil
		}
		text, whole := verified(line)
		k, _, ok := parseKey(text)
		if !whole || !ok {
			return &DamageError{file.Name(), at.offset}
		}
		if shelfOf(k.family) == n && (k.end >= p.before || p.kept[k.id]) {
			p.kept[k.family] = true
		}
		keys, places, size = append(keys, k), append(places, at), at.end()
		return nil
	})
	if err == nil && size < p.shelves[n].Bytes {
		err = &DamageError{file.Name(), size}
	}
	return keys, places, err
}

func copyLines(out *bufio.Writer, file *os.File, lines []extent) error {
	for _, at := range lines {
		line, err := at.read(file)
		if err != nil {
			return err
		}
		out.Write(line)
	}
	return nil
}

func (p *pruner) pruneScripts(n shelf, gone map[job.ID]bool) error {
	file, err := openIfThere(n.scriptsPath(p.dir))
	if file == nil {
		return err
	}
	defer file.Close()
	scripts, err := readScripts(file)
	if err := errors.Join(err, scripts.damage); err != nil {
		return err
	}
	return replaceFile(file.Name(), func(out *bufio.Writer) error {
		// A shared script passes to the first family that stays.
		heirs := map[job.ID]job.ID{}
		for _, family := range slices.Sorted(maps.Keys(scripts.last)) {
			if gone[family] {
				continue
			}
			line, err := scripts.inherit(family, heirs)
			if err != nil {
				return err
			}
			out.Write(line)
		}
		return nil
	})
}

// inherit returns a family's line for a new file, in which heirs says who holds
// the scripts that other families held in the old one.
func (f *scriptFile) inherit(family job.ID, heirs map[job.ID]job.ID) ([]byte, error) {
	own, err := f.read(f.last[family])
	if err != nil {
		return nil, err
	}
	holder := cmp.Or(own.ScriptOf, family)
	if heir := heirs[holder]; heir != 0 {
		own.ScriptOf, own.Script = heir, nil
		return appendPayload(nil, family, &own), nil
	}
	whole, err := f.payload(family)
	if err != nil || whole == nil {
		return nil, err
	}
	heirs[holder] = family
	return appendPayload(nil, family, &archivedPayload{Payload: *whole}), nil
}

// replaceFile gives a file of history new lines in one step, or removes it if
// there are none. Whoever is reading the old ones goes on doing so.
func replaceFile(path string, write func(*bufio.Writer) error) error {
	draft, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	out := bufio.NewWriterSize(draft, 64<<10)
	err = errors.Join(write(out), out.Flush())
	size, seekErr := draft.Seek(0, io.SeekCurrent)
	if size > 0 {
		err = errors.Join(err, syncData(draft))
	}
	switch err := errors.Join(err, seekErr, draft.Close()); {
	case err != nil:
		return err
	case size == 0:
		if err := os.Remove(path); !os.IsNotExist(err) {
			return err
		}
		return nil
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return syncPaths(filepath.Dir(path))
}
