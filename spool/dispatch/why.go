package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/sched"
)

func (d *Dispatcher) why(_ *caller, id *job.ID) (*sched.Explanation, error) {
	var explanation sched.Explanation
	err := d.locked(func() error {
		if j := d.jobs[*id]; j != nil {
			explanation = sched.Explain(d.view(), d.components(j)[0], d.now)
		}
		return nil
	})
	return &explanation, err
}
