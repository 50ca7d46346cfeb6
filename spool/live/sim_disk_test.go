package live_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"sloop/compat/job"
	"sloop/spool/codec"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

var errFull = errors.New("no space left on the simulated disk")

// journal is what a replay of some changes comes to.
type journal struct {
	jobs     map[job.ID]*job.Job
	steps    map[job.ID][]*job.Step
	payloads map[job.ID]bool
	receipts []store.Receipt
	meta     store.Meta
}

func newJournal() journal {
	return journal{jobs: map[job.ID]*job.Job{}, steps: map[job.ID][]*job.Step{}, payloads: map[job.ID]bool{}}
}

// apply follows docs/spool.md. TestSimulationOnARealStore holds it against the store.
func (l *journal) apply(c *store.Change) {
	if c.Payload != nil {
		l.payloads[c.PayloadID] = true
	}
	for _, j := range c.Jobs {
		if old := l.jobs[j.ID]; old != nil && (old.Restarts != j.Restarts || j.Allocation == nil) {
			delete(l.steps, j.ID)
		}
		l.jobs[j.ID], l.meta.LastID = j, max(l.meta.LastID, j.ID)
	}
	for _, report := range c.Steps {
		if j := l.jobs[report.Job]; j != nil && j.Allocation != nil {
			l.steps[j.ID] = job.PutStep(slices.Clone(l.steps[j.ID]), report.Step)
		}
	}
	for _, id := range c.Forget {
		delete(l.jobs, id)
		delete(l.steps, id)
	}
	l.receipts = append(l.receipts, c.Receipts...)
	if c.Meta != nil {
		last := max(l.meta.LastID, c.Meta.LastID)
		l.meta = *c.Meta
		l.meta.LastID = last
	}
}

func (l *journal) clone() journal {
	return journal{maps.Clone(l.jobs), maps.Clone(l.steps), maps.Clone(l.payloads), slices.Clone(l.receipts), l.meta}
}

func (l *journal) state() *store.State {
	state := &store.State{Jobs: map[job.ID]*job.Job{}, Receipts: l.receipts, Meta: *copyMeta(&l.meta)}
	for id, j := range l.jobs {
		state.Jobs[id] = j.Clone()
		state.Jobs[id].Steps = l.steps[id]
	}
	return state
}

// copyMeta copies the usage, which the queue goes on changing.
func copyMeta(meta *store.Meta) *store.Meta {
	copyBook := func(book map[string]sched.Balance) map[string]sched.Balance {
		book = maps.Clone(book)
		for name, balance := range book {
			balance.Others = maps.Clone(balance.Others)
			book[name] = balance
		}
		return book
	}
	copied := *meta
	copied.Usage = sched.Usage{Accounts: maps.Clone(meta.Usage.Accounts), QOS: copyBook(meta.Usage.QOS)}
	for account, book := range copied.Usage.Accounts {
		copied.Usage.Accounts[account] = copyBook(book)
	}
	return &copied
}

// disk is a commit.Store in memory.
type disk struct {
	w *world
	// journal survives a crash. A power cut leaves durable, and some of unsynced.
	journal
	durable          journal
	unsynced         []*store.Change
	written, synced  store.Position
	changes          int
	history          map[job.ID][]*job.Job
	damaged          map[job.ID]bool
	archivedFamilies []job.ID

	journalFull, historyFull bool
	// syncFails is for the next sync, after which the journal is unsure until a rewrite.
	syncFails, unsure bool

	// real, if not nil, is given all that succeeds here.
	real *store.Store
	dir  string
}

func newDisk(w *world) *disk {
	return &disk{w: w, journal: newJournal(), durable: newJournal(), history: map[job.ID][]*job.Job{}, damaged: map[job.ID]bool{}}
}

func (d *disk) Append(c *store.Change) error {
	switch {
	case d.unsure:
		return store.ErrUnsure
	case len(c.Jobs)+len(c.Steps)+len(c.Forget)+len(c.Receipts) == 0 && c.Meta == nil:
		return nil
	case d.journalFull:
		return errFull
	}
	kept := *c
	if c.Meta != nil {
		kept.Meta = copyMeta(c.Meta)
	}
	d.apply(&kept)
	d.unsynced = append(d.unsynced, &kept)
	d.written++
	d.changes++
	if d.real != nil {
		return d.real.Append(c)
	}
	return nil
}

// CheckRoom is not always right, as the disk may fill right after it.
func (d *disk) CheckRoom() error {
	if d.journalFull && d.w.oneIn(2) {
		return errFull
	}
	return nil
}

func (d *disk) Position() store.Position { return d.written }

func (d *disk) Sync(position store.Position) error {
	switch {
	case d.synced >= position:
		return nil
	case d.syncFails || d.unsure:
		d.w.seen["failed sync"]++
		d.syncFails, d.unsure = false, true
		return store.ErrUnsure
	}
	for _, c := range d.unsynced {
		d.durable.apply(c)
	}
	d.unsynced, d.synced = d.unsynced[:0], d.written
	return nil
}

