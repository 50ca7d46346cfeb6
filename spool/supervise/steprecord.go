package supervise

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// maxText bounds each text that a job's own processes can put in the spool.
const maxText = wire.MaxStepText

func clip(text string) string { return text[:min(len(text), maxText)] }

// clipStepText is harsher once a job has had many steps, so that no job fills the spool.
func (a *attempt) clipStepText(text string) string {
	const manySteps, shortText = 1000, 256
	if len(a.status.Steps) >= manySteps {
		return text[:min(len(text), shortText)]
	}
	return clip(text)
}

func (a *attempt) clipNotes(n job.StepNotes) job.StepNotes {
	for _, text := range []*string{
		&n.Stdin, &n.Stdout, &n.Stderr, &n.WorkDir, &n.Network, &n.CPUFrequency, &n.CPUsPerTRES, &n.MemoryPerTRES,
		&n.TRESBind, &n.TRESFrequency, &n.TRESPerStep, &n.TRESPerNode, &n.TRESPerTask,
	} {
		*text = a.clipStepText(*text)
	}
	return n
}

func (s *step) publish() {
	report := wire.StepReport{Job: s.component.job.ID, Step: s.record}
	s.attempt.status.Steps[s.reportAt] = report
	s.attempt.report(&wire.Report{Step: &report})
}
