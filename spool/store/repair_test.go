package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func repair(t *testing.T, dir string) *Repaired {
	t.Helper()
	repaired, err := Repair(dir, 99_000, func(job.SupervisorID) bool { return true })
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
	if lost := repair(t, s.dir).Lost; !slices.Equal(lost, []LostLine{{"history/0", 2, 2}}) {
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
