package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// update changes jobs as `scontrol update` asks.
func (d *Dispatcher) update(*caller, *wire.Change) (*wire.Outcomes, error) {
	return nil, job.ErrNotSupported
}
