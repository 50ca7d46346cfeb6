package dispatch

import (
	"errors"

	"sloop/compat/job"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// This file is what package supervisors asks of the dispatcher.

// Prepare adds to a launch what takes a read or a look-up, and waits for the disk.
// Any order but a launch or a retirement goes out even if that fails, as a kill must.
func (d *dispatcher) Prepare(order *wire.Order, position store.Position) error {
	if order.Launch != nil {
		if err := d.completeLaunch(order.Launch); err != nil {
			return err
		}
	}
	if err := d.sync(position); order.Launch != nil || order.Retire {
		return err
	}
	return nil
}

func (d *dispatcher) completeLaunch(launch *wire.Launch) error {
	j := launch.Components[0]
	owner := d.users.lookUp(j.UID, j.GID)
	launch.Groups, launch.Home = owner.gids, owner.home
	if j.Kind != job.Batch {
		return nil
	}
	if launch.Payload == nil {
		var err error
		d.inspect(func() { launch.Payload, err = d.store.Payload(j.PayloadID) })
		if err != nil {
			_ = d.stored(func() error { d.queue.ScriptUnreadable(j.ID, err); return nil }) // the next launch finds the same
			return err
		}
	}
	if lacking := d.powers.Lacking(launch.Payload); lacking != "" && !d.shared && !d.makeDo.Load() {
		_ = d.stored(func() error { d.queue.HoldForLimits(j.ID, lacking); return nil }) // as above
		return errors.New("the job needs " + lacking)
	}
	if launch.Payload.LoginEnvironment {
		launch.Shell = loginShell(j.UID)
	}
	return nil
}

// Hear fails only once the dispatcher has left. A failed write is tried again.
func (d *dispatcher) Hear(id job.SupervisorID, report *wire.Report) error {
	result, _ := d.enact(func() error { d.queue.Hear(id, report); return nil })
	if report.Step != nil {
		// The job's next step, or a command in this one, need not wait for the disk.
		go d.sync(result.Position) //nolint:errcheck // as above
	} else {
		_ = d.sync(result.Position) // as above
	}
	return result.Refusal
}

func (d *dispatcher) Adopt(id job.SupervisorID, status *wire.Status) (adopted bool) {
	_ = d.stored(func() error { adopted = d.queue.Adopt(id, status); return nil }) // it keeps its result until that is stored
	return adopted
}

func (d *dispatcher) Dismiss(id job.SupervisorID) (leader job.ID, err error) {
	err = d.locked(func() error { leader = d.queue.Dismiss(id); return nil })
	return leader, err
}

func (d *dispatcher) Exited(exit live.Exit) error {
	return d.stored(func() error { d.queue.SupervisorExited(exit); return nil })
}

// hearOwnJob keeps a command inside a job from overtaking its supervisor's reports:
// a task that asks about its own step must find it.
func (d *dispatcher) hearOwnJob(c *caller) {
	if c.Inside == 0 {
		return
	}
	var j *job.Job
	d.inspect(func() { j = d.queue.Job(c.Inside) })
	if j != nil && c.Owns(j) {
		d.supervisors.HearAll(j.Supervisor)
	}
}
