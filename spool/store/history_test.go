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
	check(t, s.Archive([]*job.Job{ended(1, 2000), ended(2, 2000)}))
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
		if check(t, err); !bytes.Equal(payload.Script, payloadOf(id).Script) || (len(payload.Environment) > 0) != keep {
			t.Errorf("job %d: got %+v", id, payload)
		}
	}
}
