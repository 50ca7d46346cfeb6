package store

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"sloop/compat/job"
)

// Repaired says what Repair did.
type Repaired struct {
	// Backup holds the damaged files as they were. It is empty if none was damaged.
	Backup string
	// Mended counts the lines that were recovered whole, and Lost lists the others.
	Mended int
	Lost   []LostLine
	// Held are the pending jobs that a lost line may have started, changed or cancelled.
	Held []job.ID
	// Reinstated are the jobs whose start was lost, and is known from their supervisors.
	Reinstated []job.ID
	// Ended are the jobs that were running, and whose end may have been lost.
	Ended []job.ID
	// Scriptless are the pending jobs whose script was lost.
	Scriptless []job.ID
	// Restored says that the journal is not the file that was written, as in Meta.
	Restored bool
}

// LostLine is one that could not be read.
type LostLine struct {
	// File is relative to the store, and Number counts from 1.
	File   string
	Number int
	// Job is the one that the line seems to be about, or 0.
	Job job.ID
	// ToEnd says that any number of lines may have followed it.
	ToEnd bool
}

// Repair makes a damaged store whole. Nothing else may have it open.
// askSupervisors is called only if there is damage.
func Repair(dir string, now job.Time, askSupervisors func() (Statuses, error)) (*Repaired, error) {
	err := checkFormat(dir)
	_, formatLost := errors.AsType[*DamageError](err)
	if err != nil && !formatLost {
		return nil, err
	}
	r := &repairer{store: newStore(dir), now: now, recordedAfter: map[job.ID]int{}}
	r.replayer = newReplayer(r.store)
	draft, err := os.OpenFile(r.store.journalPath()+".salvaged", os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	r.store.journal = draft
	defer func() { r.store.Close() }()
	if err := r.salvageJournal(); err != nil {
		return nil, err
	}
	r.journalLosses = len(r.Lost)
	replacements, err := r.surveyHistory()
	if formatLost && err == nil {
		r.Mended++
		replacements[filepath.Join(dir, "format")] = func(out *bufio.Writer) error {
			_, err := out.WriteString(strconv.Itoa(Format) + "\n")
			return err
		}
	}
	if err != nil || !r.journalDamaged && len(replacements) == 0 {
		return &r.Repaired, err
	}
	statuses, err := askSupervisors()
	if err != nil {
		return nil, err
	}
	if err := r.keepCopies(slices.Collect(maps.Keys(replacements))); err != nil {
		return nil, err
	}
	// The jobs are held before the damage that keeps them from starting is gone.
	r.settleUnsure(statuses)
	if err := r.store.Rewrite(r.state); err != nil {
		return nil, err
	}
	for path, write := range replacements {
		if err := replaceFile(path, write); err != nil {
			return nil, err
		}
	}
	return &r.Repaired, nil
}

type repairer struct {
	Repaired
	*replayer
	store *Store
	now   job.Time

	journalDamaged bool
	// journalLosses counts the journal's lines in Lost, which come first.
	journalLosses int
	// recordedAfter is how many lines had been lost before each job's last record.
	recordedAfter map[job.ID]int
	// spareIDs is how many ids the lost lines may have given out.
	spareIDs job.ID
}

var (
	lineStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9a-f]{8} (\d+ )*\{"`) })
	jobNamed  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:ID|Job)":(\d+)`) })
)

// salvage visits the good lines within a line as it was read, and with ok unset
// the stretches that are none. It undoes what editors do to the ends of lines.
func salvage(line []byte, visit func(line []byte, ok bool)) {
	const padding = " \t\r\n\x00\ufeff"
	trimmed := append(bytes.Clone(bytes.Trim(line, padding)), '\n')
	if _, ok := verified(trimmed); ok {
		visit(trimmed, true)
		return
	}
	// from is where the bytes begin that no good line has taken.
	from := 0
	giveUp := func(to int) {
		if len(bytes.Trim(line[min(from, to):to], padding)) > 0 {
			visit(line[from:to], false)
		}
	}
	starts := append(lineStart().FindAllIndex(line, -1), []int{len(line)})
	for i, start := range starts[:len(starts)-1] {
		piece := line[start[0]:starts[i+1][0]]
		piece = piece[:bytes.LastIndexByte(piece, '}')+1]
		candidate := append(bytes.Clone(piece), '\n')
		if _, ok := verified(candidate); ok {
			giveUp(start[0])
			visit(candidate, true)
			from = start[0] + len(piece) + 1 // one byte more is what has become of the newline
		}
	}
	giveUp(len(line))
}