func (d *disk) Rewrite(state *store.State) error {
	if d.journalFull {
		return errFull
	}
	fresh := newJournal()
	fresh.receipts, fresh.meta = slices.Clone(state.Receipts), *copyMeta(&state.Meta)
	for id, j := range state.Jobs {
		fresh.jobs[id] = j
		if len(j.Steps) > 0 {
			fresh.steps[id] = j.Steps
		}
		if d.payloads[j.PayloadID] {
			fresh.payloads[j.PayloadID] = true
		}
	}
	d.journal, d.durable, d.unsynced, d.synced, d.unsure, d.changes = fresh, fresh.clone(), nil, d.written, false, 0
	if d.real != nil {
		return d.real.Rewrite(state)
	}
	return nil
}

func (d *disk) MostlyDead(int) bool { return d.changes > 500 }

func (d *disk) PayloadBytes(id job.ID) int64 { return int64(id) }

func (d *disk) Archive(jobs []*job.Job) error {
	if d.historyFull && len(jobs) > 0 {
		return errFull
	}
	for _, j := range jobs {
		if d.w.queue.Job(j.ID) == j && !slices.Contains(d.w.records, j) {
			d.w.observeChange(&job.Job{}, j) // it ends and leaves in one event
		}
		attempts := d.history[j.Family()]
		if attempts == nil {
			d.archivedFamilies = append(d.archivedFamilies, j.Family())
		}
		if i := slices.IndexFunc(attempts, func(old *job.Job) bool { return old.ID == j.ID }); i < 0 {
			d.history[j.Family()] = append(attempts, j)
		} else if attempts[i].Restarts <= j.Restarts {
			attempts[i] = j
		}
	}
	return nil
}

func (d *disk) ArchivePayloads(families map[job.ID]job.ID, _ bool) error {
	if d.historyFull && len(families) > 0 {
		return errFull
	}
	for family, id := range families {
		if !d.payloads[id] {
			d.w.fail(replayEqualsMemory, "the script of job %d is not in the journal", family)
		}
	}
	return nil
}

// damage makes a recent record of history unreadable.
func (d *disk) damage() {
	if n := len(d.archivedFamilies); n > 0 {
		j := pick(d.w, d.history[d.archivedFamilies[max(0, n-1-d.w.IntN(3))]]...)
		d.w.trace("history is damaged", j.ID)
		d.damaged[j.ID] = true
	}
}

// read returns the last attempts of some families.
func (d *disk) read(families []job.ID) (records []*job.Job, damaged bool) {
	for _, family := range slices.Compact(slices.Sorted(slices.Values(families))) {
		for _, j := range d.history[family] {
			if d.damaged[j.ID] {
				d.w.seen["damage"]++
				damaged = true
			} else {
				records = append(records, j)
			}
		}
	}
	return records, damaged
}

func (d *disk) cutPower() {
	for _, c := range d.unsynced[:d.w.IntN(len(d.unsynced)+1)] {
		d.durable.apply(c)
	}
	d.journal, d.unsynced = d.durable.clone(), nil
}

// open returns what a new dispatcher finds.
func (d *disk) open() *store.State {
	d.unsure, d.written = false, d.written+1
	state := d.state()
	if d.real == nil {
		return state
	}
	d.real.Close()
	var replayed *store.State
	var err error
	d.real, replayed, err = store.Open(d.dir)
	if err != nil {
		d.w.Fatal(err)
	}
	if !sameState(state, replayed) {
		d.w.fail(replayEqualsMemory, "the store replays to\n%s\nand not to\n%s", codec.Append(nil, replayed), codec.Append(nil, state))
	}
	return replayed
}

func sameState(a, b *store.State) bool {
	return maps.EqualFunc(a.Jobs, b.Jobs, sameEncoding) && sameEncoding(&store.State{Receipts: a.Receipts}, &store.State{Receipts: b.Receipts}) &&
		a.Meta.LastID == b.Meta.LastID && sameEncoding(&a.Meta.Overlay, &b.Meta.Overlay) &&
		sameEncoding(&store.Meta{Triggers: a.Meta.Triggers}, &store.Meta{Triggers: b.Meta.Triggers})
}

func sameEncoding[T any](a, b *T) bool {
	var x, y map[string]any
	return errors.Join(json.Unmarshal(codec.Append(nil, a), &x), json.Unmarshal(codec.Append(nil, b), &y)) == nil && reflect.DeepEqual(x, y)
}

// follow has a real store written beside the model.
func (d *disk) follow(t *testing.T) {
	var err error
	d.dir = filepath.Join(t.TempDir(), "data")
	d.real, _, err = store.Open(d.dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.real.Close() })
}

// describe is for the trace.
func describe(details []any) []byte {
	var parts [][]byte
	for _, detail := range details {
		switch d := detail.(type) {
		case *wire.Submission:
			parts = append(parts, codec.Append(nil, d))
		case *wire.Action:
			parts = append(parts, codec.Append(nil, d))
		case *wire.Change:
			parts = append(parts, codec.Append(nil, d))
		case *wire.Report:
			parts = append(parts, codec.Append(nil, d))
		default:
			parts = append(parts, fmt.Appendf(nil, "%+v", d))
		}
	}
	return bytes.Join(parts, []byte(" "))
}
