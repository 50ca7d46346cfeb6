package store

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) (*Store, *State) {
	t.Helper()
	s, state, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s, state
}

func newDir(t testing.TB) string { return filepath.Join(t.TempDir(), "data") }

// replaceJournal makes a new file, as ext4 syncs one that is truncated and written again.
func replaceJournal(t *testing.T, dir string, text []byte) {
	path := filepath.Join(dir, "journal")
	check(t, errors.Join(os.Remove(path), os.WriteFile(path, text, 0o600)))
}

// model makes random changes, and knows what the queue must be after each.
type model struct {
	random *rand.Rand
	jobs   map[job.ID]*job.Job
	last   job.ID
}

func newModel(seed uint64) *model {
	return &model{random: rand.New(rand.NewPCG(seed, 0)), jobs: map[job.ID]*job.Job{}}
}

func (m *model) next() *Change {
	ids := slices.Sorted(maps.Keys(m.jobs))
	if len(ids) == 0 || m.random.IntN(3) == 0 {
		return m.submit()
	}
	j := m.jobs[ids[m.random.IntN(len(ids))]].Clone()
	m.jobs[j.ID] = j
	switch {
	case j.State == job.Pending:
		step := &job.Step{ID: job.BatchStep, State: job.Running}
		j.State, j.Allocation, j.Steps = job.Running, &job.Allocation{}, []*job.Step{step}
		return &Change{Jobs: []*job.Job{j}, Steps: []wire.StepReport{{Job: j.ID, Step: step}}}
	case j.State != job.Running:
		delete(m.jobs, j.ID)
		return &Change{Forget: []job.ID{j.ID}, Meta: &Meta{LastID: m.last}}
	case m.random.IntN(3) == 0:
		step := &job.Step{ID: job.StepID(m.random.IntN(3)), Name: "step", Exit: job.Exit(m.random.IntN(9))}
		j.Steps = job.PutStep(slices.Clone(j.Steps), step)
		return &Change{Steps: []wire.StepReport{{Job: j.ID, Step: step}}}
	case m.random.IntN(3) == 0:
		j.State, j.Allocation, j.Steps = job.Pending, nil, nil
		j.Restarts++
	default:
		j.State = job.Completed
	}
	return &Change{Jobs: []*job.Job{j}}
}

func (m *model) submit() *Change {
	change := &Change{PayloadID: m.last + 1, Payload: payloadOf(m.last + 1)}
	for range 1 + m.random.IntN(2) {
		m.last++
		j := &job.Job{ID: m.last, PayloadID: change.PayloadID, State: job.Pending, Request: job.Request{Name: "caf\xe9\n"}}
		m.jobs[j.ID], change.Jobs = j, append(change.Jobs, j)
	}
	return change
}

func payloadOf(id job.ID) *job.Payload {
	return &job.Payload{Script: []byte("#!/bin/sh\necho " + id.String()), Environment: job.PackEnvironment([]string{"SECRET=" + id.String()})}
}

func expect(t *testing.T, s *Store, state *State, want map[job.ID]*job.Job) {
	t.Helper()
	if diff := cmp.Diff(want, state.Jobs); diff != "" {
		t.Fatalf("the queue differs (-want +got):\n%s", diff)
	}
	for _, j := range want {
		payload, err := s.Payload(j.PayloadID)
		check(t, err)
		if diff := cmp.Diff(payloadOf(j.PayloadID), payload); diff != "" {
			t.Fatalf("job %d has another payload:\n%s", j.ID, diff)
		}
	}
}

func TestReopeningGivesTheSameQueue(t *testing.T) {
	for seed := range uint64(5) {
		dir, m := newDir(t), newModel(seed)
		s, _ := open(t, dir)
		for range 200 {
			check(t, s.Append(m.next()))
			switch m.random.IntN(30) {
			case 0:
				check(t, s.Rewrite(&State{Jobs: m.jobs, Meta: Meta{LastID: m.last}}))
			case 1, 2:
				var state *State
				s, state = open(t, dir)
				expect(t, s, state, m.jobs)
				if state.Meta.LastID != m.last {
					t.Fatalf("seed %d: the last id is %d, want %d", seed, state.Meta.LastID, m.last)
				}
			}
		}
	}
}

