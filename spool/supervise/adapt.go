package supervise

import (
	"slices"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/spool/steps"
	"sloop/spool/stub"
	"sloop/spool/wire"
)

// announceAdaptations tells in the job's log of those that can change its result.
func (a *attempt) announceAdaptations() {
	for _, j := range a.jobs() {
		for _, adaptation := range j.Adaptations {
			// That of modules is told again when this attempt first loads one.
			if adaptation.ChangesResult && adaptation.Rule != job.RuleModule {
				a.announce(adaptation)
			}
		}
	}
}

// noteMovedOutput adapts the job's record to the files that its output has fallen back on.
func (a *attempt) noteMovedOutput() {
	asked, used := resolveStreams(a.places.Maps, filename.Paths(a.job())), a.log.paths
	if used.Stdout != asked.Stdout {
		moved := wire.Adapted{Adaptation: movedOutput(asked.Stdout, used.Stdout), Stdout: filename.Literal(used.Stdout)}
		if a.job().Stderr != "" && asked.Stderr == asked.Stdout {
			moved.Stderr = moved.Stdout
		}
		a.adapt(moved)
	}
	if used.Stderr != asked.Stderr && asked.Stderr != asked.Stdout {
		a.adapt(wire.Adapted{Adaptation: movedOutput(asked.Stderr, used.Stderr), Stderr: filename.Literal(used.Stderr)})
	}
}

func movedOutput(from, to string) job.Adaptation {
	return job.Adaptation{Rule: job.RuleOutput, Text: from + " cannot be created, so that output goes to " + to, ChangesResult: true}
}

func (a *attempt) noteNoModules() {
	a.adaptOnce(job.RuleModule, "this machine has no module system, so module commands load nothing")
}

// hasWholeNodes reports whether a job's nodes may be as large as its steps need. Only some sites
// give whole nodes unasked, which a dry run stands in for like the rest of the site.
func (a *attempt) hasWholeNodes(j *job.Job) bool {
	return a.setting.Open && !wire.IsStrict(lookUp(a.launch.Payload.Environment, wire.StrictVariable)) &&
		(j.Sharing == job.Exclusive || a.rehearsal.Stub == stub.All && steps.MayHaveWholeNodes(&j.Resources))
}

func (a *attempt) noteWholeNodes() {
	a.adaptOnce(job.RuleWholeNodes, "a step is larger than its job asked for, and runs as it would on whole nodes that are large enough")
}

func (a *attempt) adaptOnce(rule job.Rule, text string) {
	if !slices.ContainsFunc(a.status.Adapted, func(made wire.Adapted) bool { return made.Adaptation.Rule == rule }) {
		a.adapt(wire.Adapted{Adaptation: job.Adaptation{Rule: rule, Text: text, ChangesResult: true}})
	}
}

// adapt records an adaptation that was made here, and announces one that can change the result.
func (a *attempt) adapt(adapted wire.Adapted) {
	a.status.Adapted = append(a.status.Adapted, adapted)
	a.report(&wire.Report{Adapted: &adapted})
	if adapted.Adaptation.ChangesResult {
		a.announce(adapted.Adaptation)
	}
}

func (a *attempt) announce(adaptation job.Adaptation) { a.say("sloop: " + adaptation.Text + ".\n") }
