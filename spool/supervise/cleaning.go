package supervise

import (
	"syscall"

	"sloop/compat/job"
)

// clean does what comes after the job's last process, and gives the result.
func (a *attempt) clean() {
	a.phase = cleaning
	a.deadline.stop()
	a.grace.stop()
	a.holder.patience.stop()
	a.admitParked()
	a.setSuspended(false)
	for _, group := range a.daemons {
		a.closeGroup(group)
	}
	a.settleResult()
	a.dueIn(wrapUpTime)
	a.wrapUp(func() {
		a.watchdog.guard(nil, 0)
		a.runSiteProgram(epilog, a.setting.Site.Epilog, a.release)
	})
}

// release is the last that an attempt does.
func (a *attempt) release(epilogErr error) {
	logFailure("clean up after job "+a.job().ID.String(), epilogErr)
	if a.confined != nil {
		logFailure("release job "+a.job().ID.String(), a.confined.Close())
	}
	a.conclude(&a.result)
	if a.holder.visitor != nil {
		a.holder.visitor.close()
	}
}

func (a *attempt) settleResult() {
	if a.result.EndTime == 0 {
		a.result.EndTime = now()
	}
	a.blameStall()
	if a.launch.Payload != nil {
		a.result.Batch = a.endedBatch()
	}
	if a.watching.guarded {
		a.result.Exit, a.result.Reason = job.ExitCode(1), job.ReasonNonZeroExitCode
	}
	switch a.result.State {
	case job.Timeout:
		a.result.Reason = job.ReasonTimeLimit
	case job.NodeFail:
		a.result.Reason, a.result.Exit = job.ReasonNodeDown, nodeFailureExit
	}
}

// nodeFailureExit is the status that Slurm gives a job whose node has failed.
const nodeFailureExit job.Exit = 1

// endedBatch returns the last record of the batch step, which exists even if the script never ran.
func (a *attempt) endedBatch() *job.Step {
	switch {
	case a.batch != nil:
		a.batch.close()
		a.warnOfLitter()
		return a.batch.record
	case a.result.Exit != 0: // it could not be launched
	case a.errand == nil: // it was ended in the prolog
		return lost(batchRecord(a.job()), job.Usage{})
	default:
		a.result.Exit = job.KilledBy(syscall.SIGTERM)
	}
	return a.ended(batchRecord(a.job()), a.result.Exit, job.Usage{})
}
