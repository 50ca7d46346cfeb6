package scontrol

import (
	"cmp"
	"errors"

	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/admin"
	"sloop/spool/wire"
)

func stepKeys() []setting.Key[job.Patch] {
	return []setting.Key[job.Patch]{{Keyword: timeLimitWord, Set: setStepLimit}}
}

func setStepLimit(p *job.Patch, v setting.Setting) error {
	minutes, ok := unit.ParseMinutes(v.Value)
	switch {
	case v.Sign != 0:
		return setting.UnknownKey{Setting: v}
	case !ok:
		return errors.New("Invalid TimeLimit value")
	}
	p.TimeLimit = new(cmp.Or(minutes, job.Unlimited))
	return nil
}

// updateStep changes the time limit of one step, or of all those of a job.
func (s *session) updateStep(id setting.Setting, settings []setting.Setting) error {
	var change wire.Change
	if err := setting.Apply(stepKeys(), settings, &change.Patch); err != nil {
		return setting.Aborted(err)
	}
	ref, err := job.ParseRef(id.Value)
	switch {
	case err != nil:
		return setting.Complainf("Invalid StepID parameter: %s\nRequest aborted", id.Text)
	case len(settings) == 0:
		return setting.Complainf("No changes specified")
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}, Steps: true})
	if err != nil {
		return err
	}
	for _, step := range liveSteps(jobs, ref.Step) {
		change.Targets = append(change.Targets, job.Ref{ID: step.Job.ID, Exact: true, Step: &step.ID})
	}
	if change.Targets == nil {
		return admin.UpdateRefused(job.ErrInvalidJobID)
	}
	outcomes, err := wire.Update.Do(s.client, &change)
	if err == nil && len(outcomes.Failures) > 0 {
		return admin.UpdateRefused(outcomes.Failures[0].Code)
	}
	return err
}
