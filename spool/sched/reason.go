package sched

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// The reasons for waiting that only the scheduler gives, besides those of limits.
const (
	ReasonLicenses          job.Reason = "Licenses"
	ReasonHostMemory        job.Reason = "HostMemory"
	ReasonReservation       job.Reason = "Reservation"
	ReasonNodeNotAvailable  job.Reason = "ReqNodeNotAvail"
	ReasonPartitionDown     job.Reason = "PartitionDown"
	ReasonPartitionInactive job.Reason = "PartitionInactive"
	ReasonPartitionTime     job.Reason = "PartitionTimeLimit"
	ReasonPartitionNodes    job.Reason = "PartitionNodeLimit"
	ReasonPartitionConfig   job.Reason = "PartitionConfig"
	ReasonPartitionMemory   job.Reason = "MaxMemPerLimit"
	ReasonAccountNotAllowed job.Reason = "AccountNotAllowed"
	ReasonQOSNotAllowed     job.Reason = "QOSNotAllowed"
)

// The longer texts that Slurm shows for some reasons.
const (
	nodesTaken    = "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"
	nodesReserved = "ReqNodeNotAvail, May be reserved for other job"
	nodesDown     = "ReqNodeNotAvail, UnavailableNodes:"
	nodesOverlap  = "ReqNodeNotAvail, Reserved for other reservations"
	maintenance   = "ReqNodeNotAvail, Reserved for maintenance"
)

// obstacle is why a job cannot start. The zero one is none.
type obstacle struct {
	reason job.Reason
	detail string
	scope  scope
}

// scope tells which other jobs an obstacle says something about.
type scope uint8

const (
	ofClass scope = iota
	ofJob
	ofGroup
)

// noRoom stands for a lack of resources, until wait has found the precise reason.
var noRoom = obstacle{reason: job.ReasonResources}

// record notes a job's reason in the plan, and reports whether it is a new one.
func (p *pass) record(j *job.Job, why obstacle) bool {
	if why != behindOthers {
		p.view.Queue.watch(j.ID)
	}
	changed := j.Reason != why.reason || j.ReasonDetail != why.detail
	if changed {
		p.plan.Wait = append(p.plan.Wait, Wait{j.ID, why.reason, why.detail})
	}
	return changed
}

// barrier returns what keeps r from starting even if there is room.
func (p *pass) barrier(r *request) obstacle {
	j := r.job
	switch {
	case r.orphaned():
		return obstacle{reason: ReasonPartitionConfig, scope: ofGroup}
	case r.partition.State == cluster.PartitionDown:
		return obstacle{reason: ReasonPartitionDown, scope: ofGroup}
	case r.partition.State == cluster.PartitionInactive:
		return obstacle{reason: ReasonPartitionInactive, scope: ofGroup}
	case r.reservation == nil && j.Reservation != "" && !p.Open, r.confined() && occurrence(r.reservation, p.now).until <= p.now:
		return obstacle{reason: job.ReasonReservationDeleted, scope: ofGroup}
	}
	if reason, _ := p.partitionRule(p.view, r); reason != "" {
		return obstacle{reason: reason, scope: ofJob}
	}
	if why := p.brokenLimit(j, r.partitionName, nil); why.reason != "" {
		return why
	}
	if r.early(p.now) || !r.admitted() {
		return obstacle{reason: ReasonReservation, scope: ofGroup}
	}
	return p.lateBarrier(r)
}

// lateBarrier returns what Slurm finds out only about a job that is first in its line.
func (p *pass) lateBarrier(r *request) obstacle {
	var why obstacle
	if _, ok := p.pickLicenses(r, p.free, windowFrom(r.job, p.now, r.timeLimit)); !ok {
		why = obstacle{reason: ReasonLicenses}
	} else if !p.Open && r.demand.NeverStarts() {
		why = obstacle{reason: job.ReasonResources, scope: ofJob}
	} else if p.free[jobPool] <= 0 && !p.runsInPlaceOfAncestor(r.job) {
		return obstacle{reason: ReasonHostMemory}
	}
	if why.reason != "" && r.job.Reason != ReasonLicenses && slices.Contains(p.blocked, r.line()) {
		why.reason = job.ReasonPriority
	}
	return why
}

// explainUnseen gives a reason to those of the jobs that the walk did not reach.
func (p *pass) explainUnseen(ids []job.ID) {
	slices.Sort(p.seen)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		leaf := p.view.Queue.jobs[id]
		if _, seen := slices.BinarySearch(p.seen, id); seen || leaf == nil {
			continue
		}
		p.record(leaf.first, p.reasonAtTheBack(p.requests(leaf.first)))
	}
}

// reasonAtTheBack is the reason of a job that is not tried, as it has others ahead.
func (p *pass) reasonAtTheBack(requests []*request) obstacle {
	var why obstacle
	for _, r := range requests {
		why = p.barrier(r)
		if why.reason == "" && !r.optional() {
			return p.behind(r)
		}
	}
	return why
}
