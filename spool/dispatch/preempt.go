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

// endInGrace counts a job that ends by itself in its grace time as preempted, as Slurm
// does, so that one which saves its work and exits is requeued. It reports whether it did.
func (d *Dispatcher) endInGrace(leader *job.Job) bool {
	if leader.Completing || leader.State != job.Running || leader.PreemptTime == 0 {
		return false
	}
	again := d.finalPreemption(leader) == cluster.PreemptRequeue && requeueable(leader)
	d.edit(leader, func(j *job.Job) {
		d.stopClock(j)
		if j.State, j.Completing = job.Preempted, true; again {
			j.State, j.AttemptEnd = job.Pending, job.Preempted
		}
	})
	return true
}

// finalPreemption is a requeue, unless the job's QOS or partition says to
// cancel. A suspension would have no other job's end to wait for.
func (d *Dispatcher) finalPreemption(j *job.Job) cluster.PreemptMode {
	qos, partition := d.cluster.FindQOS(j.QOS), d.cluster.Partition(j.Partitions[0])
	if qos != nil && qos.PreemptMode == cluster.PreemptCancel || partition != nil && partition.PreemptMode == cluster.PreemptCancel {
		return cluster.PreemptCancel
	}
	return cluster.PreemptRequeue
}
