package dispatch

import (
	"cmp"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/sched"
)

const errFleetingPriority job.Code = "Changes to job priority are not persistent, change nice instead"

const maxAdminComment = 1 << 20

// edits lists the parts of the patch in Slurm's order. Slurm checks some well
// before it makes them.
func (a *amendment) edits() []edit {
	p, j := a.patch, a.job
	standing, gres := a.standingEdit(), a.gresEdit()
	reservation := with(naming, changed(p.Reservation, j.Reservation), a.setReservation)
	licenses := with(naming, p.Licenses, a.setLicenses)
	return slices.Concat([]edit{
		with(0, p.Throttle, a.setThrottle),
		a.rehearse(standing),
		assign(whilePending|naming, p.Exclude, &j.Exclude),
		with(naming, p.NodeList, a.setNodeList),
		a.rehearse(reservation), a.rehearse(gres), a.rehearse(licenses),
		standing, reservation,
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

// standingEdit changes the partitions, the account and the QOS, which must suit each other.
func (a *amendment) standingEdit() edit {
	p, j := a.patch, a.job
	partitions := changed(changed(p.Partitions, ""), strings.Join(j.Partitions, ","))
	qos := changed(p.QOS, j.QOS)
	if cmp.Or(partitions, p.Account, qos) == nil {
		return edit{}
	}
	return edit{whilePending | naming, func() error {
		if p.Account != nil {
			if j.Account = *p.Account; j.Account == "" {
				return sched.ErrInvalidAccount
			}
		}
		if qos != nil {
			if j.QOS, j.QOSAsked = *qos, true; j.PartitionLimit && p.TimeLimit == nil {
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
func (a *amendment) move(partitions []string) error {
	p, j := a.patch, a.job
	j.Partitions = partitions
	if j.PartitionLimit {
		j.TimeLimit = a.longestTime()
	}
	if a.caller.admin && a.d.shared || a.d.cluster.Open && a.d.cluster.AnyPartition {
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

func (a *amendment) setThrottle(throttle int) error {
	array := *a.job.Array
	array.Throttle = throttle
	a.job.Array = &array
	return nil
}

func (a *amendment) setReservation(name string) error {
	if a.job.State != job.Pending && (name == "" || a.d.cluster.Reservation(name) != nil) {
		return job.ErrNotPending
	}
	a.job.Reservation = name
	return nil
}

func (a *amendment) setLicenses(text string) (err error) {
	if text != "" && a.job.State != job.Pending && !a.caller.admin {
		return job.ErrAccessDenied
	}
	delete(a.ownNotes(), job.NoteLicenses)
	a.job.Licenses, err = option.ParseLicenses(text)
	return err
}

func (a *amendment) setAdminComment(text string) error {
	if len(text) > maxAdminComment {
		return job.ErrTooLong
	}
	a.job.AdminComment = text
	return nil
}

func (a *amendment) setComment(text string) error {
	if a.job.Comment = text; text == "" {
		a.ownNotes()[job.NoteComment] = "cleared"
	}
	return nil
}

// setRequeue keeps a heterogeneous job that has lost a component from returning to the queue.
func (a *amendment) setRequeue(requeue job.Choice) error {
	parts := a.d.components(a.job)
	if requeue != job.No && (len(parts) < a.job.HetSize || slices.ContainsFunc(parts, func(j *job.Job) bool { return j.Withdrawn })) {
		return job.ErrDisabled
	}
	a.job.Requeue = requeue
	return nil
}

func (a *amendment) setPriority(priority uint32) error {
	j := a.job
	switch {
	case priority == 0:
		a.d.putOnHold(a.caller, j, false)
		return nil
	case j.Hold != job.NotHeld:
		return job.ErrJobHeld
	case !a.caller.admin && priority > j.Priority:
		return job.ErrAccessDenied
	case !a.caller.admin:
		return errFleetingPriority
	}
	j.FixedPriority, j.Priority, j.Nice = priority, priority, 0
	return nil
}

func (a *amendment) setNice(nice int32) error {
	if nice < 0 && !a.caller.admin {
		return job.ErrAccessDenied
	}
	a.job.Nice = nice
	return nil
}

func (a *amendment) setDependency(text string) error {
	asked, err := option.ParseDependency(text)
	if err != nil {
		return job.ErrDependency
	}
	a.job.Dependency, err = a.d.resolveDependency(a.job, asked)
	return err
}

func (a *amendment) setReboot(reboot bool) error {
	if notes := a.ownNotes(); reboot {
		notes[job.NoteReboot] = "yes"
	} else {
		delete(notes, job.NoteReboot)
	}
	return nil
}

func (a *amendment) setMailType(events job.MailType) error {
	a.job.MailType, a.job.MailUser = events, cmp.Or(a.job.MailUser, a.job.User)
	return nil
}
