package live

import (
	"fmt"
	"maps"
	"slices"

	"sloop/compat/cron"
	"sloop/compat/job"
	"sloop/spool/store"
	"sloop/spool/wire"
)

const (
	errCronJob      job.Code = "Cannot modify scrontab jobs through scontrol"
	errTableChanged job.Code = "another command has changed the table meanwhile, so this one was not stored"
)

// awaitTable keeps a new job of scrontab's from running until its table is stored, which an interrupted command never does.
func (q *Queue) awaitTable(j *job.Job) error {
	if j.Cron == "" {
		return nil
	}
	if _, err := cron.Parse(j.Cron); err != nil || j.Kind != job.Batch || j.Array != nil || j.HetID != 0 {
		return job.ErrNotSupported
	}
	j.Begin = q.now.Add(100 * 365 * job.Day)
	return nil
}

// awaitSchedule has a job of scrontab's begin at its next time.
func (q *Queue) awaitSchedule(j *job.Job) {
	if j.Cron != "" {
		schedule, _ := cron.Parse(j.Cron) // awaitTable has read it
		j.Begin = job.TimeOf(schedule.Next(q.now.Time()))
	}
}

// Crontab replaces a user's table, if the request has one, and returns that which they had.
func (q *Queue) Crontab(c *Caller, request *wire.Table) (*wire.Table, error) {
	if request.UID != c.UID && !c.Admin {
		return nil, job.ErrInvalidUser
	}
	before := &wire.Table{UID: request.UID, Text: q.meta.Crontabs[fmt.Sprint(request.UID)]}
	var err error
	if request.Replace {
		q.once(c, func() store.Answer { err = q.replaceTable(c, request); return store.Answer{} })
	}
	return before, err
}

// replaceTable leaves the user no repeating jobs but the table's. One that is running may finish.
func (q *Queue) replaceTable(c *Caller, table *wire.Table) error {
	repeats := func(j *job.Job) bool { return j != nil && j.Cron != "" && j.UID == table.UID && !j.State.Ended() }
	if slices.ContainsFunc(table.Jobs, func(id job.ID) bool { return !repeats(q.jobs[id]) }) {
		return errTableChanged
	}
	for _, j := range q.sortedJobs(func(j *job.Job) bool { return j.Cron != "" && j.UID == table.UID && !j.Over() }) {
		switch {
		case slices.Contains(table.Jobs, j.ID):
			q.edit(j, q.awaitSchedule)
		case j.State == job.Pending:
			q.cancel(j, c.UID)
		default:
			q.edit(j, func(j *job.Job) { j.Cron, j.CronLine = "", 0 })
		}
	}
	tables := map[string]string{} // what was stored stays as it is
	maps.Copy(tables, q.meta.Crontabs)
	tables[fmt.Sprint(table.UID)] = table.Text
	maps.DeleteFunc(tables, func(_, text string) bool { return text == "" })
	q.meta.Crontabs, q.metaChanged = tables, true
	return nil
}
