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
	// cancelling is the job whose cancellation awaits a yes.
	cancelling *job.Job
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
		jobs = append(jobs, j)
		if len(jobs) == 2*maxJobs {
			jobs = shownFirst(jobs)
		}
		return nil
	})
	if err != nil {
		return err
	}
	b.now = job.TimeOf(time.Now())
	b.cluster, b.nodes = state.Cluster.Name, nodeview.Of(state, b.now)
	b.running, b.waiting = running, waiting
	b.setJobs(shownFirst(jobs))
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

// shownFirst puts running jobs first, then waiting ones in the order in which they
// should start, then those that have just ended, and keeps maxJobs of them.
func shownFirst(jobs []*job.Job) []*job.Job {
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

func label(j *job.Job) string { return string(jobtext.AppendID(nil, j, jobtext.DefaultTaskLimit)) }
