package dispatch

// The calls that read. Records are immutable, so a query copies pointers under the
// lock, and sorts, formats and sends them without it.

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"slices"
	"time"

	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/queue"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// snapshot returns the records that match, by id, with the cluster. Steps are
// there whether or not they were asked for.
func (d *dispatcher) snapshot(filter *wire.JobFilter) (jobs []*job.Job, c *cluster.Cluster) {
	d.inspect(func() { jobs, c = d.queue.Matching(filter), d.queue.Cluster() })
	slices.SortFunc(jobs, func(a, b *job.Job) int { return cmp.Compare(a.ID, b.ID) })
	return jobs, c
}

// list prints squeue's table.
func (d *dispatcher) list(c *caller, query *queue.Query, out io.Writer) error {
	layout := query.Layout()
	jobs, cluster := d.snapshot(&wire.JobFilter{
		Refs:       query.Roots(),
		Unfinished: query.OnlyUnfinished(),
		Steps:      query.Steps,
		Estimates:  layout.NeedsEstimates(),
	})
	buffered := bufio.NewWriterSize(out, 32<<10)
	site := cluster.QueueSite(job.TimeOf(time.Now()), c.UID == 0)
	if err := query.Write(buffered, layout, jobs, site); err != nil {
		return err
	}
	return buffered.Flush()
}

func (d *dispatcher) listJobs(_ *caller, filter *wire.JobFilter, send func(*job.Job) error) error {
	jobs, _ := d.snapshot(filter)
	send = withSteps(filter.Steps, send)
	for _, j := range jobs {
		if err := send(j); err != nil {
			return err
		}
	}
	return nil
}

func withSteps(wanted bool, send func(*job.Job) error) func(*job.Job) error {
	if wanted {
		return send
	}
	var bare job.Job
	return func(j *job.Job) error {
		bare = *j
		bare.Steps = nil
		return send(&bare)
	}
}

// account prints sacct's table, one record at a time.
func (d *dispatcher) account(_ *caller, query *accounting.Query, out io.Writer) error {
	var c *cluster.Cluster
	d.inspect(func() { c = d.queue.Cluster() })
	buffered := bufio.NewWriterSize(out, 32<<10)
	err := query.Write(buffered, query.View(time.Now(), c.AccountingSite()), func(visit func(*job.Job) error) error {
		return d.eachInHistory(wire.SourceOf(query), visit)
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

func (d *dispatcher) listHistory(_ *caller, filter *wire.HistoryFilter, send func(*job.Job) error) error {
	return d.eachInHistory(filter, withSteps(filter.Steps, send))
}

// eachInHistory visits the jobs that match, live or not.
func (d *dispatcher) eachInHistory(filter *wire.HistoryFilter, visit func(*job.Job) error) error {
	var current []*job.Job
	var history store.History
	var lag job.Span
	err := d.locked(func() error {
		lag = d.queue.Cluster().Delays.Accounting
		current = append(d.queue.Matching(&wire.JobFilter{Refs: filter.Refs, UIDs: filter.UIDs}), d.queue.PastAttempts()...)
		history = d.store.History()
		return nil
	})
	if err != nil {
		return err
	}
	if !filter.Accounted || lag == 0 {
		return history.Each(filter, current, visit)
	}
	now, wider := job.TimeOf(time.Now()), *filter
	wider.Since = max(0, filter.Since.Add(-lag))
	return history.Each(&wider, current, func(j *job.Job) error {
		if known := accounting.AsOf(j, now.Add(-j.Real(lag))); known != nil {
			return visit(known)
		}
		return nil
	})
}

// script returns a job's payload, which is empty if the job has none.
func (d *dispatcher) script(c *caller, ref *job.Ref) (*job.Payload, error) {
	var records []*job.Job
	var err error
	d.inspect(func() { records = d.queue.Find(*ref) })
	if len(records) == 0 {
		err = d.eachInHistory(&wire.HistoryFilter{Refs: []job.Ref{*ref}}, func(j *job.Job) error {
			records = append(records[:0], j)
			return nil
		})
	}
	switch {
	case len(records) == 0:
		return nil, cmp.Or(err, error(job.ErrInvalidJobID))
	case !c.Owns(records[0]):
		return nil, job.ErrAccessDenied
	case records[0].Kind != job.Batch:
		return &job.Payload{}, nil
	}
	var payload *job.Payload
	var history store.History
	err = d.locked(func() (err error) {
		history = d.store.History()
		if id := d.queue.PayloadOf(records[0].Family()); id != 0 {
			payload, err = d.store.Payload(id)
		}
		return err
	})
	if payload == nil && err == nil {
		payload, err = history.Payload(records[0].Family())
	}
	return cmp.Or(payload, &job.Payload{}), err
}

func (d *dispatcher) why(_ *caller, id *job.ID) (*sched.Explanation, error) {
	var explanation sched.Explanation
	return &explanation, d.locked(func() error { explanation = d.queue.Explain(*id); return nil })
}

func (d *dispatcher) describeCluster(c *caller, _ *wire.None) (state *wire.ClusterState, err error) {
	if c.configErr != nil {
		return nil, c.configErr
	}
	err = d.locked(func() error { state = d.queue.ClusterState(); return nil })
	return state, err
}

func (d *dispatcher) qosUsage(*caller, *wire.None) (*wire.Balances, error) {
	var usage wire.Balances
	return &usage, d.locked(func() error { usage.ByName = d.queue.QOSUsage(); return nil })
}

func (d *dispatcher) listShares(c *caller, _ *wire.None, send func(*wire.Share) error) error {
	who := d.identify(c)
	var shares []sched.Share
	err := d.locked(func() error { shares = d.queue.Shares(who); return nil })
	for i := 0; i < len(shares) && err == nil; i++ {
		shares[i].LevelFS = min(shares[i].LevelFS, math.MaxFloat64)
		err = send(&wire.Share{Share: shares[i], Mine: shares[i].User == who.User})
	}
	return err
}

func (d *dispatcher) listPriorities(_ *caller, filter *wire.JobFilter, send func(*wire.Priority) error) error {
	jobs, _ := d.snapshot(filter)
	// Taking the lock a batch at a time keeps a long queue from stalling everyone else.
	const batch = 1024
	for some := range slices.Chunk(jobs, batch) {
		var rows []wire.Priority
		err := d.locked(func() error {
			for _, j := range some {
				rows = d.queue.AppendPriorities(rows, j)
			}
			return nil
		})
		for i := 0; i < len(rows) && err == nil; i++ {
			err = send(&rows[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
