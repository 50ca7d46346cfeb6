package supervise

import (
	"fmt"
	"os"
	"time"

	"sloop/compat/filename"
	"sloop/compat/steplog"
	"sloop/spool/oldlog"
	"sloop/spool/wire"
)

// jobLog is a batch job's error log.
type jobLog struct {
	// file is nil before the log is opened, and after it is closed.
	file *os.File
	// paths are those that the job's streams really have.
	paths filename.Streams
}

// warnOfLitter is for a script that takes the directory of $0 for its own. Slurm's
// is read-only, but one like that would keep the spool from being deleted.
func (a *attempt) warnOfLitter() {
	if name := a.script.strayFile(a); name != "" {
		a.say(fmt.Sprintf("sloop: %q, which the job wrote beside its script, is removed. "+
			"On a cluster that directory is read-only: use $SLURM_SUBMIT_DIR, not that of $0.\n", name))
	}
}

// notify shows a message of scontrol notify where the job's user will see it.
// Messages that cannot be shown yet do not pile up.
func (a *attempt) notify(text string) {
	const mostWaiting = 64
	text = clip(text)
	switch running := a.steps.running(); {
	case a.batch != nil:
		if len(a.postponed) < mostWaiting {
			a.logError(text)
		}
	case a.holder.visitor != nil:
		if a.holder.visitor.backlog() < mostWaiting {
			tell(a.holder.visitor, &wire.HoldEvent{Message: text})
		}
	case len(running) > 0 && running[0].client.backlog() < mostWaiting:
		tell(running[0].client, &wire.StepEvent{Message: text})
	}
}

// logError writes a line of Slurm's into the job's error log.
func (a *attempt) logError(text string) { a.say(steplog.Line(a.job().Slurm, time.Now(), text) + "\n") }

// say writes to the job's error log before anything else happens. A log that
// takes nothing, such as a full pipe, holds the job up only for a moment.
func (a *attempt) say(text string) {
	switch {
	case a.log.file == nil:
	case a.setting.Shared:
		a.whenAwake(func() { a.sayAsOwner(text) })
	default:
		said, file := make(chan struct{}), a.log.file
		go func() {
			defer close(said)
			_, _ = file.WriteString(text) // a log that cannot be written is the job's own affair
		}()
		select {
		case <-said:
		case <-time.After(sayTime):
		}
	}
}

// sayAsOwner keeps root's write from passing the owner's quota.
func (a *attempt) sayAsOwner(text string) {
	group, wait, err := a.delegate(&errand{Say: text}, sayTime)
	if err != nil {
		logFailure("write to the log of job "+a.job().ID.String(), err)
		return
	}
	closeAll(wait().files)
	a.closeGroup(group)
}

func (a *attempt) oldLogs() oldlog.Ledger {
	if a.rehearsal.Name == "" {
		return ""
	}
	return oldlog.Open(a.spool)
}
