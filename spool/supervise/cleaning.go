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
	switch a.result.State {
	case job.Timeout:
		a.result.Reason = job.ReasonTimeLimit
	case job.NodeFail:
		a.result.Reason = job.ReasonNodeDown
	}
	switch {
	case a.batch != nil:
		a.batch.close()
		a.result.Batch = a.batch.record
	case a.launch.Payload != nil:
		if a.result.Exit == 0 {
			a.result.Exit = job.KilledBy(syscall.SIGTERM)
		}
		a.result.Batch = ended(batchRecord(a.job()), a.result.Exit, job.Usage{})
	}
}
