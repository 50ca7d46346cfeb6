package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
)

// accrual says which of the queued jobs gain priority by age, where limits let only some.
type accrual struct {
	// since has each job that is under such a limit: when it began to gain, or 0.
	since map[job.ID]job.Time
	at    job.Time
}

// accruingSince is when j began to gain priority by age, or 0.
func (s *site) accruingSince(v View, j *job.Job, now job.Time) job.Time {
	if !s.limited || v.Queue == nil || v.Queue.jobs[j.ID] == nil {
		return j.EligibleTime
	}
	if age := now.Sub(s.standing.accrual.at); age < 0 || age > standingLasts {
		s.standing.accrual = s.accrue(v, now)
	}
	if since, limited := s.standing.accrual.since[j.ID]; limited {
		return since
	}
	return j.EligibleTime
}

// accrue gives the places under each limit to the jobs that have waited longest. One
// that had to wait for its place begins to gain now.
func (s *site) accrue(v View, now job.Time) accrual {
	limitsOf := map[membership][]Limit{}
	var jobs []*job.Job
	for _, queued := range v.Queue.jobs {
		j, m := queued.first, membershipOf(queued.first)
		if _, known := limitsOf[m]; !known {
			limitsOf[m] = slices.DeleteFunc(slices.Clone(s.limitsOf(v, j, m.partition)), func(l Limit) bool { return l.Measure != AccruingJobs })
		}
		if len(limitsOf[m]) > 0 {
			jobs = append(jobs, j)
		}
	}
	slices.SortFunc(jobs, func(a, b *job.Job) int {
		return cmp.Or(cmp.Compare(a.EligibleTime, b.EligibleTime), cmp.Compare(a.ID, b.ID))
	})
	next, taken := accrual{map[job.ID]job.Time{}, now}, map[Limit]int64{}
	for _, j := range jobs {
		limits := limitsOf[membershipOf(j)]
		if slices.ContainsFunc(limits, func(l Limit) bool { return taken[l.place()] >= l.Bound }) {
			next.since[j.ID] = 0
			continue
		}
		for _, l := range limits {
			taken[l.place()]++
		}
		if since, known := s.standing.accrual.since[j.ID]; known {
			next.since[j.ID] = cmp.Or(since, now)
		} else {
			next.since[j.ID] = j.EligibleTime
		}
	}
	return next
}

// place is the same for a limit whichever job it is found for.
func (l Limit) place() Limit { return Limit{whose: l.whose, pool: l.pool} }
