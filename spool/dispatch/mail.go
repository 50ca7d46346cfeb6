package dispatch

import (
	"log"

	"sloop/compat/job"
	"sloop/spool/mail"
)

// wholeArray reports whether a job's mail is about its array, and not about each task.
func wholeArray(j *job.Job) bool { return j.ArrayID != 0 && j.MailType&job.MailArrayTasks == 0 }

func (d *Dispatcher) mailBegin(j *job.Job) {
	if j.MailType&job.MailBegin == 0 {
		return
	}
	message := &mail.Message{Event: mail.Began, Job: j}
	if wholeArray(j) {
		if index, _ := j.ArrayTask(); index != j.Array.Tasks.First() || j.Restarts > 0 {
			return
		}
		message.Summary = &mail.Summary{}
	}
	d.mail(message)
}

func (d *Dispatcher) mailInvalidDependency(j *job.Job) {
	if j.MailType&job.MailInvalidDepend != 0 {
		d.mail(&mail.Message{Event: mail.InvalidDependency, Job: j})
	}
}

// mailEnd tells of an attempt that is over.
func (d *Dispatcher) mailEnd(j *job.Job, stderrTail string) {
	if j.MailType == 0 {
		return
	}
	message := &mail.Message{Job: j, StderrTail: stderrTail}
	failed := j.State != job.Completed && j.State != job.Cancelled
	if wholeArray(j) && j.State != job.Pending {
		if d.arrays[j.ArrayID].unfinished() > 0 {
			return
		}
		message.Summary = mail.Summarise(d.recall(job.Ref{ID: j.ArrayID}))
		failed = message.Summary.Failed()
	}
	if j.State == job.Timeout && j.MailType&job.MailTimeLimit != 0 {
		d.mail(&mail.Message{Event: mail.ReachedLimit, Job: j})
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
	d.mail(message)
}

// mailNearLimit sends what is due as a running job uses up its time, and returns
// when more will be, or 0.
func (d *Dispatcher) mailNearLimit(j *job.Job) (next job.Time) {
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
		if due := j.StartTime.Add(j.Suspended + d.cluster.Real(j.TimeLimit.Span()*mark.percent/100)); due > d.now {
			return due
		}
		j = j.Clone()
		j.Mailed |= mark.flag
		d.put(j)
		d.mail(&mail.Message{Event: mark.event, Job: j})
	}
	return 0
}

// mail has a message delivered after those before it, outside the lock.
func (d *Dispatcher) mail(message *mail.Message) {
	message.Time = d.now
	program, cluster := d.cluster.Site.MailProgram, d.cluster.Name
	previous, done := d.lastMail, make(chan struct{})
	d.lastMail = done
	d.errands.Go(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		j := message.Job
		var sender *mail.Sender
		if d.shared {
			sender = &mail.Sender{Uid: uint32(j.UID), Gid: uint32(j.GID)}
		}
		var err error
		if program != "" {
			err = message.Run(program, cluster, sender)
		} else {
			err = message.File(d.spool.Mailbox(j.User), sender)
		}
		if err != nil {
			log.Printf("job %d: cannot send mail: %v", j.ID, err)
		}
	})
}
