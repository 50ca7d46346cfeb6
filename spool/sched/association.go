package sched

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

// ErrPartitionAssociation refuses several partitions to an association that is confined to one.
const ErrPartitionAssociation job.Code = "Multiple partition job request not supported when a partition is set in the association"

// The reasons of a queued job whose terms have changed.
const (
	ReasonInvalidQOS     job.Reason = "InvalidQOS"
	ReasonUsageThreshold job.Reason = "QOSUsageThreshold"
)

// findAccountAndQOS gives the job its account and its QOS.
func (a *admission) findAccountAndQOS() error {
	j := a.job
	typed := j.Account
	j.Account = strings.ToLower(typed)
	association, ok := a.view.associationIn(j, j.Partitions[0])
	if !ok {
		return job.Refuse(ErrInvalidAccount)
	}
	j.Account = association.Account
	if len(j.Partitions) > 1 && slices.ContainsFunc(j.Partitions, func(name string) bool { return a.Confines(name, j.User, j.Account) }) {
		return job.Refuse(ErrPartitionAssociation)
	}
	if !a.HasAccount(j.Account) && !association.Default {
		j.Account = typed
		if err := a.acceptName(true, "account", typed, ErrInvalidAccount); err != nil {
			return err
		}
	}
	return a.findQOS(a.Inherit(association.Terms, association.Account))
}

// findQOS takes, of several that the job names, the one with the highest priority.
func (a *admission) findQOS(terms cluster.Terms) error {
	j := a.job
	j.QOSAsked = j.QOSAsked || j.QOS != "" && !a.how.Update
	if strings.Contains(j.QOS, ",") && !a.Slurm.Has(release.SeveralQOS) {
		return job.Refuse(ErrInvalidQOS)
	}
	var best *cluster.QOS
	earlier := make([]string, 0, 1)
	for name := range strings.SplitSeq(cmp.Or(j.QOS, terms.UsualQOS()), ",") {
		qos := a.FindQOS(strings.ToLower(name))
		if qos == nil || slices.Contains(earlier, name) || !a.AllowsQOS(terms, qos.Name) || qos.RequiresReservation && j.Reservation == "" {
			return job.Refuse(ErrInvalidQOS)
		}
		earlier = append(earlier, name)
		if best == nil || qos.Priority > best.Priority {
			best, j.QOS = qos, name
		}
	}
	if a.HasQOS(best.Name) {
		return nil
	}
	return a.acceptName(true, "QOS", j.QOS, ErrInvalidQOS)
}

// belowThreshold reports whether j's user has had too much for its QOS.
func (s *site) belowThreshold(v View, j *job.Job, now job.Time) bool {
	qos := s.qosOf(j)
	return qos != nil && qos.EnforceUsageThreshold && qos.UsageThreshold != nil && s.fairShareFactor(v, j, now) < *qos.UsageThreshold
}

// lapsedTerms returns why a queued job may no longer run under its QOS, if that is so.
func (p *pass) lapsedTerms(j *job.Job, partitionName string) obstacle {
	if p.belowThreshold(p.view, j, p.now) {
		p.recheckFor(j)
		return obstacle{reason: ReasonUsageThreshold, scope: ofGroup}
	}
	if p.AnyQOS {
		return obstacle{}
	}
	if a, ok := p.view.associationIn(j, partitionName); ok && !p.AllowsQOS(p.Inherit(a.Terms, a.Account), strings.ToLower(j.QOS)) {
		return obstacle{reason: ReasonInvalidQOS, scope: ofGroup}
	}
	return obstacle{}
}

// deservesPromise reports whether the jobs that overtake j must not delay it.
func (s *site) deservesPromise(v View, j *job.Job, partitionName string) bool {
	var threshold *int
	for _, qos := range s.governingQOS(j, partitionName) {
		if qos.NoReserve {
			return false
		}
		threshold = cmp.Or(threshold, qos.MinPriorityThreshold)
	}
	if a, ok := v.associationIn(j, partitionName); ok && threshold == nil {
		threshold = s.Inherit(a.Terms, a.Account).MinPriorityThreshold
	}
	return threshold == nil || int64(j.Priority) >= int64(*threshold)
}

// exemptUntil is when a running job can first be cancelled or requeued for another.
func (s *site) exemptUntil(j *job.Job, partitionName string) job.Time {
	for _, qos := range s.governingQOS(j, partitionName) {
		if qos.PreemptExemptTime != nil {
			return j.StartTime.Add(j.Real(*qos.PreemptExemptTime))
		}
	}
	return 0
}

func (v View) associationIn(j *job.Job, partitionName string) (cluster.Association, bool) {
	return v.Cluster.AssociationIn(partitionName, j.User, v.groups(j.UID), j.Account)
}

// governingQOS returns the QOS of the partition and then that of j, unless that one
// asks to go first.
func (s *site) governingQOS(j *job.Job, partitionName string) []*cluster.QOS {
	var all []*cluster.QOS
	if p := s.partition(partitionName); p != nil && p.QOS != "" {
		all = append(all, s.FindQOS(p.QOS))
	}
	own := s.qosOf(j)
	all = append(all, own)
	if own != nil && own.OverPartQOS {
		slices.Reverse(all)
	}
	return slices.DeleteFunc(all, func(q *cluster.QOS) bool { return q == nil })
}

// qosOf returns j's QOS, whose name the job keeps as it was typed.
func (s *site) qosOf(j *job.Job) *cluster.QOS { return s.FindQOS(strings.ToLower(j.QOS)) }
