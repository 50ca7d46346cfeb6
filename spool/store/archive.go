package store

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"

	"sloop/compat/job"
)

// shelf numbers a file of history.
type shelf uint32

const familiesPerShelf = 1024

func shelfOf(id job.ID) shelf { return shelf(id / familiesPerShelf) }

func (n shelf) path(dir string) string {
	return filepath.Join(dir, "history", strconv.FormatUint(uint64(n), 10))
}

func (n shelf) scriptsPath(dir string) string { return n.path(dir) + ".scripts" }

// period runs from the first submission to the last end on a shelf.
type period struct {
	From, To job.Time
	// Bytes is the least that the shelf's file holds.
	Bytes int64
}

func (p period) with(submit, end job.Time) period {
	return period{min(cmp.Or(p.From, submit), submit), max(p.To, end), p.Bytes}
}

// Archive adds attempts that are over to history, and syncs them. Adding one
// again does no harm. An array task whose raw id is off its family's shelf
// leaves a pointer on the shelf of that id.
func (s *Store) Archive(jobs []*job.Job) error {
	lines := map[shelf][]byte{}
	shelves := maps.Clone(s.shelves)
	for _, j := range jobs {
		k, home := keyOf(j), shelfOf(j.Family())
		lines[home] = appendLine(lines[home], k.text(), j)
		if away := shelfOf(j.ID); away != home {
			lines[away] = appendLine(lines[away], k.text(), &struct{}{})
		}
		shelves[home] = shelves[home].with(j.SubmitTime, j.EndTime)
	}
	for n, text := range lines {
		offset, err := appendDurably(n.path(s.dir), text, s.shelves[n].Bytes)
		if err != nil {
			return err
		}
		if held, hasJobs := shelves[n]; hasJobs {
			shelves[n] = period{held.From, held.To, offset + int64(len(text))}
		}
		if shelves[n] != s.shelves[n] {
			s.reshelved[n] = shelves[n]
		}
	}
	s.shelves = shelves
	return nil
}

// appendDurably adds lines after the last whole one of a file, and returns where.
// A file that is not as long as it was is damaged, and is given a bad line to say so.
func appendDurably(path string, lines []byte, was int64) (offset int64, err error) {
	// Someone may have deleted all of history, to make room.
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !os.IsExist(err) {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size < was {
		_, err = file.WriteString(" cut short\n")
	}
	if err != nil {
		return 0, err
	}
	end, err := dropTornLine(file)
	if err != nil {
		return 0, err
	}
	if _, err := file.WriteAt(lines, end); err != nil {
		return end, errors.Join(err, file.Truncate(end))
	}
	if err := syncData(file); err != nil || end > 0 {
		return end, err
	}
	return end, syncPaths(filepath.Dir(path))
}

// dropTornLine removes an end that a crash cut short, and returns the size that is
// left. Any other line that lacks its newline gets one, and stays to be read or reported.
func dropTornLine(file *os.File) (end int64, err error) {
	size, err := file.Seek(0, io.SeekEnd)
	block := make([]byte, 4096)
	for end = size; end > 0 && err == nil; {
		start := max(0, end-int64(len(block)))
		_, err = file.ReadAt(block[:end-start], start)
		newline := bytes.LastIndexByte(block[:end-start], '\n')
		end = start + int64(newline) + 1
		if newline >= 0 {
			break
		}
	}
	if err != nil || end == size {
		return end, err
	}
	line, err := extent{end, int(size - end)}.read(file)
	if err != nil {
		return end, err
	}
	if _, whole := verified(append(line, '\n')); !whole && isCutShort(line, end) {
		return end, file.Truncate(end)
	}
	_, err = file.WriteAt([]byte("\n"), size)
	return size + 1, err
}
