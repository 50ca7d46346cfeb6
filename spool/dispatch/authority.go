package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// introduce finds the caller's name, by which the cluster may grant more than the
// right to one's own jobs. It must be called before the lock is taken.
func (d *Dispatcher) introduce(c *caller) {
	if !c.admin {
		c.name = d.users.lookUp(c.uid, c.gid).User
	}
}

// empower returns the caller as an administrator, where it governs j's account. That
// is only for verbs, which cannot change what a job runs, and never over root's jobs.
func (d *Dispatcher) empower(c *caller, verb wire.Verb, j *job.Job) *caller {
	if c.admin || j.UID == 0 || verb == wire.Inject || !d.cluster.Governs(c.name, j.Account) {
		return c
	}
	deputy := *c
	deputy.admin = true
	return &deputy
}
