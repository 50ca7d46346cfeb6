package supervise

import "time"

// setSuspended stops or continues the job's processes, and its clock with them.
func (a *attempt) setSuspended(suspended bool) {
	if suspended == a.suspended || suspended && a.phase > running {
		return
	}
	a.suspended = suspended
	if suspended {
		a.clock.pause()
	} else {
		a.clock.start()
	}
	switch {
	case a.phase == starting: // run freezes what it has started
	case suspended:
		a.freeze()
	default:
		a.stopping.stop()
		logFailure("resume the job", a.confined.Thaw())
	}
	a.setDeadline()
	for _, step := range a.steps.running() {
		step.setDeadline()
	}
	postponed := a.postponed
	a.postponed = nil
	for _, do := range postponed {
		do()
	}
	a.grantWaitingSteps()
}

// freeze gives the programs that handle SIGTSTP as long as Slurm does to act on it.
func (a *attempt) freeze() {
	const stopTime = 2 * time.Second
	complete := func() { logFailure("suspend the job", a.confined.Freeze()) }
	if a.confined.Pause() {
		a.after(&a.stopping, stopTime, complete)
	} else {
		complete()
	}
}

// whenAwake does something that starts a process: now, or once the job is resumed.
func (a *attempt) whenAwake(do func()) {
	if a.suspended {
		a.postponed = append(a.postponed, do)
	} else {
		do()
	}
}
