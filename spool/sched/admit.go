package sched

import (
	"cmp"
	"slices"
	"strings"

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

func (a *admission) findPartitions() error {
	j := a.job
	names := slices.DeleteFunc(slices.Clone(j.Partitions), func(name string) bool { return name == "" })
	if len(names) == 0 {
		usual := a.DefaultPartition()
		if reservation := a.Reservation(j.Reservation); reservation != nil && a.HasPartition(reservation.Partition) {
			usual = a.Partition(reservation.Partition)
		}
		if usual == nil {
			return job.Refuse(ErrNoPartition)
		}
		names = []string{usual.Name}
	}
	j.Partitions = names
	unknown := slices.DeleteFunc(slices.Clone(names), a.HasPartition)
	if len(unknown) == 0 {
		return nil
	}
	list := strings.Join(unknown, ",")
	return a.acceptName(a.partition(unknown[0]) != nil, "partition", list, ErrInvalidPartition, "invalid partition specified: "+list)
}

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

// checkPartitions holds the job to the rules of every partition that it names.
func (a *admission) checkPartitions() error {
	open := false
	for _, r := range a.requests {
		if _, code := a.partitionRule(r); code != "" {
			return job.Refuse(code)
		}
		open = open || r.partition.State != cluster.PartitionDrain && r.partition.State != cluster.PartitionInactive
	}
	if !open && !a.how.Update {
		return job.Refuse(ErrPartitionClosed)
	}
	return nil
}

// partitionRule returns the first rule of its partition that r breaks: as the reason
// of a job that is queued, and as the refusal of one that is not.
func (s *site) partitionRule(r *request) (job.Reason, job.Code) {
	j, p, d := r.job, r.partition, &r.demand
	tooFew := d.MinNodes < p.MinNodes && !r.flags.PartitionMinNodes
	capped := p.MaxNodes > 0 && !r.flags.PartitionMaxNodes
	switch {
	case !permits(p.AllowAccounts, p.DenyAccounts, j.Account):
		return ReasonAccountNotAllowed, ErrInvalidAccount
	case !permits(p.AllowQOS, p.DenyQOS, j.QOS):
		return ReasonQOSNotAllowed, ErrInvalidQOS
	case !s.Open && d.CPUs > p.cpus:
		return ReasonPartitionConfig, ErrTooManyCPUs
	case !s.Open && d.MinNodes > len(p.nodes), tooFew, capped && max(j.MinNodes, j.MaxNodes) > p.MaxNodes:
		return ReasonPartitionNodes, ErrNodeCount
	case slices.ContainsFunc(r.required, func(position int) bool { return !has(p.nodes, position) }):
		return ReasonPartitionConfig, ErrNotInPartition
	case p.MaxTime.Finite() && r.timeLimit > p.MaxTime && !r.flags.PartitionTimeLimit:
		return ReasonPartitionTime, job.ErrInvalidTimeLimit
	case capped && j.MinNodes == 0 && len(j.Partitions) == 1 && j.TasksPerNode > 0 && j.Tasks > p.MaxNodes*j.TasksPerNode:
		return ReasonPartitionNodes, ErrNodeCount
	case capped && d.MinNodes > p.MaxNodes:
		return ReasonPartitionNodes, ErrPartitionConfig
	case p.MaxMemPerNode > 0 && d.MemoryFor(d.NodeCPUs, 0, p.largestMemory) > p.MaxMemPerNode:
		if j.MemoryPer == job.PerCPU && j.Memory <= p.MaxMemPerNode {
			return ReasonPartitionMemory, ErrPartitionConfig
		}
		return ReasonPartitionMemory, ErrTaskMemory
	}
	return "", ""
}

// permits applies a list of those allowed or, if there is none, one of those denied.
func permits(allowed, denied []string, name string) bool {
	is := func(other string) bool { return strings.EqualFold(other, name) }
	if len(allowed) > 0 {
		return slices.ContainsFunc(allowed, is)
	}
	return !slices.ContainsFunc(denied, is)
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

// checkUsualTime holds the first partition's default time limit against the others.
func (a *admission) checkUsualTime() error {
	usual := a.partition(a.job.Partitions[0]).DefaultTime
	for _, r := range a.requests {
		if limit := r.partition.MaxTime; a.job.PartitionLimit && !a.how.Trial && limit.Finite() && usual > limit {
			return job.Refuse(ErrPartitionConfig)
		}
	}
	return nil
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