// salvageFile visits all that salvage finds in a file, and reports whether that
// is damaged. An end that a crash cut short is left out, unless the file is known to
// have held more. That is then lost, as is any end that is missing.
func salvageFile(path string, held int64, visit func(number int, line []byte, ok, mended bool)) (damaged bool, err error) {
	file, err := openIfThere(path)
	if file == nil {
		if held > 0 {
			visit(1, nil, false, false)
		}
		return held > 0, err
	}
	defer file.Close()
	number, size, ended := 0, int64(0), true
	err = eachLine(file, func(line []byte, at extent) error {
		number, size, ended = number+1, at.end(), line[len(line)-1] == '\n'
		_, intact := verified(line)
		if intact {
			visit(number, line, true, false)
			return nil
		}
		cut := !ended && at.offset >= held && isCutShort(line, at.offset)
		damaged = damaged || !cut
		salvage(line, func(piece []byte, ok bool) {
			if ok || !cut {
				visit(number, piece, ok, ok && !cut)
			}
		})
		return nil
	})
	if size < held && ended {
		damaged = true
		visit(number+1, nil, false, false)
	}
	return damaged, err
}

func (r *repairer) note(path string, number int, line []byte, ok, mended bool) {
	if mended {
		r.Mended++
	}
	if ok {
		return
	}
	name, _ := filepath.Rel(r.store.dir, path) // it is within
	lost := LostLine{File: name, Number: number, ToEnd: line == nil}
	if match := jobNamed().FindSubmatch(line); match != nil {
		id, _ := strconv.ParseUint(string(match[1]), 10, 32) // it is only a hint
		lost.Job = job.ID(id)
	}
	r.Lost = append(r.Lost, lost)
}

// salvageJournal replays the good lines, and copies them to the store's draft.
func (r *repairer) salvageJournal() error {
	const leastJobBytes = 200
	path := r.store.journalPath()
	out := bufio.NewWriter(r.store.journal)
	var size int64
	lines := 0
	damaged, err := salvageFile(path, 0, func(number int, line []byte, ok, mended bool) {
		lines = number
		if ok {
			text, _ := verified(line)
			ok = r.add(text, extent{size, len(line)}) == nil
		}
		r.note(path, number, line, ok, ok && mended)
		if ok {
			out.Write(line)
			size += int64(len(line))
			if j := r.change[len(r.change)-1].Job; j != nil {
				r.recordedAfter[j.ID] = len(r.Lost)
			}
		} else {
			r.spareIDs += job.ID(1 + len(line)/leastJobBytes)
		}
		if !ok || r.changeIsWhole() {
			r.applyChange()
		}
	})
	if len(r.Lost) > 0 {
		r.applyChange()
	}
	var missing error
	r.store.origin, missing = originOf(path, path)
	info, _ := os.Stat(path)
	if missing == nil && damaged {
		// The marks count the bytes of the lines that are lost.
		r.store.size = max(r.store.size, info.Size())
	}
	cut := missing != nil || info.Size() > r.store.size
	if r.compareWithMarks(cut) || missing != nil || size == 0 && hasHistory(r.store.dir) {
		r.applyChange()
		r.Lost = append(r.Lost, LostLine{File: "journal", Number: lines + 1, ToEnd: true})
	}
	r.journalDamaged, r.Restored = damaged || len(r.Lost) > 0, r.state.Meta.Restored
	return errors.Join(err, out.Flush())
}

// surveyHistory works out the periods of the shelves and the last id again, as the
// journal may have lost them, and returns how to write each damaged file anew.
func (r *repairer) surveyHistory() (map[string]func(*bufio.Writer) error, error) {
	dir := r.store.dir
	if err := os.MkdirAll(filepath.Join(dir, "history"), 0o700); err != nil {
		return nil, err
	}
	shelves, err := listShelves(dir, ".scripts")
	replacements := map[string]func(*bufio.Writer) error{}
	shelves = slices.AppendSeq(shelves, maps.Keys(r.store.shelves))
	slices.Sort(shelves)
	for _, n := range slices.Compact(shelves) {
		for _, path := range []string{n.path(dir), n.scriptsPath(dir)} {
			holdsJobs := path == n.path(dir)
			var held int64
			if holdsJobs {
				held = r.store.shelves[n].Bytes
			}
			damaged, readErr := salvageFile(path, held, func(number int, line []byte, ok, mended bool) {
				r.note(path, number, line, ok, mended)
				if family, _, found := parsePayload(line); !holdsJobs && found {
					r.noteID(family)
				}
				if k, found := keyIn(line, n); holdsJobs && found && ok {
					r.store.shelves[shelfOf(k.family)] = r.store.shelves[shelfOf(k.family)].with(k.submit, k.end)
					r.noteID(k.id)
				}
			})
			err = errors.Join(err, readErr)
			if damaged {
				replacements[path] = func(out *bufio.Writer) error { return rewriteHistory(out, path, n, holdsJobs, held) }
				err = errors.Join(err, r.store.forgetSize(n, false))
			}
		}
	}
	return replacements, err
}

