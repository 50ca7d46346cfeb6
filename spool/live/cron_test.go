package live_test

import (
	"testing"

	"sloop/compat/job"
	"sloop/spool/wire"
)

func TestANewTableLetsARunningJobFinish(t *testing.T) {
	w := newWorld(t, 0)
	w.startDispatcher()
	store := func(jobs ...job.ID) {
		w.enact(func() error {
			_, err := w.queue.Crontab(w.caller(1), &wire.Table{UID: 1, Text: "#", Replace: true, Jobs: jobs})
			return err
		})
	}
	request := job.Request{Name: "a", WorkDir: "/", SubmitDir: "/", Cron: "* * * * *"}
	w.submitAs(w.caller(1), &wire.Submission{Payload: payloads[0], Components: []job.Request{request}})
	w.passTime(2 * job.Minute)
	if state := w.queue.Job(1).State; state != job.Pending {
		t.Fatalf("before its table is stored, the job is %s", state)
	}
	store(1)
	w.passTime(job.Minute)
	store()
	if j := w.queue.Job(1); j.State != job.Running || j.Cron != "" {
		t.Errorf("the job is %s, and repeats at %q", j.State, j.Cron)
	}
}
