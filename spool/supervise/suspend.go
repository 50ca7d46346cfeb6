package supervise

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
		logFailure("suspend the job", a.confined.Freeze())
	default:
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

// whenAwake does something that starts a process: now, or once the job is resumed.
func (a *attempt) whenAwake(do func()) {
	if a.suspended {
		a.postponed = append(a.postponed, do)
	} else {
		do()
	}
}