// noteID takes an id from history. A journal that does not know of it is an old one.
func (r *repairer) noteID(id job.ID) {
	if meta := &r.state.Meta; id > meta.LastID {
		meta.LastID = id
		if r.journalLosses == 0 {
			r.journalDamaged, r.Restored, meta.Restored = true, true, true
		}
	}
}

// keyIn reads the key of a line that may be damaged, if it can belong on the shelf.
func keyIn(line []byte, n shelf) (key, bool) {
	k, _, ok := parseKey(line[min(len(line), checksumBytes):])
	return k, ok && k.family != 0 && k.id != 0 && (shelfOf(k.family) == n || shelfOf(k.id) == n)
}

// rewriteHistory puts a job that has failed in place of each lost one, so that the
// rest of its array cannot pass for a success. Those come first, for any good copy to replace.
func rewriteHistory(out *bufio.Writer, path string, n shelf, holdsJobs bool, held int64) error {
	_, err := salvageFile(path, held, func(_ int, line []byte, ok, _ bool) {
		switch k, found := keyIn(line, n); {
		case ok || !found || !holdsJobs:
		case shelfOf(k.family) != n:
			out.Write(appendLine(nil, k.text(), &struct{}{}))
		default:
			out.Write(appendLine(nil, k.text(), placeholder(k, line)))
		}
	})
	_, copyErr := salvageFile(path, held, func(_ int, line []byte, ok, _ bool) {
		if ok {
			out.Write(line)
		}
	})
	return errors.Join(err, copyErr)
}

const lostCause = "its record was damaged, and how it ended is not known"

func placeholder(k key, line []byte) *job.Job {
	j := &job.Job{
		ID: k.id, Restarts: k.restarts, State: job.NodeFail, Exit: job.ExitCode(1), Cause: lostCause,
		SubmitTime: k.submit, EligibleTime: k.submit, EndTime: cmp.Or(k.end, k.submit),
	}
	j.Name, j.UID, j.User = "damaged", k.uid, strconv.FormatUint(uint64(k.uid), 10)
	switch {
	case bytes.Contains(line, []byte(`"HetID":`)):
		j.HetID, j.HetSize = k.family, int(k.place)+1
	case k.family != k.id || k.place != 0 || bytes.Contains(line, []byte(`"ArrayID":`)):
		j.ArrayID, j.ArrayTasks = k.family, job.Single(k.place)
		j.Array = &job.Array{Tasks: j.ArrayTasks}
	}
	return j
}

// keepCopies links the files into a new directory, which takes no room on the disk.
func (r *repairer) keepCopies(history []string) (err error) {
	r.Backup, err = os.MkdirTemp(r.store.dir, r.now.Time().Format("damaged-2006-01-02-"))
	if err != nil {
		return err
	}
	for _, path := range append(history, r.store.journalPath()) {
		if err := os.Link(path, filepath.Join(r.Backup, filepath.Base(path))); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return syncPaths(r.Backup, r.store.dir)
}

// settleUnsure makes sure that no job starts whose true state may have been lost.
func (r *repairer) settleUnsure(statuses Statuses) {
	r.Reinstated = r.state.Reinstate(statuses)
	r.state.Meta.LastID += r.spareIDs
	for _, id := range slices.Sorted(maps.Keys(r.state.Jobs)) {
		j := r.state.Jobs[id]
		stale := r.recordedAfter[id] < r.journalLosses
		_, hasPayload := r.store.payloads[j.PayloadID]
		switch {
		case j.State != job.Pending && j.Occupies() && stale && !statuses.mayTellEnd(j):
			r.endUnknown(j)
		case j.State != job.Pending:
		case j.PayloadID != 0 && !hasPayload:
			r.fail(j, "its script was lost when the spool was damaged")
			r.Scriptless = append(r.Scriptless, id)
		case stale || j.Dependency != nil && len(r.Lost) > 0:
			j.Hold, j.Priority = cmp.Or(j.Hold, job.HeldByRestore), 0
			r.Held = append(r.Held, id)
		}
		if j.PayloadID != 0 && !hasPayload {
			j.PayloadID = 0 // history could not be given it
		}
	}
}

// endUnknown ends a job whose true end is lost, and its steps.
func (r *repairer) endUnknown(j *job.Job) {
	r.fail(j, lostCause)
	for _, step := range j.Steps {
		if step.EndTime == 0 {
			step.State, step.EndTime = job.Cancelled, r.now
		}
	}
	r.Ended = append(r.Ended, j.ID)
}

func (r *repairer) fail(j *job.Job, cause string) {
	if !j.State.Ended() {
		j.State, j.Reason, j.Exit = job.NodeFail, job.ReasonNodeDown, job.ExitCode(1)
	}
	j.Cause, j.Completing, j.Hold, j.Dependency, j.EndTime = cause, false, job.NotHeld, nil, r.now
}
