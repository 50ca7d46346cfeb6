package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// longestTime is the time limit of a job that gives none and gets none from its
// partition, as far as the limits on time alone bound it.
func (a *admission) longestTime(partitionName string) job.Minutes {
	longest := job.Unlimited
	for _, limit := range a.limitsOf(a.view, a.job, partitionName) {
		if limit.Resource == "" && (limit.Measure == WallTime || limit.Measure == SpentMinutes) && limit.Bound > 0 {
			longest = min(longest, job.Minutes(limit.Bound))
		}
	}
	return longest
}

// checkLimits refuses a job that is one too many or, where a QOS denies, that breaks
// a limit all by itself. A job that is updated is only counted.
func (a *admission) checkLimits() error {
	for _, r := range a.requests {
		limits := slices.Clone(a.limitsOf(a.view, a.job, r.partitionName))
		slices.SortStableFunc(limits, func(x, y Limit) int {
			return cmp.Or(cmp.Compare(x.level, y.level), cmp.Compare(x.submissionRank(), y.submissionRank()))
		})
		for _, limit := range limits {
			a.shortenFor(limit)
			if a.refusedBy(limit) {
				return job.Refuse(ErrPolicy, string(limit.Reason))
			}
		}
	}
	if !a.how.Update && a.belowThreshold(a.view, a.job, a.now) {
		return job.Refuse(ErrPartitionConfig)
	}
	return nil
}

// submissionRank is the order in which Slurm tries one source's limits on a new job.
func (l Limit) submissionRank() int {
	order := []limitKind{
		{wholeGroup, InUse}, {wholeGroup, SubmittedJobs}, {wholeGroup, SpentMinutes}, {wholeGroup, RunMinutes},
		{eachJob, PerJob}, {eachJob, PerNode}, {eachJob, JobMinutes}, {eachUser, SubmittedJobs}, {eachJob, WallTime},
	}
	if l.ofQOS {
		order = []limitKind{
			{eachAccount, InUse}, {eachUser, InUse}, {wholeGroup, InUse}, {wholeGroup, SubmittedJobs},
			{eachJob, JobMinutes}, {wholeGroup, SpentMinutes}, {wholeGroup, RunMinutes}, {eachAccount, RunMinutes}, {eachUser, RunMinutes},
			{eachJob, WallTime}, {wholeGroup, WallTime}, {eachJob, PerJob}, {eachJob, PerNode},
			{eachAccount, SubmittedJobs}, {eachUser, SubmittedJobs}, {eachJob, LeastPerJob},
		}
		if l.Measure == SpentMinutes && l.Resource == "" {
			l.Measure = WallTime
		}
	}
	return slices.Index(order, l.kind())
}

// shortenFor gives a job that has no time limit of its own the longest that a limit
// in minutes allows, where that limit would refuse it.
func (a *admission) shortenFor(l Limit) {
	j := a.job
	if a.how.Update || !l.denies || !j.PartitionLimit || !l.Measure.inMinutes() && l.Measure != SpentMinutes {
		return
	}
	if each := l.minutesOf(j, nil, 1); each > 0 && l.Bound >= each && l.Bound/each < int64(j.TimeLimit) {
		j.TimeLimit = job.Minutes(l.Bound / each)
		j.PartitionLimit = false
	}
}

func (a *admission) refusedBy(l Limit) bool {
	j := a.job
	switch {
	case l.Measure == SubmittedJobs:
		added := a.newcomers(l.pool)
		return added > 0 && int64(a.view.Tally.submitted(a.site, l.pool)+added) > l.Bound
	case a.how.Update || !l.denies || l.Measure == RunningJobs:
		return false
	case l.Measure.inMinutes() || l.Measure == SpentMinutes:
		return l.minutesOf(j, nil, j.TimeLimit) > l.Bound
	}
	return l.brokenBy(j, nil)
}

// newcomers is how many jobs the admission adds to those that share a limit. An
// update adds some only where it moves a job there.
func (a *admission) newcomers(pool audience) int {
	j := a.job
	switch {
	case !a.how.Update && j.Array != nil:
		return j.Array.Tasks.Len()
	case !a.how.Update:
		return 1
	case a.view.Job == nil || a.view.Job(j.ID) == nil || a.includes(pool, membershipOf(a.view.Job(j.ID))):
		return 0
	}
	return max(1, j.ArrayTasks.Len())
}

// AdmitTogether refuses the admitted components of a heterogeneous job if, added up,
// they break a limit that they share.
func AdmitTogether(v View, components []*job.Job) error {
	if len(components) < 2 {
		return nil
	}
	s := v.site()
	for _, j := range components {
		for _, limit := range s.limitsOf(v, j, j.Partitions[0]) {
			if s.claimTogether(v, limit, components) > limit.Bound {
				return job.Refuse(ErrPolicy)
			}
		}
	}
	return nil
}

func (s *site) claimTogether(v View, limit Limit, components []*job.Job) (sum int64) {
	sharers := slices.DeleteFunc(slices.Clone(components), func(j *job.Job) bool { return !s.includes(limit.pool, membershipOf(j)) })
	switch limit.Measure {
	case SubmittedJobs:
		return int64(v.Tally.submitted(s, limit.pool) + len(sharers))
	case InUse, RunningJobs, RunMinutes:
		for _, j := range sharers {
			sum += limit.claim(j, nil)
		}
	}
	if len(sharers) < 2 { // one alone waits, as any other job would
		return 0
	}
	return sum
}