// written makes a journal, and returns the queue at each size that ends a change.
func written(t *testing.T, dir string, changes int) (journal []byte, queues map[int]map[job.ID]*job.Job) {
	s, _ := open(t, dir)
	m := newModel(1)
	queues = map[int]map[job.ID]*job.Job{0: {}}
	for range changes {
		check(t, s.Append(m.next()))
		queues[int(s.size)] = maps.Clone(m.jobs)
	}
	journal, err := os.ReadFile(s.journalPath())
	check(t, err)
	return journal, queues
}

// A crash, or a power cut that drops what was not synced, leaves a prefix of the
// journal, perhaps with a block of zeros after it.
func TestJournalCutAtEveryByte(t *testing.T) {
	dir := newDir(t)
	journal, queues := written(t, dir, 7)
	var whole int
	for size := range len(journal) + 1 {
		if queues[size] != nil {
			whole = size
		}
		if queues[size+1] != nil && size%2 == 0 { // only the newline is missing
			whole = size + 1
		}
		cut := slices.Concat(journal[:size], make([]byte, size%2*100))
		replaceJournal(t, dir, cut)
		s, state, err := Open(dir)
		check(t, err)
		if len(state.Jobs) != len(queues[whole]) || size%20 == 0 {
			expect(t, s, state, queues[whole])
		}
		// What is written next must not be taken for the rest of the torn change.
		check(t, errors.Join(s.Append(&Change{Meta: &Meta{Boot: "next"}}), s.Close()))
		s, state, err = Open(dir)
		check(t, errors.Join(err, s.Close()))
		if state.Meta.Boot != "next" || len(state.Jobs) != len(queues[whole]) {
			t.Fatalf("cut at %d: then got %+v", size, state)
		}
	}
}

func TestDamageAnywhereIsReportedAndKept(t *testing.T) {
	dir := newDir(t)
	journal, _ := written(t, dir, 7)
	path := filepath.Join(dir, "journal")
	for at := range journal {
		damaged := slices.Clone(journal)
		damaged[at] ^= 0x04
		replaceJournal(t, dir, damaged)
		_, _, err := Open(dir)
		damage, ok := errors.AsType[*DamageError](err)
		if line := bytes.LastIndexByte(journal[:at], '\n') + 1; !ok || damage.Offset != int64(line) {
			t.Fatalf("byte %d, in the line at %d: got %v", at, line, err)
		}
		if kept, _ := os.ReadFile(path); !bytes.Equal(kept, damaged) {
			t.Fatalf("byte %d: the file was changed", at)
		}
	}
}

func TestAnEditedEndIsDamageButAnUnwrittenBlockIsNot(t *testing.T) {
	dir := newDir(t)
	journal, _ := written(t, dir, 7)
	hole := make([]byte, 512-len(journal)%512)
	for name, c := range map[string]struct {
		text    []byte
		damaged bool
	}{
		"CRLF":          {bytes.ReplaceAll(journal, []byte("\n"), []byte("\r\n")), true},
		"CR":            {bytes.ReplaceAll(journal, []byte("\n"), []byte("\r")), true},
		"a few zeros":   {slices.Concat(journal[:len(journal)-9], make([]byte, 3), journal[len(journal)-6:]), true},
		"a block":       {slices.Concat(journal, hole, []byte("the rest}\n")), false},
		"a block first": {slices.Concat(journal, hole, []byte("the rest}\n"), journal), true},
	} {
		replaceJournal(t, dir, c.text)
		s, _, err := Open(dir)
		if _, damaged := errors.AsType[*DamageError](err); damaged != c.damaged {
			t.Errorf("%s: got %v", name, err)
		}
		if err == nil {
			check(t, s.Close())
		}
	}
}

