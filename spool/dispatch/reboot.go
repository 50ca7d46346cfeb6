package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// reasonReboot is sloop's own. It has no blanks, which would break tools.
const reasonReboot job.Reason = "HeldAfterReboot"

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
