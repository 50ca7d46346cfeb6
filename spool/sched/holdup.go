package sched

import (
	"slices"

	"sloop/compat/job"
)

// The refusals of a job that must start at once or not at all.
const (
	errNodeNotAvailable    job.Code = "Required node not available (down, drained or reserved)"
	errPartitionDown       job.Code = "Partition in DOWN state"
	errLicensesUnavailable job.Code = "Licenses currently unavailable"
)

// Holdup is what Slurm says to a salloc or an srun whose job does not start as it is submitted.
type Holdup struct {
	// Refusal is for one with --immediate.
	Refusal job.Code
	// Notice, unless it is empty, comes before any other waits.
	Notice string
}

func noticed(code job.Code) Holdup { return Holdup{code, string(code)} }

// HoldupOf explains a new job that a pass has left pending.
func HoldupOf(v View, j *job.Job, now job.Time) Holdup {
	switch {
	case j.Hold != job.NotHeld:
		return Holdup{job.ErrDependency, "Job is in held state, pending scheduler release"}
	case v.Queue.jobs[j.ID] == nil: // it waits for a time or for another job
		return Holdup{Refusal: job.ErrDependency}
	}
	switch j.Reason {
	case ReasonReservation:
		return Holdup{job.ErrDependency, "Requested reservation not usable now"}
	case ReasonLicenses:
		return noticed(errLicensesUnavailable)
	case ReasonPartitionDown:
		return noticed(errPartitionDown)
	case ReasonPartitionInactive:
		return noticed(ErrPartitionClosed)
	case ReasonPartitionTime, ReasonPartitionNodes, ReasonPartitionConfig:
		return noticed(ErrPartitionConfig)
	case job.ReasonResources, job.ReasonPriority, job.ReasonBadConstraints, ReasonNodeNotAvailable:
		return newPass(v, v.site(), now).holdupForNodes(j)
	}
	return Holdup{Refusal: ErrPolicy}
}

func (p *pass) holdupForNodes(j *job.Job) Holdup {
	requests := p.requests(j)
	r := requests[len(requests)-1]
	switch why := p.behind(r); {
	case why.detail == maintenance:
		return Holdup{Refusal: job.ErrReservationInUse}
	case why.reason == ReasonNodeNotAvailable:
		return noticed(errNodeNotAvailable)
	case j.Reason == job.ReasonPriority || p.isBehindOthers(r):
		return Holdup{Refusal: job.ErrNotTopPriority}
	}
	return Holdup{Refusal: job.ErrNodesBusy}
}

// isBehindOthers reports whether a job near the front of the queue, and ahead of r,
// waits for nodes in a partition that shares one with r's.
func (p *pass) isBehindOthers(r *request) bool {
	ahead := p.newPlanner(promiseDepth)
	for requests := ahead.next(p, r.job); requests != nil; requests = ahead.next(p, r.job) {
		if slices.ContainsFunc(requests[0].partition.nodes, func(position int) bool { return has(r.partition.nodes, position) }) {
			return true
		}
	}
	return false
}
