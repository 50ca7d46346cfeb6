package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// inject makes a fault happen by the path that the real one takes.
func (d *Dispatcher) inject(j *job.Job, fault wire.Fault) error {
	if j.State != job.Running {
		return job.ErrNotRunning
	}
	switch fault {
	case wire.FaultTimeout, wire.FaultOOM:
		d.tell(j, wire.Order{Inject: fault})
	case wire.FaultPreempt:
		d.preempt(j, sched.Preemption{Job: j.ID, Mode: d.rehearsedPreemption(j)})
	case wire.FaultNodeFail:
		d.failNode(j, "a node failure was injected")
	default:
		return job.ErrNotSupported
	}
	return nil
}

// rehearsedPreemption is a requeue, unless the job's QOS or partition says to
// cancel. A suspension would have no other job's end to wait for.
func (d *Dispatcher) rehearsedPreemption(j *job.Job) cluster.PreemptMode {
	qos, partition := d.cluster.FindQOS(j.QOS), d.cluster.Partition(j.Partitions[0])
	if qos != nil && qos.PreemptMode == cluster.PreemptCancel || partition != nil && partition.PreemptMode == cluster.PreemptCancel {
		return cluster.PreemptCancel
	}
	return cluster.PreemptRequeue
}
