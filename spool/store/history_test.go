package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func ended(id job.ID, end job.Time) *job.Job {
	return &job.Job{ID: id, State: job.Completed, SubmitTime: end - 1000, EndTime: end, Request: job.Request{Name: "job" + id.String()}}
}

func task(array, id job.ID, index uint32) *job.Job {
	j := ended(id, 5000)
	j.ArrayID, j.ArrayTasks = array, job.Single(index)
	return j
}

func listed(s *Store, filter wire.HistoryFilter, live ...*job.Job) (string, error) {
	var rows []string
	err := s.History().Each(&filter, live, func(j *job.Job) error {
		rows = append(rows, fmt.Sprintf("%s:%s", j.Label(), j.State.Code()))
		return nil
	})
	return strings.Join(rows, " "), err
}

func TestHistoryQueries(t *testing.T) {
	dir := newDir(t)
	s, _ := open(t, dir)
	requeued, again := ended(7, 2000), ended(7, 9000)
	requeued.State, again.Restarts = job.Requeued, 1
	check(t, s.Archive([]*job.Job{ended(5000, 20_000), task(3, 3, 2), requeued, task(3, 2500, 1)}))
	check(t, s.Archive([]*job.Job{again, ended(1, 2000), task(3, 2500, 1)}))
	check(t, s.Append(&Change{}))
	s, _ = open(t, dir)
	check(t, s.Archive([]*job.Job{ended(2000, 8000)}))
	running := &job.Job{ID: 1, State: job.Running, Restarts: 1}

	for _, c := range []struct {
		name   string
		filter wire.HistoryFilter
		live   []*job.Job
		want   string
	}{
		{"all", wire.HistoryFilter{}, nil, "1:CD 3_1:CD 3_2:CD 2000:CD 7:CD 5000:CD"},
		{"every attempt", wire.HistoryFilter{Refs: []job.Ref{{ID: 7}}, Duplicates: true}, nil, "7:RQ 7:CD"},
		{"an array", wire.HistoryFilter{Refs: []job.Ref{{ID: 3}}}, nil, "3_1:CD 3_2:CD"},
		{"a task", wire.HistoryFilter{Refs: []job.Ref{{ID: 3, Tasks: job.Single(2)}}}, nil, "3_2:CD"},
		{"a raw id on another shelf", wire.HistoryFilter{Refs: []job.Ref{{ID: 2500}}}, nil, "3_1:CD"},
		{"since", wire.HistoryFilter{Since: 6000}, nil, "2000:CD 7:CD 5000:CD"},
		{"until", wire.HistoryFilter{Until: 1000}, nil, "1:CD 7:RQ"},
		{"by name", wire.HistoryFilter{Names: []string{"JOB5000"}}, nil, "5000:CD"},
		{"a live job hides its past", wire.HistoryFilter{Refs: []job.Ref{{ID: 1}}}, []*job.Job{running}, "1:R"},
		{"unknown", wire.HistoryFilter{Refs: []job.Ref{{ID: 99_999}}}, nil, ""},
	} {
		if got, err := listed(s, c.filter, c.live...); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestHistorySurvivesATornLineAndReportsDamage(t *testing.T) {
	s, _ := open(t, newDir(t))
	check(t, errors.Join(s.Archive([]*job.Job{ended(1, 2000)}), s.Append(&Change{}), s.Archive([]*job.Job{ended(2, 2000)})))
	s, _ = open(t, s.dir) // after a crash in the middle of that
	path := shelfOf(1).path(s.dir)
	text, err := os.ReadFile(path)
	check(t, errors.Join(err, os.WriteFile(path, text[:len(text)-10], 0o600)))
	check(t, s.Archive([]*job.Job{ended(2, 2000), ended(3, 2000)}))
	if got, err := listed(s, wire.HistoryFilter{}); err != nil || got != "1:CD 2:CD 3:CD" {
		t.Fatalf("after a torn line: got %q, %v", got, err)
	}

	text, err = os.ReadFile(path)
	check(t, errors.Join(err, os.WriteFile(path, bytes.Replace(text, []byte("job2"), []byte("jab2"), 1), 0o600)))
	got, err := listed(s, wire.HistoryFilter{})
	if _, damaged := errors.AsType[*DamageError](err); !damaged || got != "1:CD 3:CD" {
		t.Fatalf("after damage: got %q, %v", got, err)
	}
}

func TestHistoryKeepsEnvironmentsOnlyIfAsked(t *testing.T) {
	s, _ := open(t, newDir(t))
	for id, keep := range map[job.ID]bool{1: false, 11: true} {
		check(t, s.Append(&Change{PayloadID: id, Payload: payloadOf(id), Meta: &Meta{}}))
		check(t, s.ArchivePayloads(map[job.ID]job.ID{id: id}, keep))
		payload, err := s.History().Payload(id)
		check(t, err)
		if !bytes.Equal(payload.Script, payloadOf(id).Script) || (len(payload.Environment) > 0) != keep {
			t.Errorf("job %d: got %+v", id, payload)
		}
	}
}

func archiveScript(t *testing.T, s *Store, family job.ID, script string) {
	t.Helper()
	check(t, s.Append(&Change{PayloadID: family, Payload: &job.Payload{Script: []byte(script)}, Meta: &Meta{}}))
	check(t, s.ArchivePayloads(map[job.ID]job.ID{family: family}, false))
}

func expectScript(t *testing.T, s *Store, family job.ID, want string) {
	t.Helper()
	payload, err := s.History().Payload(family)
	check(t, err)
	if payload == nil {
		payload = &job.Payload{}
	}
	if string(payload.Script) != want {
		t.Errorf("job %d has the script %.20q, not %.20q", family, payload.Script, want)
	}
}

func TestEqualScriptsAreStoredOnce(t *testing.T) {
	dir, long := newDir(t), strings.Repeat("echo a\n", 1000)
	s, _ := open(t, dir)
	archiveScript(t, s, 1, long)
	archiveScript(t, s, 2, "short")
	archiveScript(t, s, 3, long)
	s, _ = open(t, dir)
	archiveScript(t, s, 4, long)
	archiveScript(t, s, 1, long) // as after a crash
	check(t, s.ArchivePayloads(map[job.ID]job.ID{5: 1, 6: 2, 2000: 1, 2001: 1}, false))
	for family, want := range map[job.ID]string{1: long, 2: "short", 3: long, 4: long, 5: long, 6: "short", 7: "", 2001: long} {
		expectScript(t, s, family, want)
	}
	for _, n := range []shelf{0, 1} {
		if info, _ := os.Stat(n.scriptsPath(dir)); info.Size() > int64(2*len(long)) {
			t.Errorf("the scripts of shelf %d take %d bytes", n, info.Size())
		}
	}
}

func TestPruningTakesOnlyWholeFamiliesThatNoOneNeeds(t *testing.T) {
	s, _ := open(t, newDir(t))
	late := task(5, 2501, 1)
	late.EndTime = 9000
	check(t, s.Archive([]*job.Job{
		ended(1, 2000), ended(2, 9000), task(3, 3, 0), task(3, 3500, 1), task(5, 2500, 0), late, ended(7, 2000), task(8, 9, 0), ended(1500, 2000),
	}))
	for _, family := range []job.ID{1, 2, 3, 5, 1500} {
		archiveScript(t, s, family, "shared")
	}
	waiting := &job.Job{ID: 4000, Request: job.Request{Dependency: &job.Dependency{Conditions: []job.Condition{{Job: 7}}}}}
	live := []*job.Job{waiting, task(8, 8, 1)}
	for _, trial := range []bool{true, false} {
		if jobs, err := s.Prune(6000, live, trial); jobs != 4 || err != nil {
			t.Fatalf("%d jobs were pruned: %v", jobs, err)
		}
	}
	if got, err := listed(s, wire.HistoryFilter{}); err != nil || got != "7:CD 5_0:CD 5_1:CD 8_0:CD 2:CD" {
		t.Errorf("left are %q, %v", got, err)
	}
	if got, err := listed(s, wire.HistoryFilter{Refs: []job.Ref{{ID: 2500}}}); err != nil || got != "5_0:CD" {
		t.Errorf("by its raw id: %q, %v", got, err)
	}
	archiveScript(t, s, 10, "shared")
	for family, want := range map[job.ID]string{1: "", 2: "shared", 3: "", 5: "shared", 10: "shared", 1500: ""} {
		expectScript(t, s, family, want)
	}
	if files, _ := os.ReadDir(s.dir + "/history"); len(files) != 3 {
		t.Errorf("the files are %v", files)
	}
}
