package supervise

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"sloop/compat/job"
	"sloop/runner/tidy"
	"sloop/spool/logtail"
	"sloop/spool/oldlog"
	"sloop/spool/watch"
)

// tailLines is how much of a log a failure's mail quotes.
const tailLines = 20

// wrapping is the errand that follows a job's last process.
type wrapping struct {
	TmpDir string
	// Case is what the job has left to be judged.
	Case *watch.Case
	// TailOf is the log whose end is wanted.
	TailOf    string
	StatsPath string
	Stats     string
	Umask     uint32
	OldLogs   oldlog.Ledger
}

// wrapping returns what is left to do, and closes the job's log.
func (a *attempt) wrapping() wrapping {
	plan := wrapping{TmpDir: a.tmpDir, Case: a.openCase()}
	if a.log.file == nil {
		return plan
	}
	a.log.file.Close()
	a.log.file = nil
	if a.job().MailType != 0 && a.result.State != job.Completed {
		plan.TailOf = a.log.paths.Stderr
	}
	if a.setting.Site.JobStats {
		plan.StatsPath, plan.Stats, plan.Umask = a.statsPath(), a.stats(), a.launch.Payload.Umask
		plan.OldLogs = a.oldLogs()
	}
	return plan
}

func (a *attempt) wrapUp(then func()) {
	plan := a.wrapping()
	onDone := func(done outcome) {
		closeAll(done.files)
		if done.Error != "" {
			logFailure("tidy up after job "+a.job().ID.String(), fmt.Errorf("%q", clip(done.Error)))
		}
		a.settleFindings(plan.Case, done.Findings)
		a.result.StderrTail = done.Tail[max(0, len(done.Tail)-maxText):]
		then()
	}
	switch e := (&errand{WrapUp: &plan}); {
	case plan == wrapping{}:
		onDone(outcome{})
	case a.setting.Shared:
		a.inChild(e, wrapUpTime, onDone)
	default:
		onDone(e.do(nil))
	}
}

func (w *wrapping) do() (tail string, err error) {
	if w.TailOf != "" {
		if lines := logtail.Lines(w.TailOf, tailLines); len(lines) > 0 {
			tail = strings.Join(lines, "\n") + "\n"
		}
	}
	if w.StatsPath != "" && w.OldLogs.Spare(w.StatsPath) {
		restore := setUmask(w.Umask)
		err = os.WriteFile(w.StatsPath, []byte(w.Stats), 0o666)
		restore()
	}
	if w.TmpDir != "" {
		err = errors.Join(err, tidy.RemoveAll(w.TmpDir))
	}
	return tail, err
}
