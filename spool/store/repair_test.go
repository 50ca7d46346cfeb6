package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func repair(t *testing.T, dir string) *Repaired {
	t.Helper()
	repaired, err := Repair(dir, 99_000, func() (Statuses, error) { return nil, nil })
	check(t, err)
	return repaired
}

func TestRepairLeavesASoundStoreAlone(t *testing.T) {
	dir := newDir(t)
	journal, _ := written(t, dir, 7)
	replaceJournal(t, dir, append(journal, "0123"...))
	if repaired := repair(t, dir); repaired.Backup != "" {
		t.Errorf("got %+v", repaired)
	}
	if files, _ := os.ReadDir(dir); len(files) != 3 {
		t.Errorf("the files are %v", files)
	}
}

func TestRepairUndoesWhatAnEditorDid(t *testing.T) {
	for _, newline := range []string{"\r\n", "\r", " \n\n", "?"} {
		dir := newDir(t)
		journal, queues := written(t, dir, 20)
		edited := append([]byte("\ufeff"), bytes.ReplaceAll(journal, []byte("\n"), []byte(newline))...)
		replaceJournal(t, dir, append(edited, '\n'))
		repaired := repair(t, dir)
		if len(repaired.Lost) > 0 {
			t.Errorf("%q: lost %v", newline, repaired.Lost)
		}
		if kept, _ := os.ReadFile(filepath.Join(repaired.Backup, "journal")); !bytes.HasPrefix(kept, edited) {
			t.Errorf("%q: no copy was kept", newline)
		}
		s, state := open(t, dir)
		expect(t, s, state, queues[len(journal)])
	}
}

// Whichever line is lost, a job may start afterwards only if it truly was pending.
func TestRepairNeverFreesAJobThatRan(t *testing.T) {
	journal, queues := written(t, newDir(t), 30)
	truth, offset := queues[len(journal)], 0
	for line := range bytes.Lines(journal) {
		dir, damaged := newDir(t), slices.Clone(journal)
		damaged[offset+len(line)/2] ^= 1
		offset += len(line)
		open(t, dir)
		replaceJournal(t, dir, damaged)
		if repaired := repair(t, dir); len(repaired.Lost) != 1 {
			t.Fatalf("lost %v for %s", repaired.Lost, line)
		}
		s, state := open(t, dir)
		for id, j := range state.Jobs {
			free := j.State == job.Pending && j.Hold == job.NotHeld
			if was := truth[id]; (free || j.Occupies()) && (was == nil || was.State != j.State || was.Restarts != j.Restarts) {
				t.Errorf("job %d is %s without %s", id, j.State, line)
			}
			if _, err := s.Payload(j.PayloadID); j.PayloadID != 0 && err != nil {
				t.Error(err)
			}
		}
		for id := range truth {
			if id > state.Meta.LastID {
				t.Errorf("the id %d would be used again without %s", id, line)
			}
		}
	}
}

