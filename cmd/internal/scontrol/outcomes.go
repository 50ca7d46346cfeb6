package scontrol

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/spool/wire"
)

// errUnexpected is what Slurm makes of an unknown job that is to be suspended or resumed.
const errUnexpected job.Code = "Unexpected message received"

// reportLists tells of the failures of a call whose targets were the jobs of the lists.
func (s *session) reportLists(verb wire.Verb, lists []jobList, outcomes *wire.Outcomes) error {
	byTarget := map[int][]wire.Failure{}
	for _, failure := range outcomes.Failures {
		byTarget[failure.Target] = append(byTarget[failure.Target], failure)
	}
	first := 0
	for _, list := range lists {
		failures := make([][]wire.Failure, len(list.refs))
		for i := range failures {
			failures[i] = byTarget[first+i]
		}
		first += len(list.refs)
		if err := s.reportList(verb, list, failures); err != nil {
			return err
		}
	}
	return nil
}

// reportList has the failures of each job of the list.
func (s *session) reportList(verb wire.Verb, list jobList, failures [][]wire.Failure) error {
	// A hold that fails ends with one more line, which names the last job's error.
	failed, last := list.unreadable || list.started, ""
	if list.unreadable {
		s.refuse(list.text, job.Refusal{Code: job.ErrInvalidJobID})
		last = ":" + string(job.ErrInvalidJobID)
	}
	for i, ref := range list.refs {
		last = ""
		if len(failures[i]) == 0 {
			continue
		}
		first := failures[i][0]
		record, _ := job.ParseRef(first.Job)
		switch {
		case verb == wire.Top:
			s.refuse(list.text, first.Refusal)
			return nil
		case ref.Tasks != nil || record.Tasks != nil && record.ID == ref.ID:
			if err := s.reportTasks(verb, ref, failures[i]); err != nil {
				return err
			}
		case first.Job == "" && (verb == wire.Suspend || verb == wire.Resume):
			s.refuse(ref.String(), job.Refusal{Code: errUnexpected})
		default:
			s.refuse(ref.String(), first.Refusal)
			failed, last = true, ":"+string(first.Code)
		}
	}
	if failed && holdsOrReleases(verb) {
		s.fail(setting.Complainf("slurm_suspend error%s", last))
	}
	return nil
}

func (s *session) refuse(name string, refusal job.Refusal) {
	s.explain(&refusal)
	s.fail(setting.Complainf("%s for job %s", refusal.Code, name))
}

// noError is what Slurm lists an array's other tasks under when some fail.
const noError job.Code = "No error"

// reportTasks lists the tasks of an array by what became of them.
func (s *session) reportTasks(verb wire.Verb, target job.Ref, failures []wire.Failure) error {
	tasks := map[job.Code][]uint32{}
	var failed []uint32
	for _, failure := range failures {
		record, err := job.ParseRef(failure.Job)
		if err != nil {
			record = target
		}
		code := failure.Code
		for _, detail := range failure.Details {
			code += job.Code(" (" + detail + ")")
		}
		tasks[code] = slices.AppendSeq(tasks[code], record.Tasks.All())
		failed = slices.AppendSeq(failed, record.Tasks.All())
	}
	if verb != update && target.Tasks.Len() != 1 {
		refused := job.IndicesOf(failed)
		err := wire.Jobs.Each(s.client, &wire.JobFilter{Refs: []job.Ref{target}}, func(j *job.Job) error {
			for index := range j.ArrayTasks.All() {
				if !refused.Contains(index) && (target.Tasks == nil || target.Tasks.Contains(index)) {
					tasks[noError] = append(tasks[noError], index)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	type outcome struct {
		code  job.Code
		tasks job.Indices
	}
	var outcomes []outcome
	for code, indices := range tasks {
		if len(indices) > 0 {
			outcomes = append(outcomes, outcome{code, job.IndicesOf(indices)})
		}
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.tasks.First(), b.tasks.First()) })
	for _, o := range outcomes {
		s.fail(setting.Complainf("%s_[%s]: %s", target.ID, o.tasks, o.code))
	}
	return nil
}
