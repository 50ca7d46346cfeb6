package live

import (
	"fmt"
	"maps"

	"sloop/compat/cron"
	"sloop/compat/job"
	"sloop/spool/wire"
)

const errCronJob job.Code = "Cannot modify scrontab jobs through scontrol"

// awaitSchedule has a job of scrontab's begin at its next time.
func (q *Queue) awaitSchedule(j *job.Job) error {
	if j.Cron == "" {
		return nil
	}
	schedule, err := cron.Parse(j.Cron)
	if err != nil || j.Kind != job.Batch || j.Array != nil || j.HetID != 0 {
		return job.ErrNotSupported
	}
	j.Begin = job.TimeOf(schedule.Next(q.now.Time()))
	return nil
}

// Crontab replaces a user's table, if the request has one, and returns that which they had.
func (q *Queue) Crontab(c *Caller, request *wire.Table) (*wire.Table, error) {
	if request.UID != c.UID && !c.Admin {
		return nil, job.ErrInvalidUser
	}
	user := fmt.Sprint(request.UID)
	before := &wire.Table{UID: request.UID, Text: q.meta.Crontabs[user]}
	if request.Replace {
		tables := map[string]string{} // what was stored stays as it is
		maps.Copy(tables, q.meta.Crontabs)
		tables[user] = request.Text
		maps.DeleteFunc(tables, func(_, text string) bool { return text == "" })
		q.meta.Crontabs, q.metaChanged = tables, true
	}
	return before, nil
}
