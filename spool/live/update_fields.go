package live

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/sched"
)

// The parts of an update, but for those that change the size of a job.

const errFleetingPriority job.Code = "Changes to job priority are not persistent, change nice instead"

const maxAdminComment = 1 << 20

// edits lists the parts of the patch in Slurm's order. Slurm checks some well
// before it makes them.
func (a *jobUpdate) edits() []edit {
	p, j := a.patch, a.job
	placement, gres := a.placementEdit(), a.gresEdit()
	reservation := with(naming, changed(p.Reservation, j.Reservation), a.setReservation)
	licenses := with(naming, p.Licenses, a.setLicenses)
	return slices.Concat([]edit{
		with(0, p.Throttle, a.setThrottle),
		a.checkOnly(placement),
		assign(whilePending|naming, p.Exclude, &j.Exclude),
		with(naming, p.NodeList, a.setNodeList),
		a.checkOnly(reservation), a.checkOnly(gres), a.checkOnly(licenses),
		placement, reservation,
		with(privileged, p.AdminComment, a.setAdminComment),
		with(0, p.Comment, a.setComment),
		a.note(0, p.Extra, job.NoteExtra),
		a.note(0, p.Switches, job.NoteSwitches),
	}, a.countEdits(), a.timeEdits(), []edit{
		a.note(0, p.DelayBoot, job.NoteDelayBoot),
		with(0, p.Requeue, a.setRequeue),
		with(0, p.Priority, a.setPriority),
		with(0, p.Nice, a.setNice),
	}, a.nodeEdits(), []edit{
		gres,
		assign(0, p.Name, &j.Name),
		assign(whilePending, p.WorkDir, &j.WorkDir),
		assign(whilePending, p.Stdin, &j.Stdin),
		assign(whilePending, p.Stdout, &j.Stdout),
		assign(whilePending, p.Stderr, &j.Stderr),
		a.note(whilePending, p.WCKey, job.NoteWCKey),
		with(whilePending|privileged|sizing, p.TasksPerNode, a.setTasksPerNode),
		with(whilePending, p.Dependency, a.setDependency),
		with(whilePending, p.Begin, a.setBegin),
		a.accrualEdit(),
		licenses,
		with(whilePending|privileged, p.Reboot, a.setReboot),
		a.note(0, p.TRESBind, job.NoteTRESBind),
		a.note(0, p.TRESFreq, job.NoteTRESFreq),
		assign(0, p.MailUser, &j.MailUser),
		with(0, p.MailType, a.setMailType),
	})
}

// changed is value, or nil if that is what the job has already.
func changed(value *string, current string) *string {
	if value != nil && *value == current {
		return nil
	}
	return value
}

// placementEdit changes the partitions, the account and the QOS, which must suit each other.
func (a *jobUpdate) placementEdit() edit {
	p, j := a.patch, a.job
	partitions := changed(changed(p.Partitions, ""), strings.Join(j.Partitions, ","))
	qos := changed(p.QOS, j.QOS)
	if cmp.Or(partitions, p.Account, qos) == nil {
		return edit{}
	}
	return edit{whilePending | naming, func() error {
		if p.Account != nil {
			j.Account = *p.Account
			if j.Account == "" {
				return sched.ErrInvalidAccount
			}
		}
		if qos != nil {
			j.QOS, j.QOSAsked = *qos, true
			if j.PartitionLimit && p.TimeLimit == nil {
				j.TimeLimit = 0 // admission takes the longest that the new QOS allows
			}
		}
		if partitions == nil {
			return nil
		}
		return a.move(strings.Split(*partitions, ","))
	}}
}

// move holds a job to the rules of its new partitions, with the time and the nodes
// that the same patch gives it. The service's administrator may move it anywhere.
func (a *jobUpdate) move(partitions []string) error {
	p, j := a.patch, a.job
	j.Partitions = partitions
	if j.PartitionLimit {
		j.TimeLimit = a.longestTime()
	}
	if a.caller.Admin && a.q.config.Shared || a.q.cluster.Open && a.q.cluster.AnyPartition {
		return nil
	}
	moved := j.Clone()
	nodes := cmp.Or(p.Nodes, &job.Range{Least: j.MinNodes, Most: j.Asked.MostNodes})
	moved.Resources = job.Resources{
		MinNodes: nodes.Least, MaxNodes: nodes.Most, NodeList: *cmp.Or(p.NodeList, &j.NodeList), Memory: j.Memory, MemoryPer: j.MemoryPer,
	}
	moved.TimeLimit, moved.TimeMin, moved.Deadline = *cmp.Or(p.TimeLimit, &j.TimeLimit), 0, 0
	return a.admit(moved, sched.Admission{})
}

func (a *jobUpdate) setThrottle(throttle int) error {
	array := *a.job.Array
	array.Throttle = throttle
	a.job.Array = &array
	return nil
}

func (a *jobUpdate) setReservation(name string) error {
	if a.job.State != job.Pending && (name == "" || a.q.cluster.Reservation(name) != nil) {
		return job.ErrNotPending
	}
	a.job.Reservation = name
	return nil
}

func (a *jobUpdate) setLicenses(text string) (err error) {
	if text != "" && a.job.State != job.Pending && !a.caller.Admin {
		return job.ErrAccessDenied
	}
	delete(a.ownNotes(), job.NoteLicenses)
	a.job.Licenses, err = option.ParseLicenses(text)
	return err
}

