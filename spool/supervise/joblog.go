package supervise

import (
	"fmt"
	"os"
	"time"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/steplog"
	"sloop/spool/wire"
)

// useLog takes the job's error log, and tells in it of the job's adaptations.
func (a *attempt) useLog(log *os.File, paths filename.Streams) {
	j := a.job()
	a.log, a.logPath, a.outputPath = log, paths.Stderr, paths.Stdout
	for _, c := range a.components {
		for _, adaptation := range c.job.Adaptations {
			if adaptation.ChangesResult && adaptation.Rule != job.RuleModule {
				a.announce(adaptation)
			}
		}
	}
	if !a.setting.Open {
		return
	}
	asked := filename.Paths(j)
	if paths.Stdout != asked.Stdout {
		moved := wire.Adapted{Stdout: filename.Literal(paths.Stdout)}
		if j.Stderr != "" && asked.Stderr == asked.Stdout {
			moved.Stderr = moved.Stdout
		}
		a.noteMoved(moved, asked.Stdout, paths.Stdout)
	}
	if paths.Stderr != asked.Stderr && asked.Stderr != asked.Stdout {
		a.noteMoved(wire.Adapted{Stderr: filename.Literal(paths.Stderr)}, asked.Stderr, paths.Stderr)
	}
}

func (a *attempt) noteMoved(moved wire.Adapted, from, to string) {
	moved.Adaptation = job.Adaptation{
		Rule:          job.RuleOutput,
		Text:          fmt.Sprintf("%s cannot be created, so that output goes to %s", from, to),
		ChangesResult: true,
	}
	a.adapt(moved)
	a.announce(moved.Adaptation)
}

func (a *attempt) noteNoModules() {
	for _, adapted := range a.status.Adapted {
		if adapted.Adaptation.Rule == job.RuleModule {
			return
		}
	}
	adaptation := job.Adaptation{
		Rule:          job.RuleModule,
		Text:          "this machine has no module system, so module commands load nothing",
		ChangesResult: true,
	}
	a.adapt(wire.Adapted{Adaptation: adaptation})
	a.announce(adaptation)
}

// adapt records an adaptation that was made here.
func (a *attempt) adapt(adapted wire.Adapted) {
	a.status.Adapted = append(a.status.Adapted, adapted)
	a.report(&wire.Report{Adapted: &adapted})
}

// announce says an adaptation in the job's error log.
func (a *attempt) announce(adaptation job.Adaptation) {
	a.say("sloop: " + adaptation.Text + ".\n")
}

// warnOfLitter is for a script that takes the directory of $0 for its own. Slurm's
// is read-only, but one like that would keep the spool from being deleted.
func (a *attempt) warnOfLitter() {
	if name := a.script.litter(a); name != "" {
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
func (a *attempt) logError(text string) { a.say(steplog.Line(time.Now(), text) + "\n") }

// say writes to the job's error log before anything else happens. A log that
// takes nothing, such as a full pipe, holds the job up only for a moment.
func (a *attempt) say(text string) {
	if a.log == nil || text == "" {
		return
	}
	e, log := &errand{Say: text}, a.log
	if a.setting.Shared {
		a.whenAwake(func() {
			if group, wait, err := a.delegate(e, sayTime); err == nil {
				closeAll(wait().files)
				a.closeGroup(group)
			}
		})
		return
	}
	said := make(chan outcome, 1)
	go func() { said <- e.do(log) }()
	select {
	case <-said:
	case <-time.After(sayTime):
	}
}
