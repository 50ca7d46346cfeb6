package sched

import (
	"cmp"
	"errors"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/sched/place"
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
		{(*admission).checkTimes, how.Update},
		{check: (*admission).checkLicenses},
		{check: (*admission).checkReservation},
		{check: (*admission).checkExcluded},
		{(*admission).checkLimits, how.Update},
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
			end = end.Add(a.length(least))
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

// checkFit refuses a job that breaks a limit of a partition by what it implies, or that
// the idle cluster could not hold.
func (a *admission) checkFit() error {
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
		if r.early(a.now) || r.partition.State == cluster.PartitionDown {
			return nil
		}
		if shares := a.placeIdle(r, everyNode); shares != nil && r.admitted() && !r.demand.Unacceptable() {
			j.Asked.LeastNodes, j.Asked.MostNodes = len(shares), a.mostNodes(&r.demand)
			return nil
		} else if shares == nil && a.lacksOnlyNodes(r) {
			return nil
		}
		if slices.ContainsFunc(r.partition.nodes, func(position int) bool { return r.constraint.Every.Matches(a.nodes[position].Features) }) {
			telling = r
		}
	}
	return job.Refuse(job.ErrNodeConfiguration, a.misfit(telling)...)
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
	lack := place.LacksNothing
	for _, position := range r.partition.nodes {
		if !r.mayUse(a.nodes[position]) {
			continue
		}
		if lack = r.demand.Lacks(a.nodes[position]); lack == place.LacksNothing {
			break
		}
	}
	if lack == place.LacksNothing {
		return nil
	}
	return []string{string(lack) + " can not be satisfied"}
}
