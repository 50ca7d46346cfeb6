package dispatch

import (
	"math"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

func (d *Dispatcher) listShares(c *caller, _ *wire.None, send func(*wire.Share) error) error {
	asker := d.users.lookUp(c.uid, c.gid)
	var shares []sched.Share
	err := d.locked(func() error {
		shares = sched.Shares(d.view(), d.now, asker.Owner)
		return nil
	})
	for i := 0; i < len(shares) && err == nil; i++ {
		shares[i].LevelFS = min(shares[i].LevelFS, math.MaxFloat64)
		err = send(&wire.Share{Share: shares[i], Mine: shares[i].User == asker.User})
	}
	return err
}

func (d *Dispatcher) listPriorities(_ *caller, filter *wire.JobFilter, send func(*wire.Priority) error) error {
	jobs, _ := d.snapshot(filter)
	// Taking the lock a batch at a time keeps a long queue from stalling everyone else.
	const batch = 1024
	for some := range slices.Chunk(jobs, batch) {
		var rows []wire.Priority
		err := d.locked(func() error {
			for _, j := range some {
				rows = d.appendPriorities(rows, j)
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

func (d *Dispatcher) appendPriorities(rows []wire.Priority, j *job.Job) []wire.Priority {
	if j.State != job.Pending || j.Hold != job.NotHeld || j.EligibleTime == 0 || j.EligibleTime > d.now || j.Dependency != nil {
		return rows
	}
	for i, partition := range j.Partitions {
		there := j.Clone()
		there.Partitions = j.Partitions[i : i+1]
		rows = append(rows, wire.Priority{
			ID: j.ID, Restarts: j.Restarts, Partition: partition, User: j.User, Account: j.Account, QOS: j.QOS,
			Factors: sched.Priority(d.view(), there, d.now),
		})
	}
	return rows
}

func (d *Dispatcher) forgetUsage(c *caller, payers *[]sched.Payer) (*wire.None, error) {
	d.introduce(c)
	return &wire.None{}, d.durably(func() error {
		if !c.admin && d.cluster.User(c.name).Level < cluster.Operator {
			return job.ErrAccessDenied
		}
		d.meta.Usage.Forget(d.view(), *payers, d.now)
		d.metaChanged, d.replan = true, true
		return nil
	})
}
