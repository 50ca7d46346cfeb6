package supervise

import (
	"os"
	"time"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// claimTime is how long the job of a salloc or an srun waits for that command.
const claimTime = 10 * time.Second

// holder is the salloc or srun for whose sake a job with no script runs.
type holder struct {
	// visitor is nil before the claim, and after the job was left to itself.
	visitor  *visitor
	claimed  bool
	patience timer
}

func (a *attempt) awaitHolder() {
	a.after(&a.holder.patience, claimTime, func() {
		a.fail(job.Cancelled, "the command that asked for it never claimed it")
	})
}

func (a *attempt) onHold(v *visitor) {
	if a.launch.Payload != nil || a.holder.claimed {
		v.refuse(job.ErrAccessDenied)
		return
	}
	a.holder.patience.stop()
	a.holder.visitor, a.holder.claimed = v, true
	tell(v, a.describe())
	letGo := false
	listen(a.supervisor, v, func(end *wire.HoldEnd, _ []*os.File) {
		letGo = true
		if end.Detach {
			a.holder.visitor = nil
			v.close()
		} else if a.phase == running {
			a.finish(end.Exit)
		}
	}, func() {
		if !letGo {
			a.fail(job.Cancelled, "the command that held it went away")
		}
	})
}
