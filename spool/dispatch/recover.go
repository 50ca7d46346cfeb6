package dispatch

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"

	"sloop/compat/job"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// rebuild makes the queue again from the journal, and finds out what became of the
// attempts that were running. It runs before any call is answered, without the lock.
func (d *Dispatcher) rebuild(state *store.State) error {
	rebooted := d.meta.Boot != "" && d.meta.Boot != d.host.boot
	jobs := slices.SortedFunc(maps.Values(state.Jobs), byID)
	for _, j := range jobs {
		if !j.Over() {
			d.users.lookUp(j.UID, j.GID)
		}
	}
	homes, err := os.ReadDir(d.spool.Supervisors())
	if err != nil {
		return err
	}
	var dead, alive []*supervisor
	err = d.locked(func() error {
		d.restore(jobs, state.Receipts)
		for _, home := range homes {
			d.addSupervisor(job.SupervisorID(home.Name()))
		}
		for _, j := range d.running {
			if j.Leads() {
				d.addSupervisor(j.Supervisor).job = j.ID
			}
		}
		for _, s := range d.supervisorsByID {
			if s.attended = true; d.lives(s) {
				alive = append(alive, s)
			} else {
				dead = append(dead, s)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	remains := make([]remains, len(dead))
	for i, s := range dead {
		remains[i] = d.examine(s.id, s.job, rebooted)
	}
	_, diskErr := d.transact(func() error {
		for i, s := range dead {
			d.windUp(s, remains[i])
		}
		if rebooted && !d.shared {
			d.holdAfterReboot()
		}
		if d.meta.Boot != d.host.boot {
			d.meta.Boot, d.metaChanged = d.host.boot, true
		}
		return nil
	})
	for _, s := range dead {
		if diskErr == nil {
			os.RemoveAll(string(d.spool.Supervisor(s.id)))
		}
	}
	for _, s := range alive {
		go d.attend(s, false)
	}
	return nil
}

func (d *Dispatcher) restore(jobs []*job.Job, receipts []store.Receipt) {
	for _, j := range jobs {
		d.note(j)
		if j.Over() && j.Allocation != nil && j.EndTime >= d.meta.UsageTime {
			d.meta.Usage.Charge(d.cluster, j, j.EndTime)
		}
	}
	for _, j := range jobs {
		if j.State == job.Pending {
			d.findPartners(j)
		}
	}
	slices.SortStableFunc(d.ended, func(a, b endedJob) int { return cmp.Compare(a.time, b.time) })
	for _, receipt := range receipts {
		d.keepReceipt(receipt)
	}
	// The last dispatcher may have died between dropping a job and its environment.
	d.staleSecrets = d.store.Payloads() > len(d.payloadUsers)
}

func (d *Dispatcher) lives(s *supervisor) bool {
	lock, err := wire.TryLock(d.spool.Supervisor(s.id).Lock())
	if err == nil {
		lock.Close()
	}
	return errors.Is(err, wire.ErrLocked)
}