func TestACopyKnowsItUntilTheDispatcherHasActed(t *testing.T) {
	dir, copied, moved := newDir(t), newDir(t), newDir(t)
	s, _ := open(t, dir)
	check(t, errors.Join(s.Append(&Change{Meta: &Meta{}}), s.Rewrite(&State{}), os.CopyFS(copied, os.DirFS(dir)), os.Rename(dir, moved)))
	if _, state := open(t, moved); state.Meta.Restored {
		t.Error("a store that was moved is taken for a copy")
	}
	for _, acted := range []bool{false, true} {
		s, state := open(t, copied)
		if !state.Meta.Restored {
			t.Fatal("the copy does not know it")
		}
		state.Meta.Restored = !acted
		check(t, s.Append(&Change{Meta: &state.Meta}))
	}
	if _, state := open(t, copied); state.Meta.Restored {
		t.Error("the copy never becomes a store of its own")
	}
}

func TestACopyMadeOfLinksIsRefused(t *testing.T) {
	dir, linked := newDir(t), newDir(t)
	s, _ := open(t, dir)
	check(t, errors.Join(s.Append(&Change{Meta: &Meta{}}), os.Mkdir(linked, 0o700),
		os.Link(dir+"/format", linked+"/format"), os.Link(dir+"/journal", linked+"/journal")))
	if _, _, err := Open(linked); err == nil {
		t.Error("the copy can write to the original")
	}
	alias := t.TempDir() + "/alias"
	check(t, os.Symlink(filepath.Dir(dir), alias))
	if _, state := open(t, alias+"/data"); state.Meta.Restored {
		t.Error("another path to the spool is taken for a copy")
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := newDir(t)
	open(t, dir)
	check(t, os.WriteFile(filepath.Join(dir, "format"), []byte("2\n"), 0o600))
	if _, _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "upgrade sloop") {
		t.Fatalf("got %v", err)
	}
}

func TestRewriteDeletesTheEnvironmentsOfForgottenJobs(t *testing.T) {
	dir, m := newDir(t), newModel(0)
	s, _ := open(t, dir)
	check(t, s.Append(m.submit()))
	check(t, s.Rewrite(&State{Meta: Meta{LastID: m.last}}))
	journal, err := os.ReadFile(s.journalPath())
	check(t, err)
	if s.Payloads() != 0 || bytes.Contains(journal, []byte(`"Environment"`)) {
		t.Fatalf("the journal still holds a payload:\n%s", journal)
	}
}

func TestFailedWriteStoresNothing(t *testing.T) {
	dir, m := newDir(t), newModel(0)
	s, _ := open(t, dir)
	check(t, s.Append(m.submit()))
	before, writable := maps.Clone(m.jobs), s.journal
	var err error
	s.journal, err = os.Open(s.journalPath())
	check(t, err)
	if s.Append(m.submit()) == nil {
		t.Fatal("a write to a read-only file succeeded")
	}
	check(t, s.journal.Close())
	s.journal = writable
	check(t, s.Append(&Change{Meta: &Meta{}}))
	s, state := open(t, dir)
	expect(t, s, state, before)
}

// FuzzJournal gives each line a right checksum, so that the decoder sees it.
func FuzzJournal(f *testing.F) {
	f.Add(`{"More":true,"Job":{"ID":1,"State":"RUNNING","Allocation":{}}}` + "\n" + `{"Step":{"Job":1,"Step":{"ID":0}}}`)
	f.Add(`{"Payload":{"ID":1,"Script":"YQ=="}}` + "\n" + `{"Forget":[1]}` + "\n" + `{"Shelves":{"0":{"From":1}}}`)
	dir := newDir(f)
	open(f, dir)
	f.Fuzz(func(t *testing.T, text string) {
		var journal []byte
		for line := range strings.SplitSeq(text, "\n") {
			sum := checksum([]byte(line))
			journal = append(append(journal, sum[:]...), " "+line+"\n"...)
		}
		replaceJournal(t, dir, journal)
		s, state, err := Open(dir)
		if err != nil {
			return
		}
		defer s.Close()
		for id, j := range state.Jobs {
			if j.ID != id || id > state.Meta.LastID {
				t.Fatalf("job %d is filed as %d, and the last id is %d", j.ID, id, state.Meta.LastID)
			}
		}
	})
}
