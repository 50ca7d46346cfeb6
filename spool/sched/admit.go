package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// Admission says how to admit a job.
type Admission struct {
	// Strict refuses a job that would otherwise be adapted.
	Strict bool
	// Update is for a job that is queued already and has been changed, so that it
	// does not count against the limits on submission once more.
	Update bool
	// NamesOnly, with Update, checks only that what the job names exists and is open to it.
	NamesOnly bool
	// Trial is for --test-only, which leaves out a check of a real submission.
	Trial bool
}

// Admit fills the cluster's defaults into j, and sets its Asked and Adaptations. Its
// error is a *job.Refusal in Slurm's words.
func Admit(v View, j *job.Job, how Admission, now job.Time) error {
	a := admission{site: v.site(), view: v, job: j, how: how, now: now}
	j.Adaptations = slices.DeleteFunc(slices.Clone(j.Adaptations), madeAtAdmission)
	// Of several mistakes Slurm names one. This is the order in which it finds them.
	for _, step := range [...]struct {
		check func(*admission) error
		skip  bool
	}{
		{check: (*admission).checkGRES},
		{check: (*admission).checkFeatures},
		{check: (*admission).checkNodeList},
		{check: (*admission).findPartitions},
		{check: (*admission).findAccountAndQOS},
		{check: (*admission).fillDefaults},
		{(*admission).checkPartitions, how.NamesOnly},
		{(*admission).checkLinearGRES, a.Selection.Unit != cluster.UnitNode},
		{(*admission).checkTimes, how.Update},
		{check: (*admission).checkLicenses},
		{check: (*admission).checkReservation},
		{check: (*admission).checkExcluded},
		{check: (*admission).checkLimits},
		{(*admission).checkFit, how.NamesOnly},
		{(*admission).adaptSize, !a.Open},
	} {
		if step.skip {
			continue
		}
		if err := step.check(&a); err != nil {
			return err
		}
	}
	return nil
}

// admission is one job on its way through Admit.
type admission struct {
	*site
	view View
	job  *job.Job
	how  Admission
	now  job.Time
	// requests holds the job in each of its partitions, once the defaults are filled in.
	requests []*request
	// defaultedTime is set where the time limit is the default of the first partition.
	defaultedTime bool
}

func (a *admission) checkTimes() error {
	j := a.job
	if j.TimeMin > j.TimeLimit {
		return job.Refuse(ErrTimeMin)
	}
	if least := cmp.Or(j.TimeMin, j.TimeLimit); j.Deadline != 0 {
		end := max(a.now, j.Begin)
		if least.Finite() {
			end = end.Add(length(j, least))
		}
		if end.Whole() > j.Deadline || !least.Finite() {
			return job.Refuse(job.ErrInvalidTimeLimit)
		}
	}
	if j.Warning != nil && j.Warning.Reservation && a.Preempt == "" && !a.Open {
		return job.Refuse(ErrNoPreemption)
	}
	return nil
}
