package dispatch

import (
	"fmt"

	"sloop/compat/job"
)

// recordBytes is about the size of a record without the user's own text.
const recordBytes = 1 << 10

// footprint is what one user's live records take of the service.
type footprint struct {
	// jobs counts those that are not over, each array task as one.
	jobs  int
	bytes int64
}

// recordSize is what a record will fill once each of its tasks has its own.
func recordSize(j *job.Job) int64 { return int64(weight(j)) * int64(recordBytes+j.TextBytes()) }

func (d *Dispatcher) countFootprint(j *job.Job, sign int) {
	used := d.footprints[j.UID]
	if !j.Over() {
		used.jobs += sign * weight(j)
	}
	used.bytes += int64(sign) * recordSize(j)
	if j.PayloadID != 0 {
		before := d.payloadUsers[j.PayloadID]
		d.payloadUsers[j.PayloadID] += sign
		if before == 0 || before+sign == 0 {
			used.bytes += int64(sign) * d.store.PayloadBytes(j.PayloadID)
		}
		if before+sign == 0 {
			delete(d.payloadUsers, j.PayloadID)
			d.staleSecrets = true
		}
	}
	d.footprints[j.UID] = used
}

func (d *Dispatcher) checkQuota(parts []*job.Job, payload *job.Payload) error {
	quota, wanted := d.cluster.PerUser, d.footprints[parts[0].UID]
	for _, j := range parts {
		wanted.jobs += weight(j)
		wanted.bytes += recordSize(j)
	}
	if payload != nil {
		wanted.bytes += int64(len(payload.Script) + len(payload.Environment))
	}
	switch {
	case quota.Jobs > 0 && wanted.jobs > quota.Jobs:
		return job.Refuse(errBusy, fmt.Sprintf("one user may have at most %d jobs in the queue", quota.Jobs))
	case quota.SpoolBytes > 0 && wanted.bytes > quota.SpoolBytes:
		return job.Refuse(errBusy, fmt.Sprintf("one user's queued and recent jobs may fill at most %d bytes of the spool", quota.SpoolBytes))
	}
	return nil
}

// admitCaller counts a connection, unless its user has too many. It takes the lock.
func (d *Dispatcher) admitCaller(c *caller) error {
	return d.locked(func() error {
		quota := d.cluster.PerUser
		if !c.admin && quota.Connections > 0 && d.callers[c.uid] >= quota.Connections {
			return job.Refuse(errBusy, fmt.Sprintf("one user may have at most %d commands connected at once", quota.Connections))
		}
		d.callers[c.uid]++
		if quota.RequestBytes > 0 {
			c.conn.Limit = int(quota.RequestBytes)
		}
		return nil
	})
}

// dismissCaller takes the lock.
func (d *Dispatcher) dismissCaller(c *caller) {
	_ = d.locked(func() error { // nothing is counted once the dispatcher has left
		if d.callers[c.uid]--; d.callers[c.uid] == 0 {
			delete(d.callers, c.uid)
		}
		d.lastCall = d.now
		d.setAlarm()
		return nil
	})
}
