package scontrol

import (
	"cmp"
	"errors"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

func stepKeys() []key[job.Patch] { return []key[job.Patch]{{timeLimitWord, setStepLimit}} }

func setStepLimit(p *job.Patch, v setting) error {
	minutes, ok := unit.ParseMinutes(v.value)
	switch {
	case v.sign != 0:
		return unknownKey{v}
	case !ok:
		return errors.New("Invalid TimeLimit value")
	}
	p.TimeLimit = new(cmp.Or(minutes, job.Unlimited))
	return nil
}

// updateStep changes the time limit of one step, or of all those of a job.
func (s *session) updateStep(id setting, settings []setting) error {
	var change wire.Change
	if err := apply(stepKeys(), settings, &change.Patch); err != nil {
		return aborted(err)
	}
	ref, err := job.ParseRef(id.value)
	switch {
	case err != nil:
		return complaint("Invalid StepID parameter: %s\nRequest aborted", id.text)
	case len(settings) == 0:
		return complaint("No changes specified")
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}, Steps: true})
	if err != nil {
		return err
	}
	for _, step := range liveSteps(jobs, ref.Step) {
		change.Targets = append(change.Targets, job.Ref{ID: step.Job.ID, Exact: true, Step: &step.ID})
	}
	if change.Targets == nil {
		return updateRefused(job.ErrInvalidJobID)
	}
	outcomes, err := wire.Update.Do(s.client, &change)
	if err == nil && len(outcomes.Failures) > 0 {
		return updateRefused(outcomes.Failures[0].Code)
	}
	return err
}
