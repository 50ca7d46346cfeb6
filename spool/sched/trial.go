package sched

import (
	"cmp"
	"errors"
	"slices"

	"sloop/compat/job"
	"sloop/compat/release"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
)

// checkFit refuses a job that breaks a limit of a partition by what it implies, or that
// the idle cluster could not hold.
func (a *admission) checkFit() error {
	if a.PartitionLimits == cluster.EnforceNone {
		// A job that is too large for a partition waits for that to grow.
		if a.outgrowsPartition(a.requests[len(a.requests)-1]) && !a.how.Trial && !a.Slurm.Has(release.RefusesOversizedJobs) {
			return nil
		}
		return a.place(a.requests)
	}
	if within := slices.DeleteFunc(slices.Clone(a.requests), a.breaksImpliedLimit); a.PartitionLimits == cluster.EnforceAny && len(within) > 0 {
		return a.place(within)
	}
	implied := slices.IndexFunc(a.requests, a.breaksImpliedLimit)
	if implied < 0 || a.overlooksImpliedLimit(implied) {
		return a.place(a.requests)
	}
	// Slurm has tried the partitions before that one, and keeps what it had to say of them.
	var misfit *job.Refusal
	if implied > 0 && errors.As(a.place(a.requests[:implied]), &misfit) {
		return job.Refuse(ErrPartitionConfig, misfit.Details...)
	}
	return job.Refuse(ErrPartitionConfig)
}

// overlooksImpliedLimit reports whether Slurm settles for another partition than the one
// of that index: for any in a trial, and for an earlier one in which a salloc or an srun starts at once.
func (a *admission) overlooksImpliedLimit(index int) bool {
	if a.how.Trial {
		return slices.ContainsFunc(a.requests, func(r *request) bool { return !a.breaksImpliedLimit(r) })
	}
	return a.job.Kind != job.Batch && slices.ContainsFunc(a.requests[:index], func(r *request) bool {
		return newPass(a.view, a.site, a.now).fitNow(r) != nil
	})
}

func (a *admission) breaksImpliedLimit(r *request) bool {
	_, code := a.partitionRule(a.view, r)
	return code != ""
}

func (a *admission) outgrowsPartition(r *request) bool {
	reason, code := a.partitionRule(a.view, r)
	return reason == ReasonPartitionNodes || code == job.ErrTooManyCPUs
}

// place tries the job on the idle cluster, and records on how many nodes it fits. Like
// Slurm it tries only what the job prefers, and nothing if the job could not start now anyway.
func (a *admission) place(requests []*request) error {
	j := a.job
	if a.Open || j.StartHeld || a.how.Update || a.heldByLimit() {
		return nil
	}
	if j.Prefer != "" {
		requests = withPreference(requests)
	}
	if j.Reservation != "" {
		requests = a.inEachSeat(a.view, requests)
	}
	telling := requests[len(requests)-1]
	for _, r := range requests {
		if r.early(a.now) {
			return nil
		}
		if shares := a.placeIdle(r, everyNode); shares != nil && r.admitted() && !r.demand.Unacceptable() {
			j.Asked.LeastNodes, j.Asked.MostNodes = a.nodesToShow(r, shares), a.mostNodes(&r.demand)
			return nil
		} else if r.partition.State == cluster.PartitionDown || shares == nil && a.lacksOnlyNodes(r) {
			if shares == nil && a.Selection.Unit == cluster.UnitNode {
				j.Asked.MostNodes = a.mostNodes(&r.demand)
			}
			return nil
		}
		if slices.ContainsFunc(r.partition.nodes, func(position int) bool { return r.constraint.Every.Matches(a.nodes[position].Features) }) {
			telling = r
		}
	}
	return job.Refuse(job.ErrNodeConfiguration, a.misfit(telling)...)
}

// nodesToShow is the number of r's shares or, if it can do without the nodes that are
// reserved for others, of those that it would then have.
func (a *admission) nodesToShow(r *request, shares []job.Share) int {
	if len(a.Reservations) == 0 || len(shares) == r.demand.MinNodes {
		return len(shares)
	}
	w := windowFrom(r.job, a.now, r.timeLimit)
	unreserved := a.placeIdle(r, func(position int) bool { return a.reservedFrom(r, a.nodes[position], w) == nil })
	return cmp.Or(len(unreserved), len(shares))
}

// heldByLimit reports whether the job is one too many for a limit on running jobs.
func (a *admission) heldByLimit() bool {
	name := a.requests[0].partitionName
	if !slices.ContainsFunc(a.limitsOf(a.view, a.job, name), func(l Limit) bool { return l.Measure == RunningJobs }) {
		return false
	}
	limit, _ := newPass(a.view, a.site, a.now).firstBroken(a.job, name, nil)
	return limit.Measure == RunningJobs
}

// misfit returns the line with which Slurm says what rules out every node, if one thing does.
func (a *admission) misfit(r *request) []string {
	if !r.admitted() || slices.ContainsFunc(r.required, func(position int) bool { return !r.mayUse(a.nodes[position]) }) {
		return []string{"Problem using reservation"}
	}
	lack, shown := place.LacksNothing, r.demand
	if r.imposed != nil {
		shown.NodeCPUs = cmp.Or(r.imposed.MinCPUsPerNode, a.job.Asked.NodeCPUs)
	}
	// Slurm speaks of the last kind of node that slurm.conf has, which is mostly the largest.
	bySize := slices.SortedStableFunc(slices.Values(r.partition.nodes), func(x, y int) int { return a.nodes[x].CPUs - a.nodes[y].CPUs })
	for _, position := range bySize {
		if !r.accepts(a.nodes[position], position) {
			continue
		}
		lack = shown.Lacks(a.nodes[position])
		if lack == place.LacksNothing {
			break
		}
	}
	if lack == place.LacksNothing {
		return nil
	}
	return []string{string(lack) + " can not be satisfied"}
}
