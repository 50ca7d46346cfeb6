package sched

import (
	"cmp"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

func (a *admission) findAccountAndQOS() error {
	j := a.job
	typed := j.Account
	j.Account = strings.ToLower(typed)
	association, ok := a.view.association(j)
	if !ok {
		return job.Refuse(ErrInvalidAccount)
	}
	if j.Account = association.Account; !a.HasAccount(j.Account) && !association.Default {
		j.Account = typed
		if err := a.acceptName(true, "account", typed, ErrInvalidAccount); err != nil {
			return err
		}
	}
	terms := a.Inherit(association.Terms, association.Account)
	j.QOSAsked = j.QOSAsked || j.QOS != "" && !a.how.Update
	j.QOS = cmp.Or(j.QOS, terms.UsualQOS())
	qos := a.qosOf(j)
	if qos == nil || !a.AllowsQOS(terms, qos.Name) {
		return job.Refuse(ErrInvalidQOS)
	}
	if a.HasQOS(qos.Name) {
		return nil
	}
	return a.acceptName(true, "QOS", j.QOS, ErrInvalidQOS)
}

func (a *admission) checkLimits() error {
	j := a.job
	for _, r := range a.requests {
		for _, limit := range a.limitsOf(a.view, j, r.partitionName) {
			broken := limit.denies && limit.Measure != RunningJobs && limit.brokenBy(j, nil)
			if limit.Measure == SubmittedJobs && !a.how.Update {
				broken = int64(a.view.Tally.submitted(a.site, limit.pool)+jobCount(j)) > limit.Bound
			}
			if broken {
				return job.Refuse(ErrPolicy, string(limit.Reason))
			}
		}
	}
	return nil
}

// jobCount is how many jobs a submission makes.
func jobCount(j *job.Job) int {
	if j.Array != nil {
		return j.Array.Tasks.Len()
	}
	return 1
}

// association returns j's association, if it has one.
func (v View) association(j *job.Job) (cluster.Association, bool) {
	return v.Cluster.Association(j.User, v.groups(j.UID), j.Account)
}
