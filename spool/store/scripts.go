package store

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"maps"
	"os"
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/spool/codec"
)

// archivedPayload is a line of a shelf's scripts, after the id of its family.
type archivedPayload struct {
	// ScriptOf, in place of the script, names an earlier family of the shelf that has the same.
	ScriptOf job.ID
	job.Payload
}

func appendPayload(lines []byte, family job.ID, payload *archivedPayload) []byte {
	return appendLine(lines, []byte(family.String()+" "), payload)
}

// parsePayload splits a line of scripts, if that is whole and unharmed.
func parsePayload(line []byte) (family job.ID, value []byte, ok bool) {
	text, whole := verified(line)
	digits, value, _ := bytes.Cut(text, []byte(" "))
	id, err := strconv.ParseUint(string(digits), 10, 32)
	return job.ID(id), value, whole && err == nil
}

// scriptIndex knows which scripts one shelf holds.
type scriptIndex struct {
	shelf  shelf
	seed   maphash.Seed
	byHash map[uint64]extent
}

// indexScripts leaves out damaged lines, whose scripts are then stored again.
func indexScripts(n shelf, file *os.File) (*scriptIndex, error) {
	index := &scriptIndex{n, maphash.MakeSeed(), map[uint64]extent{}}
	if file == nil {
		return index, nil
	}
	return index, eachLine(file, func(line []byte, at extent) error {
		if _, payload, ok := decodePayload(line); ok && payload.ScriptOf == 0 {
			index.byHash[maphash.Bytes(index.seed, payload.Script)] = at
		}
		return nil
	})
}

func decodePayload(line []byte) (family job.ID, payload archivedPayload, ok bool) {
	family, value, ok := parsePayload(line)
	ok = ok && codec.Decode(value, &payload) == nil
	return family, payload, ok
}

// holder returns the family under which file holds a script, or 0.
func (x *scriptIndex) holder(file *os.File, script []byte) job.ID {
	at, known := x.byHash[maphash.Bytes(x.seed, script)]
	if !known || file == nil {
		return 0
	}
	line, err := at.read(file)
	if family, payload, ok := decodePayload(line); err == nil && ok && bytes.Equal(payload.Script, script) {
		return family
	}
	return 0
}

// ArchivePayloads keeps the payloads of families that are leaving the queue. A
// script is stored once on a shelf, however many families have it.
func (s *Store) ArchivePayloads(families map[job.ID]job.ID, withEnvironment bool) error {
	shelves := map[shelf][]job.ID{}
	for _, family := range slices.Sorted(maps.Keys(families)) {
		shelves[shelfOf(family)] = append(shelves[shelfOf(family)], family)
	}
	for _, n := range slices.Sorted(maps.Keys(shelves)) {
		err := s.shelvePayloads(n, shelves[n], func(family job.ID) (job.Payload, error) {
			payload, err := s.Payload(families[family])
			switch {
			case err != nil:
				return job.Payload{}, err
			case withEnvironment:
				return job.Payload{Script: payload.Script, Environment: payload.Environment}, nil
			}
			return job.Payload{Script: payload.Script}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) shelvePayloads(n shelf, families []job.ID, payloadOf func(job.ID) (job.Payload, error)) error {
	path := n.scriptsPath(s.dir)
	file, err := openIfThere(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if s.scripts == nil || s.scripts.shelf != n {
		s.scripts, err = indexScripts(n, file)
		if err != nil {
			return err
		}
	}
	var lines []byte
	added := map[string]job.ID{}
	places := map[uint64]extent{}
	for _, family := range families {
		payload, err := payloadOf(family)
		if err != nil {
			return err
		}
		script, start := payload.Script, len(lines)
		holder := added[string(script)]
		if holder == 0 {
			holder = s.scripts.holder(file, script)
		}
		if holder != 0 {
			payload.Script = nil
		}
		added[string(script)] = cmp.Or(holder, family)
		lines = appendPayload(lines, family, &archivedPayload{holder, payload})
		if holder == 0 {
			places[maphash.Bytes(s.scripts.seed, script)] = extent{int64(start), len(lines) - start}
		}
	}
	offset, err := appendDurably(path, lines, 0)
	for hash, at := range places {
		s.scripts.byHash[hash] = extent{offset + at.offset, at.length} // holder checks what is really there
	}
	return err
}

// openIfThere returns nil for a file that does not exist.
func openIfThere(path string) (*os.File, error) {
	file, err := os.Open(path)
	if os.IsNotExist(err) {
		return nil, nil
	}
	return file, err
}

// scriptFile is a shelf's scripts, with the places of each family's last line
// and of the line that holds its own script.
type scriptFile struct {
	file         *os.File
	last, bodies map[job.ID]extent
	// damage is the first bad line.
	damage error
}

func readScripts(file *os.File) (*scriptFile, error) {
	f := &scriptFile{file: file, last: map[job.ID]extent{}, bodies: map[job.ID]extent{}}
	return f, eachLine(file, func(line []byte, at extent) error {
		switch family, value, ok := parsePayload(line); {
		case ok:
			f.last[family] = at
			if !bytes.HasPrefix(value, []byte(`{"ScriptOf":`)) {
				f.bodies[family] = at
			}
		case f.damage == nil && line[len(line)-1] == '\n':
			f.damage = &DamageError{file.Name(), at.offset}
		}
		return nil
	})
}

func (f *scriptFile) read(at extent) (archivedPayload, error) {
	line, err := at.read(f.file)
	if err != nil {
		return archivedPayload{}, err
	}
	_, payload, ok := decodePayload(line)
	if !ok {
		return payload, &DamageError{f.file.Name(), at.offset}
	}
	return payload, nil
}

// payload returns nil for a family that has none, unless a damaged line may be why.
func (f *scriptFile) payload(family job.ID) (*job.Payload, error) {
	at, ok := f.last[family]
	if !ok {
		return nil, f.damage
	}
	own, err := f.read(at)
	if err != nil || own.ScriptOf == 0 {
		return &own.Payload, err
	}
	at, ok = f.bodies[own.ScriptOf]
	if !ok {
		return nil, f.damage
	}
	shared, err := f.read(at)
	own.Script = shared.Script
	return &own.Payload, err
}

// Payload returns what history keeps of a family's payload, or nil.
func (h History) Payload(family job.ID) (*job.Payload, error) {
	file, err := openIfThere(shelfOf(family).scriptsPath(h.dir))
	if file == nil {
		return nil, err
	}
	defer file.Close()
	scripts, err := readScripts(file)
	if err != nil {
		return nil, err
	}
	return scripts.payload(family)
}
