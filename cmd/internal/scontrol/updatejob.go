package scontrol

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

// jobChange is what the settings of one command come to.
type jobChange struct {
	job.Patch
	// moreMinutes is added to the time limit that a job has.
	moreMinutes int64
	// owner narrows the jobs of a name to those of one user.
	owner []job.UID
	// refusal answers a key for a feature that the cluster lacks.
	refusal job.Code
	// idle is set by a key that is taken and changes nothing.
	idle bool
}

func (s *session) updateJobs(ids setting.Setting, settings []setting.Setting) error {
	if ids.Bare {
		return setting.Aborted(setting.UnknownKey{Setting: ids})
	}
	change, err := s.readJobChange(settings)
	if err != nil {
		return err
	}
	if change.moreMinutes != 0 {
		change.TimeLimit, err = s.extendedLimit(ids.Value, change.moreMinutes)
		if err != nil {
			return err
		}
	}
	return s.changeJobs(parseJobList(ids.Value), change)
}

func (s *session) updateNamedJobs(name setting.Setting, settings []setting.Setting) error {
	change, err := s.readJobChange(settings)
	if err != nil {
		return err
	}
	list, err := s.jobsNamed(name.Value, change.owner)
	switch {
	case err != nil:
		return err
	case change.moreMinutes != 0:
		return errors.New("JobId must precede TimeLimit increment or decrement")
	case len(list.refs) == 0:
		return fmt.Errorf("No jobs with name '%s'", name.Value)
	}
	return s.changeJobs(list, change)
}

func (s *session) readJobChange(settings []setting.Setting) (*jobChange, error) {
	var change jobChange
	for i := 0; i < len(settings); i++ {
		v := settings[i]
		if v.Bare && i+1 < len(settings) && !setting.Word("Nice", 2).Matches(v.Key) { // "TimeLimit 5" is "TimeLimit=5"
			v, i = setting.Parse([]string{v.Text + "=" + settings[i+1].Text})[0], i+1
		}
		if err := checkSign(v); err != nil {
			return nil, err
		}
		// Slurm passes over a date that it cannot read.
		err := setting.Apply(jobKeys(), []setting.Setting{v}, &change)
		if _, badDate := errors.AsType[*unit.DateError](err); badDate {
			s.call.Sayf("%v", err)
		} else if err != nil {
			return nil, setting.Aborted(err)
		}
	}
	if change.Patch == (job.Patch{}) && change.moreMinutes == 0 && change.refusal == "" && !change.idle {
		return nil, setting.Complainf("No changes specified")
	}
	return &change, nil
}

func checkSign(v setting.Setting) error {
	switch {
	case v.Sign == 0 || timeLimitWord.Matches(v.Key):
		return nil
	case adminCommentWord.Matches(v.Key):
		return errors.New("Invalid syntax, AdminComment can not be added/subtracted from.")
	}
	return fmt.Errorf("Option %s does not accept [+|-]= syntax", v.Text)
}

func (s *session) changeJobs(list jobList, change *jobChange) error {
	if change.refusal != "" {
		for _, ref := range list.refs {
			s.refuse(ref.String(), job.Refusal{Code: change.refusal})
		}
		return nil
	}
	outcomes, err := wire.Update.Do(s.client, &wire.Change{Targets: list.refs, Patch: change.Patch})
	if err != nil {
		return err
	}
	if change.Nodes != nil && len(list.refs) == 1 && len(outcomes.Failures) == 0 && os.Getenv("SLURM_JOBID") != "" {
		return s.writeResizeScripts(list.refs[0])
	}
	return s.reportLists(update, []jobList{list}, outcomes)
}

// extendedLimit adds to the time limit of a job, which must have one record.
func (s *session) extendedLimit(id string, more int64) (*job.Minutes, error) {
	ref, ok := parseJob(id)
	if !ok || strings.ContainsAny(id, "[,-+") {
		return nil, fmt.Errorf("Invalid job ID %s", id)
	}
	jobs, err := wire.Jobs.All(s.client, &wire.JobFilter{Refs: []job.Ref{ref}})
	switch {
	case err != nil:
		return nil, err
	case len(jobs) == 0:
		return nil, fmt.Errorf("Could not load state information for job %s: %w", ref.ID, job.ErrInvalidJobID)
	case len(jobs) > 1:
		return nil, errors.New("TimeLimit increment/decrement not supported for job arrays")
	}
	return extended(jobs[0].TimeLimit, more)
}

func extended(limit job.Minutes, more int64) (*job.Minutes, error) {
	switch {
	case !limit.Finite():
		return nil, errors.New("Cannot increment/decrement TimeLimit when set to UNLIMITED.")
	case -more > int64(limit):
		return nil, fmt.Errorf("TimeLimit decrement larger than current time limit (%d > %d)", -more, limit)
	}
	// A limit of 0 would be none at all.
	return new(job.Minutes(min(max(int64(limit)+more, 1), int64(job.Unlimited)))), nil
}
