package supervise

import (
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
	a.result.Cause, a.status.Ending = cause, state
	a.report(&wire.Report{Ending: state})
	if cause != "" {
		a.say("sloop: the job is ended, as " + cause + ".\n")
	}
	a.onEnd(&wire.EndOrder{Why: state})
}

// failLaunch ends an attempt that could not be started.
func (a *attempt) failLaunch(err error) {
	log.Printf("cannot launch job %s: %q", a.job().ID, err)
	a.cutShort = true
	a.result.State, a.result.Exit, a.result.Cause = job.Failed, job.KilledBy(job.LaunchFailureSignal), err.Error()
	a.result.Reason = job.ReasonRaisedSignal
	a.clean()
}

// terminate asks all the job's processes to end, and kills them after KillWait.
func (a *attempt) terminate(why job.State) {
	a.deadline.stop()
	a.dueIn(0)
	if a.phase == starting {
		// The chore's end leads on to the cleaning.
		logFailure("kill the job's preparation", a.chore.Signal(syscall.SIGKILL))
		return
	}
	a.phase = ending
	a.after(&a.grace, a.setting.KillWait.Duration(), a.killAll)
	a.refuseWaitingSteps()
	if a.suspended {
		// Slurm does not wake a job to ask it to end.
		for _, step := range a.steps.running() {
			step.tellAborted(why)
		}
		a.killAll()
		a.setSuspended(false)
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

func (a *attempt) killAll() {
	if a.phase != ending {
		return
	}
	for _, step := range a.steps.running() {
		step.doom(syscall.SIGKILL)
	}
	if a.batch != nil {
		a.batch.kill()
	}
	a.checkEnded()
}

// finish ends an attempt whose script has ended, or whose holder has let go.
func (a *attempt) finish(exit job.Exit) {
	a.result.Exit = exit
	switch {
	case a.phase != running:
		a.checkEnded()
		return
	case exit.Signal() == job.OutOfMemorySignal || exit != 0 && a.steps.outOfMemory:
		a.result.State, a.result.Reason, a.result.Exit = job.OutOfMemory, job.ReasonOutOfMemory, job.KilledBy(job.OutOfMemorySignal)
	case exit.Signal() != 0:
		a.result.State, a.result.Reason = job.Failed, job.ReasonRaisedSignal
	case exit != 0:
		a.result.State, a.result.Reason = job.Failed, job.ReasonNonZeroExitCode
	default:
		a.result.State = job.Completed
	}
	a.result.EndTime = now()
	if a.steps.idle() {
		a.clean()
	} else {
		a.terminate(job.Cancelled)
	}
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
