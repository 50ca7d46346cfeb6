package dispatch

import (
	"syscall"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// preempt makes a job give way, at once or when its grace time is up.
func (d *Dispatcher) preempt(victim *job.Job, how sched.Preemption) {
	if victim.Completing {
		return
	}
	j := victim.Clone()
	j.PreemptedBy = how.By
	if how.Mode == cluster.PreemptSuspend {
		j.PreemptTime = d.now
		d.put(j)
		d.suspend(j)
		return
	}
	if j.PreemptTime == 0 {
		j.PreemptTime = d.now
		if how.Grace > 0 {
			d.tell(j, wire.Order{Signal: &wire.SignalOrder{Signal: syscall.SIGCONT}})
			d.tell(j, wire.Order{Signal: &wire.SignalOrder{Signal: syscall.SIGTERM}})
		}
	}
	if j.PreemptTime != victim.PreemptTime || j.PreemptedBy != victim.PreemptedBy {
		d.put(j)
	}
	if due := j.PreemptTime.Add(d.cluster.Real(how.Grace)); due > d.now {
		d.planWake = soonest(d.planWake, due)
		return
	}
	if how.Mode == cluster.PreemptRequeue && requeueable(j) {
		d.requeue(j, job.Preempted, nil)
		return
	}
	d.terminate(j, job.Preempted, nil)
}