func (a *jobUpdate) setAdminComment(text string) error {
	if len(text) > maxAdminComment {
		return job.ErrTooLong
	}
	a.job.AdminComment = text
	return nil
}

func (a *jobUpdate) setComment(text string) error {
	a.job.Comment = text
	if text == "" {
		a.ownNotes()[job.NoteComment] = "cleared"
	}
	return nil
}

// setRequeue keeps a heterogeneous job that has lost a component from returning to the queue.
func (a *jobUpdate) setRequeue(requeue job.Choice) error {
	parts := a.q.components(a.job)
	if requeue != job.No && (len(parts) < a.job.HetSize || slices.ContainsFunc(parts, func(j *job.Job) bool { return j.Withdrawn })) {
		return job.ErrDisabled
	}
	a.job.Requeue = requeue
	return nil
}

func (a *jobUpdate) setPriority(priority uint32) error {
	j := a.job
	switch {
	case priority == 0:
		a.q.putOnHold(a.caller, j, false)
		return nil
	case j.Hold != job.NotHeld:
		return job.ErrJobHeld
	case !a.caller.Admin && priority > j.Priority:
		return job.ErrAccessDenied
	case !a.caller.Admin:
		return errFleetingPriority
	}
	j.FixedPriority, j.Priority, j.Nice = priority, priority, 0
	return nil
}

func (a *jobUpdate) setNice(nice int32) error {
	if nice < 0 && !a.caller.Admin {
		return job.ErrAccessDenied
	}
	a.job.Nice = nice
	return nil
}

func (a *jobUpdate) setDependency(text string) error {
	asked, err := option.ParseDependency(text)
	if err != nil {
		return job.ErrDependency
	}
	a.job.Dependency, err = a.q.resolveDependency(a.job, asked)
	return err
}

func (a *jobUpdate) setReboot(reboot bool) error {
	if notes := a.ownNotes(); reboot {
		notes[job.NoteReboot] = "yes"
	} else {
		delete(notes, job.NoteReboot)
	}
	return nil
}

func (a *jobUpdate) setMailType(events job.MailType) error {
	a.job.MailType, a.job.MailUser = events, cmp.Or(a.job.MailUser, a.job.User)
	return nil
}

// timeEdits change how long a job may run.
func (a *jobUpdate) timeEdits() []edit {
	p := a.patch
	return []edit{
		with(0, p.TimeMin, a.setTimeMin),
		with(0, p.TimeLimit, a.setTimeLimit),
		with(privileged, p.Deadline, a.setDeadline),
		with(0, p.EndTime, a.setEndTime),
	}
}

func (a *jobUpdate) setTimeMin(least job.Minutes) error {
	switch {
	case least > cmp.Or(*cmp.Or(a.patch.TimeLimit, &a.job.TimeLimit), job.Unlimited):
		return sched.ErrTimeMin
	case a.job.State == job.Pending:
		a.job.TimeMin = least
	}
	return nil
}

// setTimeLimit lets anyone lower a limit, or raise a pending job's as far as its
// partitions allow.
func (a *jobUpdate) setTimeLimit(limit job.Minutes) error {
	j := a.job
	old := cmp.Or(j.TimeLimit, job.Unlimited)
	limit = cmp.Or(limit, job.Unlimited)
	switch {
	case limit > old && !a.caller.Admin && (j.State != job.Pending || limit > a.longestTime()):
		return job.ErrAccessDenied
	case limit < j.TimeMin && j.State == job.Pending:
		return sched.ErrTimeMin
	}
	j.TimeLimit, j.PartitionLimit = limit, j.PartitionLimit && limit == old
	return nil
}

// longestTime is the longest limit that all the job's partitions allow.
func (a *jobUpdate) longestTime() job.Minutes {
	longest := job.Unlimited
	for _, name := range a.job.Partitions {
		if partition := a.q.cluster.Partition(name); partition != nil {
			longest = min(longest, cmp.Or(partition.MaxTime, job.Unlimited))
		}
	}
	return longest
}

func (a *jobUpdate) setDeadline(deadline job.Time) error {
	switch {
	case a.job.State != job.Pending:
	case deadline < a.q.now:
		return job.ErrInvalidTime
	default:
		a.job.Deadline = a.q.onClock(a.job, deadline)
	}
	return nil
}

func (a *jobUpdate) setEndTime(end job.Time) error {
	j, now := a.job, a.q.now
	switch {
	case j.State != job.Running:
		return job.ErrNotRunning
	case end < now.Whole():
		return job.ErrInvalidTime
	}
	used := float64(now.Sub(j.StartTime)-j.Suspended) * j.Scale()
	minutes := math.Round((used + float64(end.Sub(now))) / float64(job.Minute))
	return a.setTimeLimit(job.Minutes(min(max(minutes, 1), float64(job.Unlimited))))
}

func (a *jobUpdate) setBegin(begin job.Time) error {
	a.job.Begin = max(a.q.onClock(a.job, begin), a.q.now)
	a.job.EligibleTime = a.job.Begin
	return nil
}

func (a *jobUpdate) accrualEdit() edit {
	if !a.patch.ResetAccrual {
		return edit{}
	}
	return assign(whilePending, new(job.Time), &a.job.EligibleTime)
}