func TestRepairKeepsALostTaskFromPassingForASuccess(t *testing.T) {
	s, _ := open(t, newDir(t))
	check(t, errors.Join(s.Archive([]*job.Job{task(1, 1, 0), task(1, 2, 1), ended(3, 9000)}), s.Append(&Change{})))
	path := shelfOf(1).path(s.dir)
	text, err := os.ReadFile(path)
	check(t, errors.Join(err, os.WriteFile(path, bytes.Replace(text, []byte("job2"), []byte("jab2"), 1), 0o600)))
	if lost := repair(t, s.dir).Lost; !slices.Equal(lost, []LostLine{{File: "history/0", Number: 2, Job: 2}}) {
		t.Errorf("lost %v", lost)
	}
	s, _ = open(t, s.dir)
	if got, err := listed(s, wire.HistoryFilter{}); err != nil || got != "1_0:CD 1_1:NF 3:CD" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRepairFindsHistoryAgainWithoutTheJournal(t *testing.T) {
	s, _ := open(t, newDir(t))
	check(t, s.Archive([]*job.Job{ended(3000, 9000)}))
	if _, _, err := Open(s.dir); err == nil {
		t.Fatal("an empty journal beside history was taken for a new one")
	}
	check(t, os.Remove(s.journalPath()))
	repair(t, s.dir)
	s, state := open(t, s.dir)
	if got, err := listed(s, wire.HistoryFilter{}); err != nil || got != "3000:CD" || state.Meta.LastID != 3000 {
		t.Errorf("got %q, %v, and the last id %d", got, err, state.Meta.LastID)
	}
}

// synced makes a store of jobs 1 to 3 that has acknowledged them all.
func synced(t *testing.T) (s *Store, backup string) {
	s, _ = open(t, newDir(t))
	check(t, s.Rewrite(&State{}))
	for id := job.ID(1); id <= 3; id++ {
		check(t, errors.Join(s.Append(&Change{Jobs: []*job.Job{{ID: id, State: job.Pending}}}), s.Sync(s.Position())))
		if id == 1 {
			backup = newDir(t)
			check(t, os.CopyFS(backup, os.DirFS(s.dir)))
		}
	}
	return s, backup
}

func TestAnAcknowledgedEndIsMissed(t *testing.T) {
	for name, harm := range map[string]func([]byte) []byte{
		"cut":       func(text []byte) []byte { return text[:len(text)-9] },
		"zeroed":    func(text []byte) []byte { return append(text[:len(text)-60], make([]byte, 60)...) },
		"all zeros": func(text []byte) []byte { return make([]byte, len(text)) },
		"emptied":   func([]byte) []byte { return nil },
		"a line":    func(text []byte) []byte { return text[:bytes.LastIndexByte(text[:len(text)-1], '\n')+1] },
	} {
		s, _ := synced(t)
		text, err := os.ReadFile(s.journalPath())
		check(t, errors.Join(err, os.WriteFile(s.journalPath(), harm(text), 0o600)))
		if _, _, err := Open(s.dir); err == nil {
			t.Errorf("%s: no damage is reported", name)
		}
		if lost := repair(t, s.dir).Lost; len(lost) != 1 || !lost[0].ToEnd {
			t.Errorf("%s: lost %v", name, lost)
		}
		_, state := open(t, s.dir)
		if first := state.Jobs[1]; state.Meta.LastID < 3 || first != nil && first.Hold == job.NotHeld {
			t.Errorf("%s: the last id is %d, and job 1 is %+v", name, state.Meta.LastID, first)
		}
	}
}

func TestABackupThatIsWrittenOverTheStoreIsKnown(t *testing.T) {
	s, backup := synced(t)
	files, err := os.ReadDir(backup)
	check(t, err)
	for _, file := range slices.DeleteFunc(files, os.DirEntry.IsDir) {
		text, err := os.ReadFile(filepath.Join(backup, file.Name()))
		check(t, errors.Join(err, os.WriteFile(filepath.Join(s.dir, file.Name()), text, 0o600)))
	}
	for _, restored := range []bool{true, false} {
		s, state := open(t, s.dir)
		if state.Meta.Restored != restored || state.Meta.LastID != 3 || len(state.Jobs) != 1 {
			t.Fatalf("got %+v", state)
		}
		state.Meta.Restored = false
		check(t, errors.Join(s.Append(&Change{Meta: &state.Meta}), s.Sync(s.Position())))
	}
}

// An earlier sloop writes no origin and sets no mark.
func TestAnEarlierSloopsJournalIsABackupOnlyIfItIsOlderThanTheMark(t *testing.T) {
	for age, restored := range map[time.Duration]bool{time.Minute: true, -time.Second: false} {
		s, _ := synced(t)
		meta := &Meta{LastID: 3, Boot: "this", UsageTime: job.TimeOf(time.Now().Add(-age))}
		replaceJournal(t, s.dir, appendLine(nil, nil, &record{Meta: meta}))
		for range 2 {
			s, state := open(t, s.dir)
			if state.Meta.Restored != restored {
				t.Errorf("written %v before the mark: restored is %v", age, state.Meta.Restored)
			}
			check(t, s.Sync(s.Position()))
		}
	}
}

func TestACopyOfAStoreWithoutAnOriginIsKnown(t *testing.T) {
	s, _ := open(t, newDir(t))
	if s.origin.Born == 0 {
		t.Skip("the file system keeps no time of creation")
	}
	for _, age := range []time.Duration{0, time.Hour} {
		check(t, s.Append(&Change{Jobs: []*job.Job{{ID: 1, SubmitTime: job.TimeOf(time.Now().Add(-age))}}}))
		if _, state := open(t, s.dir); state.Meta.Restored != (age > 0) {
			t.Errorf("with a job from %v before the store: restored is %v", age, state.Meta.Restored)
		}
	}
}

func TestHarmToTheStartOrTheEndOfAHistoryLine(t *testing.T) {
	const late = 1_800_000_000_000
	for name, harm := range map[string]func(text []byte, last int) []byte{
		"checksum": func(text []byte, last int) []byte { text[last+5] = 'X'; return text },
		"cut":      func(text []byte, _ int) []byte { return text[:len(text)-20] },
	} {
		for _, goesOn := range []bool{false, true} {
			s, _ := open(t, newDir(t))
			check(t, errors.Join(s.Archive([]*job.Job{ended(1, late), ended(2, late)}), s.Append(&Change{Meta: &Meta{LastID: 3}})))
			path, want := shelfOf(1).path(s.dir), "1:CD 2:NF"
			text, err := os.ReadFile(path)
			check(t, errors.Join(err, os.WriteFile(path, harm(text, bytes.IndexByte(text, '\n')+1), 0o600)))
			if goesOn {
				want += " 3:CD"
				check(t, errors.Join(s.Archive([]*job.Job{ended(3, late)}), s.Append(&Change{})))
			}
			if _, err := listed(s, wire.HistoryFilter{}); err == nil {
				t.Errorf("%s: no damage is reported", name)
			}
			lost := repair(t, s.dir).Lost
			s, _ = open(t, s.dir)
			if got, err := listed(s, wire.HistoryFilter{}); err != nil || got != want || len(lost) != 1 {
				t.Errorf("%s: got %q, %v, having lost %v", name, got, err, lost)
			}
		}
	}
}

func TestRepairWritesTheFormatAgain(t *testing.T) {
	s, _ := synced(t)
	check(t, os.Remove(s.dir+"/format"))
	repair(t, s.dir)
	if _, state := open(t, s.dir); len(state.Jobs) != 3 || state.Jobs[1].Hold != job.NotHeld {
		t.Errorf("got %+v", state)
	}
}
