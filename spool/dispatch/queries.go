package dispatch

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// snapshot returns the records that match, by id, with the cluster. Steps are
// there whether or not they were asked for. It takes the lock.
func (d *Dispatcher) snapshot(filter *wire.JobFilter) (jobs []*job.Job, _ *cluster.Cluster) {
	defer func() { slices.SortFunc(jobs, byID) }() // outside the lock
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.matching(filter), d.cluster
}

func (d *Dispatcher) matching(filter *wire.JobFilter) []*job.Job {
	d.now = now()
	d.rerankIfStale()
	var forecast map[job.ID]sched.Booking
	var jobs []*job.Job
	keep := func(j *job.Job) {
		if filter.Unfinished && j.Over() || filter.UIDs != nil && !slices.Contains(filter.UIDs, j.UID) {
			return
		}
		if filter.Estimates && j.State == job.Pending && forecast == nil {
			forecast = sched.Forecast(d.view(), d.now)
		}
		if booking, ok := forecast[j.ID]; ok {
			j = j.Clone()
			j.StartTime, j.PlannedNodes = booking.Start, booking.Nodes
			j.Asked.LeastNodes = cmp.Or(len(booking.Nodes), j.Asked.LeastNodes)
		} else if j.Begin > d.now && j.State == job.Pending && !j.Completing {
			j = j.Clone()
			j.StartTime = j.Begin
		}
		jobs = append(jobs, j)
	}
	if filter.Refs == nil {
		jobs = make([]*job.Job, 0, min(len(d.jobs), d.unfinished))
		for _, j := range d.jobs {
			keep(j)
		}
		return jobs
	}
	seen := map[job.ID]bool{}
	for _, ref := range filter.Refs {
		for _, j := range d.find(ref) {
			if !seen[j.ID] {
				seen[j.ID] = true
				keep(j)
			}
		}
	}
	return jobs
}

func (d *Dispatcher) listJobs(_ *caller, filter *wire.JobFilter, send func(*job.Job) error) error {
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

func (d *Dispatcher) listHistory(_ *caller, filter *wire.HistoryFilter, send func(*job.Job) error) error {
	return d.eachInHistory(filter, withSteps(filter.Steps, send))
}

// eachInHistory visits the jobs that match, live or not, without the lock.
func (d *Dispatcher) eachInHistory(filter *wire.HistoryFilter, visit func(*job.Job) error) error {
	var live []*job.Job
	var history store.History
	err := d.locked(func() error {
		live = append(d.matching(&wire.JobFilter{Refs: filter.Refs, UIDs: filter.UIDs}), d.pastAttempts...)
		history = d.store.History()
		return nil
	})
	if err != nil {
		return err
	}
	return history.Each(filter, live, visit)
}

// script returns a job's payload, which is empty if the job has none.
func (d *Dispatcher) script(c *caller, ref *job.Ref) (*job.Payload, error) {
	var payload *job.Payload
	err := d.locked(func() (err error) {
		records := d.recall(*ref)
		if len(records) == 0 {
			return job.ErrInvalidJobID
		}
		j := records[0]
		switch {
		case !c.owns(j):
			return job.ErrAccessDenied
		case j.PayloadID == 0:
		case len(d.family(j.Family())) > 0:
			payload, err = d.payload(j.PayloadID)
		default:
			payload, err = d.store.History().Payload(j.Family())
		}
		return err
	})
	if payload == nil {
		payload = &job.Payload{}
	}
	return payload, err
}

func (d *Dispatcher) why(_ *caller, id *job.ID) (*sched.Explanation, error) {
	var explanation sched.Explanation
	err := d.locked(func() error {
		if j := d.jobs[*id]; j != nil {
			explanation = sched.Explain(d.view(), d.components(j)[0], d.now)
		}
		return nil
	})
	return &explanation, err
}
