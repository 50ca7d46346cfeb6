package supervise

import (
	"errors"
	"log"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/steplog"
	"sloop/spool/wire"
)

// onEnd ends the attempt for a reason that is not the job's own.
func (a *attempt) onEnd(order *wire.EndOrder) {
	if a.phase == cleaning {
		return
	}
	if a.phase != ending && !a.cutShort {
		a.cutShort, a.result.State = true, order.Why
		if a.holder.visitor != nil {
			tell(a.holder.visitor, &wire.HoldEvent{Revoked: order.Why})
		}
		a.terminate(order.Why)
	}
	if order.Kill && a.phase == ending {
		a.killAll()
	}
}

// fail ends the attempt on the supervisor's own word, and says why.
func (a *attempt) fail(state job.State, cause string) {
	if a.phase > running || a.cutShort {
		return
	}
	a.result.Cause = cause
	a.reportEnding(state)
	if cause != "" {
		a.say("sloop: the job is ended, as " + cause + ".\n")
	}
	a.onEnd(&wire.EndOrder{Why: state})
}

// reportEnding has the job shown as COMPLETING until its result comes.
func (a *attempt) reportEnding(state job.State) {
	a.status.Ending = state
	a.report(&wire.Report{Ending: state})
}

// failLaunch ends an attempt that could not be started.
func (a *attempt) failLaunch(err error) {
	log.Printf("cannot launch job %s: %q", a.job().ID, err)
	a.cutShort = true
	a.result.State, a.result.Exit, a.result.Cause = job.Failed, job.KilledBy(job.LaunchFailureSignal), err.Error()
	a.result.Reason = job.ReasonRaisedSignal
	a.result.NotLaunched = a.launch.Payload != nil && (errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT))
	a.clean()
}

// terminate asks all the job's processes to end, and kills them after KillWait.
func (a *attempt) terminate(why job.State) {
	a.deadline.stop()
	if a.phase == starting {
		a.abandonStart()
		return
	}
	a.dueIn(0)
	a.phase = ending
	a.closeEvents()
	a.after(&a.grace, a.setting.KillWait.Duration(), a.killAll)
	a.refuseWaitingSteps()
	if a.suspended {
		a.killAsleep(why)
		return
	}
	cause := steplog.CauseOf(why)
	if a.batch != nil {
		a.batch.logEnd(cause)
	}
	for _, step := range a.steps.running() {
		step.abort(why, cause)
	}
	if a.batch != nil {
		a.batch.terminate()
	}
	a.checkEnded()
}

// abandonStart lets a site's prolog finish, and kills an errand. The end of either leads on to the cleaning.
func (a *attempt) abandonStart() {
	if a.errand == nil {
		a.dueIn(siteTime)
		return
	}
	a.dueIn(0)
	logFailure("kill the job's preparation", a.errand.Signal(syscall.SIGKILL))
}

// killAsleep ends a suspended job. Slurm does not wake one to ask it to end, nor
// says in its log that it was cancelled.
func (a *attempt) killAsleep(why job.State) {
	if a.batch != nil && why != job.Cancelled {
		a.batch.logEnd(steplog.CauseOf(why))
	}
	for _, step := range a.steps.running() {
		step.tellAborted(why)
	}
	a.killAll()
	a.setSuspended(false)
}

func (a *attempt) killAll() {
	if a.phase != ending {
		return
	}
	for _, step := range a.steps.running() {
		step.signalToEnd(syscall.SIGKILL)
	}
	if a.batch != nil {
		a.batch.kill()
	}
	a.checkEnded()
}

// finish ends an attempt whose script has ended, or whose holder has let go.
func (a *attempt) finish(exit job.Exit) {
	a.result.Exit = exit
	if a.phase != running {
		a.checkEnded()
		return
	}
	if exit != 0 && a.steps.outOfMemory {
		a.result.Exit = job.KilledBy(job.OutOfMemorySignal)
	}
	a.result.State, a.result.Reason = verdict(a.result.Exit)
	a.result.EndTime = now()
	if !a.steps.idle() || a.setting.Site.Epilog != "" {
		a.reportEnding(a.result.State)
	}
	if a.steps.idle() {
		a.clean()
	} else {
		a.terminate(job.Cancelled)
	}
}

// verdict is what becomes of a job that ends so by itself.
func verdict(exit job.Exit) (job.State, job.Reason) {
	switch {
	case exit.Signal() == job.OutOfMemorySignal:
		return job.OutOfMemory, job.ReasonOutOfMemory
	case exit.Signal() != 0:
		return job.Failed, job.ReasonRaisedSignal
	case exit != 0:
		return job.Failed, job.ReasonNonZeroExitCode
	}
	return job.Completed, ""
}

// checkEnded moves on from ending once the script and the steps are over. An
// srun in the script gets a moment to write out what its step left.
func (a *attempt) checkEnded() {
	if a.phase != ending || len(a.steps.running()) > 0 || a.batch != nil && !a.batch.exited {
		return
	}
	if a.steps.parting > 0 && a.batch != nil {
		a.after(&a.grace, partingTime, a.clean)
		return
	}
	a.clean()
}
