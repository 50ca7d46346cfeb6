package sched

import (
	"cmp"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched/place"
)

// Admission says how to admit a job.
type Admission struct {
	// Strict refuses a job that would otherwise be adapted.
	Strict bool
	// Update is for a job that is queued already and has been changed, so that it
	// does not count against the limits on submission once more.
	Update bool
	// Trial is for --test-only, which leaves out a check of a real submission.
	Trial bool
}

// Admit fills the cluster's defaults into j, and sets its Asked and Adaptations. It
// returns the lines that Slurm warns with, or a *job.Refusal in Slurm's words.
func Admit(v View, j *job.Job, how Admission, now job.Time) (warnings []string, err error) {
	a := admission{site: v.site(), view: v, job: j, how: how, now: now}
	j.Adaptations = slices.DeleteFunc(slices.Clone(j.Adaptations), madeAtAdmission)
	// Of several mistakes Slurm names one. This is the order in which it finds them.
	for _, check := range [...]func(*admission) error{
		(*admission).checkGRES,
		(*admission).checkFeatures,
		(*admission).checkNodeList,
		(*admission).findPartitions,
		(*admission).findAccountAndQOS,
		(*admission).fillDefaults,
		(*admission).checkPartitions,
		(*admission).checkTimes,
		(*admission).checkLicenses,
		(*admission).checkReservation,
		(*admission).checkExcluded,
		(*admission).checkLimits,
		(*admission).checkFit,
		(*admission).checkUsualTime,
	} {
		if err := check(&a); err != nil {
			return nil, err
		}
	}
	return a.warnings, nil
}

// admission is one job on its way through Admit.
type admission struct {
	*site
	view View
	job  *job.Job
	how  Admission
	now  job.Time
	// requests is set once the defaults are filled in.
	requests []*request
	warnings []string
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

// checkFit refuses a job that the idle cluster could not hold, unless it is held.
func (a *admission) checkFit() error {
	if a.Open {
		return a.adaptSize()
	}
	if a.job.StartHeld || a.how.Update {
		return nil
	}
	for _, r := range a.requests {
		if shares := a.placeIdle(r, everyNode); shares != nil && !r.demand.StrandsGRES() {
			a.job.Asked.LeastNodes, a.job.Asked.MostNodes = len(shares), a.mostNodes(&r.demand)
			return nil
		}
	}
	last := a.requests[len(a.requests)-1]
	for _, r := range a.requests {
		if slices.ContainsFunc(r.partition.nodes, func(position int) bool { return r.constraint.Every.Matches(a.nodes[position].Features) }) {
			last = r
		}
	}
	return job.Refuse(job.ErrNodeConfiguration, a.misfit(last)...)
}

// misfit returns the line with which Slurm says what rules out every node, if one thing does.
func (a *admission) misfit(r *request) []string {
	if slices.ContainsFunc(r.required, func(position int) bool { return !r.mayUse(a.nodes[position]) }) {
		return []string{"Problem using reservation"}
	}
	lack := place.LacksNothing
	for _, position := range r.partition.nodes {
		if lack = r.demand.Lacks(a.nodes[position]); lack == place.LacksNothing {
			return nil
		}
	}
	return map[place.Lack][]string{
		place.LacksCPUs:     {"CPU count per node can not be satisfied"},
		place.LacksMemory:   {"Memory specification can not be satisfied"},
		place.LacksDisk:     {"Temporary disk specification can not be satisfied"},
		place.LacksTopology: {"Socket, core and/or thread specification can not be satisfied"},
	}[lack]
}
