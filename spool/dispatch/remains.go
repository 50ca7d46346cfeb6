package dispatch

import (
	"os"

	"sloop/compat/job"
	"sloop/spool/codec"
	"sloop/spool/supervise"
	"sloop/spool/wire"
)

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
	switch _, err := os.Stat(home.Launched()); {
	case rebooted:
		found.cause = "the host was restarted while the job ran"
	case found.farewell == nil && err == nil && leader != 0:
		found.cause = "its supervisor was killed"
		supervise.Sweep(d.spool, id, leader)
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
	changeErr, diskErr := d.transact(func() error { d.windUp(s, found); return nil })
	for _, l := range s.collect() {
		if l.sent != nil {
			close(l.sent)
		}
	}
	if changeErr == nil && diskErr == nil {
		os.RemoveAll(string(d.spool.Supervisor(s.id)))
	}
}

// windUp gives the attempt of a supervisor that is gone its true end.
func (d *Dispatcher) windUp(s *supervisor, found remains) {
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
