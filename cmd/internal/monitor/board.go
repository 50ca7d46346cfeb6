package monitor

import (
	"cmp"
	"math"
	"slices"
	"time"

	"sloop/cmd/internal/lookup"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/spool/wire"
)

// board is what the view shows.
type board struct {
	client *wire.Client
	mine   bool

	now     job.Time
	cluster string
	nodes   []*nodeview.Node
	// jobs are the first maxJobs, in order. The counts are of all jobs and tasks.
	jobs             []*job.Job
	running, waiting int

	// cursor is the chosen job, first the one at the top, and page how many fit.
	cursor, first, page int
	// doomed is the job whose cancellation awaits a yes.
	doomed *job.Job
	// log is nil unless it is being read.
	log *log
	// notice stands in for the list of keys, until the next key.
	notice string
}

const maxJobs = 5000

// refresh asks the dispatcher again, and keeps the cursor on its job.
func (b *board) refresh() error {
	state, err := wire.Cluster.Do(b.client, &wire.None{})
	if err != nil {
		return err
	}
	filter := &wire.JobFilter{Estimates: true}
	if b.mine {
		filter.UIDs = []job.UID{lookup.Me()}
	}
	var jobs []*job.Job
	var running, waiting int
	err = wire.Jobs.Each(b.client, filter, func(j *job.Job) error {
		if j.Occupies() {
			running++
		} else if j.State == job.Pending {
			waiting += max(1, j.ArrayTasks.Len())
		}
		if jobs = append(jobs, j); len(jobs) == 2*maxJobs {
			jobs = foremost(jobs)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.now = job.TimeOf(time.Now())
	b.cluster, b.nodes = state.Cluster.Name, nodeview.Of(state, b.now)
	b.running, b.waiting = running, waiting
	b.setJobs(foremost(jobs))
	return nil
}

// update refreshes, and shows an error in place of failing.
func (b *board) update() {
	if err := b.refresh(); err != nil {
		b.notice = err.Error()
	}
	if b.log != nil {
		b.log.read(b.jobs)
	}
}

func (b *board) setJobs(jobs []*job.Job) {
	if chosen := b.chosen(); chosen != nil {
		if i := slices.IndexFunc(jobs, func(j *job.Job) bool { return j.ID == chosen.ID }); i >= 0 {
			b.cursor = i
		}
	}
	b.jobs = jobs
	b.move(0)
}

// foremost puts running jobs first, then waiting ones in the order in which they
// should start, then those that have just ended, and keeps maxJobs of them.
func foremost(jobs []*job.Job) []*job.Job {
	rank := func(j *job.Job) (group int, moment job.Time) {
		switch {
		case j.Occupies():
			return 0, j.StartTime
		case j.State == job.Pending:
			return 1, cmp.Or(j.StartTime, math.MaxInt64)
		}
		return 2, -j.EndTime
	}
	slices.SortFunc(jobs, func(a, b *job.Job) int {
		groupA, momentA := rank(a)
		groupB, momentB := rank(b)
		return cmp.Or(groupA-groupB, cmp.Compare(momentA, momentB), cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID, b.ID))
	})
	return jobs[:min(len(jobs), maxJobs)]
}

func (b *board) chosen() *job.Job {
	if b.cursor >= len(b.jobs) {
		return nil
	}
	return b.jobs[b.cursor]
}

func (b *board) move(rows int) { b.cursor = max(0, min(b.cursor+rows, len(b.jobs)-1)) }

// distance is how many rows a key moves by.
func (b *board) distance(k key) int {
	return map[key]int{
		keyUp: -1, "k": -1, keyDown: 1, "j": 1, keyPageUp: -b.page, keyPageDown: b.page, " ": b.page,
		keyHome: -maxJobs, "g": -maxJobs, keyEnd: maxJobs, "G": maxJobs,
	}[k]
}

// press answers a key, and returns false for one that ends the view.
func (b *board) press(k key) bool {
	chosen, doomed := b.chosen(), b.doomed
	b.notice, b.doomed = "", nil
	switch {
	case k == keyInterrupt:
		return false
	case doomed != nil && k == "y":
		b.act(wire.Cancel, doomed, "Cancelled")
	case doomed != nil:
	case b.log != nil && (k == "q" || k == keyEscape || k == keyEnter):
		b.log = nil
	case b.log != nil:
		b.log.back -= b.distance(k)
	case k == "q":
		return false
	case k == "m":
		b.mine = !b.mine
		b.update()
	case chosen != nil:
		b.pressOn(chosen, k)
	}
	return true
}

func (b *board) pressOn(j *job.Job, k key) {
	switch k {
	case keyEnter, "l":
		b.log = &log{job: j}
		b.log.read(b.jobs)
	case "h":
		b.act(wire.UserHold, j, "Held")
	case "r":
		b.act(wire.Release, j, "Released")
	case "c":
		b.doomed = j
	default:
		b.move(b.distance(k))
	}
}

// act applies a verb to the row of j, and to no other task of its array.
func (b *board) act(verb wire.Verb, j *job.Job, done string) {
	target := job.Ref{ID: j.ID}
	if j.ArrayID != 0 {
		target = job.Ref{ID: j.ArrayID, Tasks: j.ArrayTasks}
	}
	outcomes, err := wire.Act.Do(b.client, &wire.Action{Verb: verb, Targets: []job.Ref{target}})
	if err == nil && len(outcomes.Failures) > 0 {
		err = &outcomes.Failures[0].Refusal
	}
	if b.notice = done + " job " + label(j) + "."; err != nil {
		b.notice = "Job " + label(j) + ": " + err.Error() + "."
	}
	b.update()
}

func label(j *job.Job) string { return string(jobtext.AppendID(nil, j, jobtext.DefaultTaskLimit)) }
