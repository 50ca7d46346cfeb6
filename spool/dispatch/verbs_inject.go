package dispatch

import (
	"sloop/compat/job"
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
		d.preempt(j, sched.Preemption{Job: j.ID, Mode: d.finalPreemption(j)})
	case wire.FaultNodeFail:
		d.failNode(j, "a node failure was injected")
	default:
		return job.ErrNotSupported
	}
	return nil
}
