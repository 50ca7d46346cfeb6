package dispatch

import (
	"errors"
	"maps"
	"os"
	"slices"

	"sloop/compat/job"
	"sloop/runner/choose"
	"sloop/spool/codec"
	"sloop/spool/store"
	"sloop/spool/supervise"
	"sloop/spool/wire"
)

// recover rebuilds the queue from the journal, and finds out what became of the
// attempts that were running. It runs before any call is answered, without the lock.
func (d *Dispatcher) recover(state *store.State) error {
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
			if j.HetID == 0 || j.HetID == j.ID {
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
	_, diskErr := d.run(func() error {
		for i, s := range dead {
			d.close(s, remains[i])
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
	slices.SortStableFunc(d.ended, func(a, b ending) int { return int(a.time - b.time) })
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

// remains is what a supervisor that is gone has left behind.
type remains struct {
	// farewell is nil unless it left of its own accord.
	farewell *wire.Status
	// cause is why its attempt, if it had begun one, is lost. It is empty where
	// no attempt can have begun.
	cause    string
	rebooted bool
}

// examine reads a dead supervisor's directory, and kills whatever has survived
// it. It needs no lock.
func (d *Dispatcher) examine(id job.SupervisorID, leader job.ID, rebooted bool) remains {
	home := d.spool.Supervisor(id)
	found := remains{rebooted: rebooted}
	var farewell wire.Status
	if text, err := os.ReadFile(home.Farewell()); err == nil && codec.Decode(text, &farewell) == nil {
		found.farewell = &farewell
	}
	switch _, err := os.Stat(string(home) + launchedMarker); {
	case rebooted:
		found.cause = "the host was restarted while the job ran"
	case found.farewell == nil && err == nil && leader != 0:
		found.cause = "its supervisor was killed"
		choose.Sweep(string(d.spool), string(id), string(home))
	}
	if found.cause != "" && leader != 0 {
		supervise.RemoveTmpDir(leader, id)
	}
	return found
}

// bury settles the affairs of a supervisor that has just gone. It takes the lock.
func (d *Dispatcher) bury(s *supervisor, cause string) {
	var leader job.ID
	if d.locked(func() error { d.removeSupervisor(s); leader = s.job; return nil }) != nil {
		return
	}
	found := remains{cause: cause}
	if leader != 0 && cause == "" {
		found = d.examine(s.id, leader, false)
	}
	changeErr, diskErr := d.run(func() error { d.close(s, found); return nil })
	for _, l := range s.collect() {
		if l.sent != nil {
			close(l.sent)
		}
	}
	if changeErr == nil && diskErr == nil {
		os.RemoveAll(string(d.spool.Supervisor(s.id)))
	}
}

// close gives the attempt of a supervisor that is gone its true end.
func (d *Dispatcher) close(s *supervisor, found remains) {
	d.removeSupervisor(s)
	j := d.jobs[s.job]
	if j == nil {
		return
	}
	s.setting = nil
	if found.farewell != nil && found.farewell.Attempt == attemptOf(j) {
		if d.catchUp(s, found.farewell); s.job == 0 {
			return
		}
		found.cause = "its supervisor left without a result"
	}
	s.job = 0
	if j = d.jobs[j.ID]; found.cause == "" {
		d.unstart(j)
		return
	}
	// A personal spool restarts only what asked to be restarted.
	if found.rebooted && !j.Completing && requeueable(j) && (d.shared || j.Requeue == job.Yes) {
		d.requeue(j, job.NodeFail, nil)
	}
	d.finish(j, &wire.Result{State: job.NodeFail, Reason: job.ReasonNodeDown, Exit: job.ExitCode(1), Cause: found.cause, EndTime: d.now})
}

// holdAfterReboot keeps last month's work from starting because someone typed squeue.
func (d *Dispatcher) holdAfterReboot() {
	for _, j := range d.jobs {
		if j.State == job.Pending && j.Hold == job.NotHeld {
			j = j.Clone()
			j.Hold = job.HeldByReboot
			d.put(j)
		}
	}
}

// resumeHeld answers `sloop resume`.
func (d *Dispatcher) resumeHeld(c *caller, _ *wire.None) (*wire.Resumed, error) {
	var resumed wire.Resumed
	return &resumed, d.durably(func() error {
		for _, j := range d.jobs {
			if j.State == job.Pending && j.Hold == job.HeldByReboot && c.owns(j) {
				j = j.Clone()
				j.Hold = job.NotHeld
				d.put(j)
				resumed.Jobs += weight(j)
			}
		}
		return nil
	})
}
