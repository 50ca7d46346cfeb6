package live

import (
	"slices"

	"sloop/compat/job"
	"sloop/spool/mail"
)

// wholeArray reports whether a job's mail is about its array, and not about each task.
func wholeArray(j *job.Job) bool { return j.ArrayID != 0 && j.MailType&job.MailArrayTasks == 0 }

// mailBegin is for a record that has yet to be put. A launch that is tried again
// sends no second message.
func (q *Queue) mailBegin(j *job.Job) {
	if (j.MailType&^j.Mailed)&job.MailBegin == 0 {
		return
	}
	j.Mailed |= job.MailBegin
	message := &mail.Message{Event: mail.Began, Job: j}
	if wholeArray(j) {
		if index, _ := j.ArrayTask(); index != j.Array.Tasks.First() || j.Restarts > 0 {
			return
		}
		message.Summary = &mail.Summary{}
	}
	q.mail(message)
}

func (q *Queue) mailInvalidDependency(j *job.Job) {
	if j.MailType&job.MailInvalidDepend != 0 {
		q.mail(&mail.Message{Event: mail.InvalidDependency, Job: j})
	}
}

// mailEnd tells of an attempt that is over.
func (q *Queue) mailEnd(j *job.Job, stderrTail string) {
	if j.MailType == 0 {
		return
	}
	message := &mail.Message{Job: j, StderrTail: stderrTail}
	failed := j.State != job.Completed && j.State != job.Cancelled
	if wholeArray(j) && j.State != job.Pending {
		if q.arrays[j.ArrayID].unfinished() > 0 {
			return
		}
		message.Summary = q.summarise(j.ArrayID)
		failed = message.Summary.Failed()
	}
	if j.State == job.Timeout && j.MailType&job.MailTimeLimit != 0 {
		q.mail(&mail.Message{Event: mail.ReachedLimit, Job: j})
	}
	switch {
	case j.State == job.Pending && j.MailType&job.MailRequeue != 0:
		message.Event = mail.Requeued
	case j.State == job.Pending:
		return
	case failed && j.MailType&job.MailFail != 0:
		message.Event = mail.Failed
	case j.MailType&job.MailEnd != 0:
		message.Event = mail.Ended
	default:
		return
	}
	q.mail(message)
}

// summarise tells how the tasks of an array ended.
func (q *Queue) summarise(id job.ID) *mail.Summary {
	var kinds []*job.Job
	for o := range q.outcomes(id, nil) {
		alike := func(j *job.Job) bool {
			return j.State == o.state && j.Exit == o.exit && j.TasksDropped == o.tasksDropped
		}
		if !slices.ContainsFunc(kinds, alike) {
			kinds = append(kinds, &job.Job{State: o.state, Exit: o.exit, TasksDropped: o.tasksDropped})
		}
	}
	if q.unreadable(id) {
		kinds = append(kinds, &job.Job{State: job.Failed})
	}
	return mail.Summarise(kinds)
}

// mailNearLimit sends what is due as a running job uses up its time, and returns
// when more will be, or 0.
func (q *Queue) mailNearLimit(j *job.Job) (next job.Time) {
	if !j.TimeLimit.Finite() {
		return 0
	}
	for _, mark := range [...]struct {
		flag    job.MailType
		event   mail.Event
		percent job.Span
	}{{job.MailTimeLimit50, mail.Reached50, 50}, {job.MailTimeLimit80, mail.Reached80, 80}, {job.MailTimeLimit90, mail.Reached90, 90}} {
		if (j.MailType&^j.Mailed)&mark.flag == 0 {
			continue
		}
		if due := j.StartTime.Add(j.Suspended + j.Real(j.TimeLimit.Span()*mark.percent/100)); due > q.now {
			return due
		}
		j = j.Clone()
		j.Mailed |= mark.flag
		q.put(j)
		q.mail(&mail.Message{Event: mark.event, Job: j})
	}
	return 0
}

func (q *Queue) mail(message *mail.Message) {
	message.Time = q.now
	q.effects.Mail = append(q.effects.Mail, message)
}
