package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const errFleetingPriority job.Code = "Changes to job priority are not persistent, change nice instead"

const maxAdminComment = 1 << 20

// update changes jobs as `scontrol update` asks. Each record takes all of the patch or none of it.
func (d *Dispatcher) update(c *caller, change *wire.Change) (*wire.Outcomes, error) {
	var outcomes wire.Outcomes
	return &outcomes, d.durably(func() error {
		if !d.firstTime(c) {
			return nil
		}
		for i, ref := range change.Targets {
			jobs := d.singleOut(c, ref, d.find(ref))
			if change.Patch.TimeLimitChange != 0 && len(jobs) > 1 && jobs[0].ArrayID != 0 {
				refusal := job.Refusal{Details: []string{"TimeLimit increment/decrement not supported for job arrays"}}
				outcomes.Failures = append(outcomes.Failures, wire.Failure{Target: i, Refusal: refusal})
				continue
			}
			d.tryEach(&outcomes, i, jobs, func(j *job.Job) error { return d.patch(c, ref, j, &change.Patch) })
		}
		return nil
	})
}

func (d *Dispatcher) patch(c *caller, ref job.Ref, old *job.Job, p *job.Patch) error {
	if err := mayPatch(c, ref, old, p); err != nil {
		return err
	}
	j := old.Clone()
	if ref.Step != nil {
		return d.patchStep(j, *ref.Step, p)
	}
	if err := option.ApplyPatch(p, &j.Request); err != nil {
		return err
	}
	if j.MailType != 0 {
		j.MailUser = cmp.Or(j.MailUser, j.User)
	}
	if p.AdminComment != nil {
		j.AdminComment = *p.AdminComment
	}
	for _, step := range []func(*caller, *job.Job, *job.Patch) error{d.patchTimeLimit, d.patchSchedule, d.patchPriority, d.readmit} {
		if err := step(c, j, p); err != nil {
			return err
		}
	}
	d.put(j)
	if j.Occupies() {
		d.tell(j, wire.Order{Update: j})
	}
	if p.Dependency != nil {
		d.findPartners(j)
	}
	if p.Priority != nil && *p.Priority == 0 {
		return d.hold(c, j, false)
	}
	return nil
}

func mayPatch(c *caller, ref job.Ref, j *job.Job, p *job.Patch) error {
	switch {
	case !c.owns(j):
		return job.ErrInvalidUser
	case p.AdminComment != nil && len(*p.AdminComment) > maxAdminComment:
		return job.Code("Pathname of a file, directory or other parameter too long")
	case !c.admin && privileged(p):
		return job.ErrAccessDenied
	case p.Throttle != nil && (j.ArrayID != ref.ID || ref.Tasks != nil):
		return job.Refuse(job.ErrNotSupported, "Update of ArrayTaskThrottle is only allowed on ArrayJobId")
	case j.State.Ended() && *p != (job.Patch{Throttle: p.Throttle}):
		return job.ErrJobFinished
	case j.State != job.Pending && p.PendingPatch != (job.PendingPatch{}):
		return job.ErrNotPending
	}
	return nil
}

// privileged reports whether Slurm keeps some part of a patch for administrators, whatever the job.
func privileged(p *job.Patch) bool {
	return p.AdminComment != nil || p.Reboot != nil || p.TasksPerNode != nil || p.Nice != nil && *p.Nice < 0 ||
		p.Contiguous != nil && *p.Contiguous || p.Sharing != nil && *p.Sharing != job.ShareDefault
}

// patchStep changes a step's time limit, which its job's own still bounds.
func (d *Dispatcher) patchStep(j *job.Job, id job.StepID, p *job.Patch) (err error) {
	live := liveStep(j, id)
	if live == nil {
		return job.ErrInvalidJobID
	}
	step := *live
	if step.TimeLimit, err = d.patchedLimit(j, cmp.Or(step.TimeLimit, job.Unlimited), p); err != nil {
		return err
	}
	d.addStep(j, &step)
	d.put(j)
	d.tell(j, wire.Order{Update: j})
	return nil
}

// patchTimeLimit lets anyone lower a limit, or raise a pending job's as far as
// its partitions allow.
func (d *Dispatcher) patchTimeLimit(c *caller, j *job.Job, p *job.Patch) error {
	old := cmp.Or(j.TimeLimit, job.Unlimited)
	limit, err := d.patchedLimit(j, old, p)
	switch {
	case err != nil:
		return err
	case limit > old && !c.admin && (j.State != job.Pending || p.Partitions == nil && slices.ContainsFunc(j.Partitions, func(name string) bool {
		partition := d.cluster.Partition(name)
		return partition == nil || limit > cmp.Or(partition.MaxTime, job.Unlimited)
	})):
		return job.ErrAccessDenied
	case p.TimeMin != nil && j.TimeMin > limit:
		return sched.ErrTimeMin
	}
	j.TimeLimit, j.TimeMin, j.PartitionLimit = limit, min(j.TimeMin, limit), j.PartitionLimit && limit == old
	return nil
}

func (d *Dispatcher) patchedLimit(j *job.Job, old job.Minutes, p *job.Patch) (job.Minutes, error) {
	minutes := int64(old)
	switch {
	case p.TimeLimit != nil:
		return cmp.Or(*p.TimeLimit, job.Unlimited), nil
	case p.EndTime != nil && j.State != job.Running:
		return 0, job.ErrNotRunning
	case p.EndTime != nil && *p.EndTime < d.now.Whole():
		return 0, job.ErrInvalidTime
	case p.EndTime != nil:
		used := float64(d.now.Sub(j.StartTime)-j.Suspended) * d.cluster.TimeScale
		minutes = int64(math.Round((used + float64(p.EndTime.Sub(d.now))) / float64(job.Minute)))
	case old == job.Unlimited:
		return old, nil
	case -p.TimeLimitChange > minutes:
		// Slurm's scontrol finds this out by itself, so the refusal has no code.
		return 0, job.Refuse("", fmt.Sprintf("TimeLimit decrement larger than current time limit (%d > %d)", -p.TimeLimitChange, old))
	default:
		minutes += min(p.TimeLimitChange, int64(job.Unlimited))
	}
	return job.Minutes(min(max(minutes, 1), int64(job.Unlimited))), nil
}

// patchSchedule changes when a job may start.
func (d *Dispatcher) patchSchedule(_ *caller, j *job.Job, p *job.Patch) error {
	if p.Begin != nil {
		j.Begin = max(d.onClock(*p.Begin), d.now)
		j.EligibleTime = j.Begin
	}
	if p.ResetAccrual && j.State == job.Pending {
		j.EligibleTime = 0
	}
	if p.Deadline != nil && j.State == job.Pending {
		if j.Deadline = d.onClock(*p.Deadline); j.Deadline < d.now {
			return job.ErrInvalidTime
		}
	}
	if p.Dependency == nil {
		return nil
	}
	asked, err := option.ParseDependency(*p.Dependency)
	if err != nil {
		return job.ErrDependency
	}
	j.Dependency, err = d.resolveDependency(j, asked)
	return err
}

func (d *Dispatcher) patchPriority(c *caller, j *job.Job, p *job.Patch) error {
	switch {
	case p.Priority == nil || *p.Priority == 0:
		return nil
	case j.Hold != job.NotHeld:
		return job.ErrJobHeld
	case !c.admin && *p.Priority > j.Priority:
		return job.ErrAccessDenied
	case !c.admin:
		return errFleetingPriority
	}
	j.FixedPriority, j.Priority, j.Nice = *p.Priority, *p.Priority, 0
	return nil
}

// readmit checks a changed request as a submission is checked, and works out its new size.
func (d *Dispatcher) readmit(c *caller, j *job.Job, p *job.Patch) error {
	if err := j.Validate(); err != nil {
		return err
	}
	if p.PendingPatch == (job.PendingPatch{Begin: p.Begin, Dependency: p.Dependency}) {
		return nil
	}
	if p.MinNodes != nil && *p.MinNodes == 0 {
		return sched.ErrNodeCount
	}
	if p.Account != nil && *p.Account == "" {
		return sched.ErrInvalidAccount
	}
	// The limit was accepted for the partition that the job has, and the service's
	// administrator may move it to any other.
	before, keepsLimit := *j, p.Partitions == nil || c.admin && d.shared && !j.PartitionLimit
	if keepsLimit {
		j.TimeLimit, j.TimeMin = 1, 0
	} else if j.PartitionLimit {
		j.TimeLimit = 0
	}
	_, err := sched.Admit(d.view(), j, sched.Admission{Strict: c.header.Strict, Update: true}, d.now)
	if j.QOSAsked = before.QOSAsked || p.QOS != nil; keepsLimit {
		j.TimeLimit, j.TimeMin, j.PartitionLimit = before.TimeLimit, before.TimeMin, before.PartitionLimit
	}
	if err == nil && !d.cluster.Open {
		j.Asked = shownSize(j, before.Asked, p)
	}
	if code, ok := errors.AsType[job.Code](err); ok && !c.header.Strict {
		return code // Slurm gives the details of a refusal only at submission
	}
	return err
}

// shownSize is what Slurm reports as requested after a patch. It brings only some of
// the figures up to date, although the job gets all that it now asks for.
func shownSize(j *job.Job, old job.Size, p *job.Patch) job.Size {
	size := j.Asked
	switch {
	case p.CPUs != nil:
		size.CPUs, size.NodeCPUs = max(size.CPUs, *p.CPUs), old.NodeCPUs
	case p.MinCPUsPerNode != nil:
		size.CPUs = max(size.CPUs, size.NodeCPUs*size.Nodes)
		if j.MemoryPer == job.PerCPU && (p.MinNodes != nil || p.MemoryPerCPU != nil) {
			size.Memory = j.Memory * job.Megabytes(size.CPUs)
		}
	case p.MinNodes != nil, p.MemoryPerCPU != nil, p.MemoryPerNode != nil:
	case p.Tasks != nil:
		if size.CPUs, size.Memory, size.NodeCPUs = *p.Tasks, old.Memory, old.NodeCPUs; old.Tasks == 1 {
			size.LeastNodes, size.MostNodes = old.LeastNodes, old.MostNodes
		}
	case p.CPUsPerTask != nil:
		size.CPUs, size.Memory, size.NodeCPUs = old.CPUs, old.Memory, old.NodeCPUs
	}
	return size
}
