package live_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/compat/setting"
	"sloop/spool/accounts"
	"sloop/spool/admin"
	"sloop/spool/commit"
	"sloop/spool/live"
	"sloop/spool/wire"
)

// users are the commands.
type users struct {
	calls int
	// waits are the sbatch --wait, salloc and srun commands that are connected.
	waits []waiting
	// pulled names the triggers that have had their one run.
	pulled []string
	// needed lists the ids that calls have asked the queue to keep.
	needed []job.ID
	// last is the latest acknowledged submission, which may be sent again.
	last struct {
		caller     *live.Caller
		submission *wire.Submission
		id         job.ID
		at         job.Time
	}
}

type waiting struct {
	id      job.ID
	claimed bool
	release func()
}

var (
	userNames = [...]string{"root", "ada", "bob"}
	payloads  = [...]*job.Payload{{Script: []byte("a")}, {Script: []byte("b")}}
)

// caller is root, who is the administrator, or a user.
func (w *world) caller(uid job.UID) *live.Caller {
	w.calls++
	return &live.Caller{
		Owner: job.Owner{UID: uid, User: userNames[uid]}, Admin: uid == 0 || !w.shared,
		Header: wire.Header{Token: strconv.Itoa(w.calls)},
	}
}

func (w *world) sortedRecords() []*job.Job {
	return slices.SortedFunc(slices.Values(w.records), func(a, b *job.Job) int { return cmp.Compare(a.ID, b.ID) })
}

// anyJob returns a live record, or nil.
func (w *world) anyJob() *job.Job {
	if len(w.records) == 0 {
		return nil
	}
	return pick(w, w.records...)
}

// anyFamily is mostly a live one, and else one that has left, or is yet to come.
func (w *world) anyFamily() job.ID {
	if j := w.anyJob(); j != nil && !w.oneIn(3) {
		return j.Family()
	}
	if n := len(w.acknowledged); n > 0 {
		return w.acknowledged[max(0, n-1-w.IntN(12))]
	}
	return 1
}

func (w *world) anyDependency() string {
	conditions := make([]string, pick(w, 1, 1, 1, 2, 3))
	for i := range conditions {
		target := w.anyFamily()
		conditions[i] = fmt.Sprintf("%s:%d", pick(w, "afterok", "afterok", "afterany", "afternotok", "aftercorr", "after"), target)
		switch f := w.families[target]; {
		case w.oneIn(8):
			conditions[i] = "singleton"
		case f != nil && f.array && w.oneIn(3):
			conditions[i] += "_" + strconv.Itoa(w.IntN(3))
		case strings.HasPrefix(conditions[i], "after:") && w.oneIn(2):
			conditions[i] += "+1"
		}
	}
	return strings.Join(conditions, pick(w, ",", ",", "?"))
}

// anyResources asks for a little of everything.
func (w *world) anyResources(r *job.Request) {
	r.TimeLimit = pick[job.Minutes](w, 1, 2, 3, 60, 0)
	for range w.IntN(3) {
		switch w.IntN(13) {
		case 0, 1:
			r.CPUsPerTask = 2
		case 2:
			r.MinNodes, r.MaxNodes = 2, 2+w.IntN(2)
		case 3, 4:
			r.Memory, r.MemoryPer = job.Megabytes(520+w.IntN(480)), job.PerNode
		case 5:
			r.GRES = []job.GRESRequest{{Name: job.GPU, Count: 1 + w.Int64N(2), Per: job.PerNode}}
		case 6:
			r.TmpDisk = 5000
		case 7:
			r.Licenses, r.AnyLicense = []job.License{{Name: "a", Count: 1}, {Name: "b", Count: 1}}[:1+w.IntN(2)], w.oneIn(2)
		case 8:
			r.Sharing = job.Exclusive
		case 9:
			r.QOS = "few"
		case 10, 11:
			r.Partitions = pick(w, []string{"high"}, []string{"high"}, []string{"low", "high"})
		case 12:
			r.TimeLimit, r.TimeMin = 30, 1
		}
	}
}

func (w *world) anySubmission() *wire.Submission {
	r := job.Request{Name: pick(w, "a", "b", "c"), WorkDir: "/", SubmitDir: "/"}
	w.anyResources(&r)
	s := &wire.Submission{Payload: pick(w, payloads[:]...), TestOnly: w.oneIn(100)}
	if w.oneIn(3) {
		r.Dependency, _ = option.ParseDependency(w.anyDependency()) // it is well formed
		r.KillOnInvalidDep = pick(w, job.Unset, job.Yes, job.Yes)
	}
	switch w.IntN(24) {
	case 0:
		r.Begin = w.now.Add(job.Span(w.IntN(10_000)))
	case 1:
		r.TimeLimit, r.TimeMin, r.Deadline = 1, 0, w.now.Add(job.Minute+job.Span(1000+w.IntN(5000)))
	case 2:
		r.StartHeld = true
	case 3, 4:
		r.Requeue = pick(w, job.Yes, job.No)
	case 5, 6:
		r.MailType = job.MailBegin | job.MailEnd | job.MailFail | job.MailTimeLimit50
	case 7:
		r.Reservation = "r"
	case 8:
		r.Nice = 5
	}
	s.Components = []job.Request{r}
	switch w.IntN(12) {
	case 0, 1, 2:
		s.Components[0].Array = &job.Array{Tasks: job.Indices{{Last: pick[uint32](w, 0, 1, 2, 2, 3, 11), Step: 1}}, Throttle: w.IntN(3)}
	case 3:
		other := job.Request{Name: r.Name, WorkDir: "/", SubmitDir: "/", TimeLimit: r.TimeLimit}
		s.Components = append(s.Components, other)
	case 4:
		s.Components[0].Kind, s.Payload, s.Immediate = job.Salloc, nil, w.oneIn(4)
	}
	return s
}

func (w *world) submit() {
	if len(w.records) >= w.crowd {
		w.makeRoom()
		return
	}
	if last := w.last; last.id != 0 && w.now.Sub(last.at) < job.Minute && w.oneIn(50) {
		w.retry()
		return
	}
	c, s := w.caller(pick[job.UID](w, 1, 1, 2)), w.anySubmission()
	if parent := w.anyJob(); parent != nil && parent.State == job.Running && w.oneIn(2) {
		c = w.caller(parent.UID)
		c.Inside = parent.ID
	}
	w.submitAs(c, s)
	if w.crowd >= 12 && w.oneIn(6) {
		w.submitAlike(c.UID, s)
	}
}

// submitAlike is a tool's many jobs. Some tools' all need the one node that has a
// disk, but for the last, which the others must not hide.
func (w *world) submitAlike(uid job.UID, last *wire.Submission) {
	s := *last
	if w.oneIn(3) {
		s.Components = slices.Clone(s.Components)
		s.Components[0].TmpDisk = 5000
	}
	for len(w.records) < w.crowd && !w.oneIn(12) {
		w.submitAs(w.caller(uid), &s)
	}
	w.submitAs(w.caller(uid), last)
}

func (w *world) submitAs(c *live.Caller, s *wire.Submission) {
	if err := s.Validate(); err != nil {
		w.Fatal(err)
	}
	release := w.needHistory(live.NeedsOfSubmission(s))
	w.trace("a submission", c.UID, c.Inside, s)
	var receipt *wire.Receipt
	result := w.enact(func() (err error) {
		first := w.queue.LastID() + 1
		sent := *s
		sent.Components = slices.Clone(s.Components)
		receipt, err = w.writer.Submit(c, &sent)
		if w.queue.Job(first) != nil {
			w.noteSubmission(first, s)
		}
		return err
	})
	release()
	if result.Refusal != nil || s.TestOnly {
		return
	}
	if !w.sync(result.Position) {
		w.event(func() error { w.queue.FailUnstored(receipt.ID); return nil })
		return
	}
	w.acknowledged = append(w.acknowledged, receipt.ID)
	w.last.caller, w.last.submission, w.last.id, w.last.at = c, s, receipt.ID, w.now
	if s.Payload == nil || w.oneIn(10) {
		release := w.needHistory([]job.ID{receipt.ID})
		w.waits = append(w.waits, waiting{receipt.ID, w.queue.Claim(c, receipt.ID), release})
	}
}

// retry is a command whose dispatcher went away before it answered.
func (w *world) retry() {
	w.trace("a retry", w.last.id)
	w.seen["retry"]++
	w.event(func() error {
		if receipt, err := w.writer.Submit(w.last.caller, w.last.submission); err != nil || receipt.ID != w.last.id {
			w.fail(runsOnce, "the retry of job %d gave %v and %v", w.last.id, receipt, err)
		}
		return nil
	})
}

// makeRoom deals with a job that nothing else would end.
func (w *world) makeRoom() {
	switch j := w.anyJob(); {
	case j.Over():
		w.passTime(job.Second)
	case j.State == job.Suspended && j.PreemptedBy == 0:
		w.apply(w.caller(0), &wire.Action{Verb: wire.Resume, Targets: []job.Ref{{ID: j.Family()}}})
	case j.State != job.Pending:
	case j.Hold != job.NotHeld:
		w.apply(w.caller(0), &wire.Action{Verb: wire.Release, Targets: []job.Ref{{ID: j.Family()}}})
	case !slices.ContainsFunc(w.processes, (*process).busy):
		w.apply(w.caller(0), &wire.Action{Verb: wire.Cancel, Targets: []job.Ref{j.Ref()}})
	}
}

// anyRef names a live job in one of the ways that users do.
func (w *world) anyRef(j *job.Job) job.Ref {
	switch {
	case w.oneIn(2):
		return job.Ref{ID: j.Family()}
	case j.ArrayID != 0 && w.oneIn(2):
		return job.Ref{ID: j.ArrayID, Tasks: job.IndicesOf([]uint32{w.Uint32N(4), w.Uint32N(4)})}
	case w.oneIn(3):
		return job.Ref{ID: j.ID, Exact: w.oneIn(2)}
	}
	return j.Ref()
}

func (w *world) control() {
	j := w.anyJob()
	if j == nil {
		return
	}
	a := &wire.Action{Targets: []job.Ref{w.anyRef(j)}, Verb: pick(w,
		wire.Cancel, wire.Cancel, wire.Cancel, wire.Signal, wire.Hold, wire.UserHold, wire.Release, wire.Release,
		wire.Requeue, wire.Requeue, wire.RequeueHold, wire.Suspend, wire.Resume, wire.Top, wire.Inject, wire.Inject)}
	switch a.Verb {
	case wire.Signal:
		a.Signal = pick(w, syscall.SIGKILL, syscall.SIGSTOP, syscall.SIGCONT)
	case wire.Inject:
		a.Fault = pick(w, wire.FaultTimeout, wire.FaultPreempt, wire.FaultNodeFail)
	}
	w.apply(w.caller(pick(w, 0, 0, j.UID, j.UID, 2)), a)
}

func (w *world) apply(c *live.Caller, a *wire.Action) {
	w.trace("an action", c.UID, a)
	named := w.queue.Find(a.Targets[0])
	var outcomes wire.Outcomes
	change := func() error {
		w.noteAction(a, named)
		outcomes = w.queue.Act(c, a)
		return nil
	}
	if a.Verb != wire.Cancel && a.Verb != wire.Signal {
		change = w.writer.IfWritable(change)
	}
	stored := w.event(change)
	if stored && len(outcomes.Failures) == 0 {
		w.acknowledgeAction(a, named)
	}
	if stored && a.Verb == wire.Cancel && w.oneIn(8) {
		w.trace("its retry")
		w.event(func() error {
			// One that was refused may be carried out by now.
			again := w.queue.Act(c, a)
			if outcomes.Failures == nil && again.Failures != nil || outcomes.Failures != nil && again.Failures == nil && w.queue.Unwritten().Jobs == nil {
				w.fail(retriesAgree, "%+v, and then %+v", outcomes, again)
			}
			return nil
		})
	}
}

func (w *world) update() {
	j := w.anyJob()
	if j == nil {
		return
	}
	change := &wire.Change{Targets: []job.Ref{w.anyRef(j)}}
	switch p := &change.Patch; w.IntN(11) {
	case 0, 1:
		p.TimeLimit = new(pick[job.Minutes](w, 1, 5, 120))
	case 2, 3:
		p.Dependency = new(pick(w, "", w.anyDependency()))
	case 4:
		p.Begin = new(w.now.Add(job.Span(w.IntN(5000))))
	case 5:
		p.Throttle = new(w.IntN(3))
	case 6:
		p.Partitions = new(pick(w, "low", "high"))
	case 7:
		p.Name = new(pick(w, "a", "b"))
	case 8:
		p.MemoryPerNode = new(job.Megabytes(100 + w.IntN(900)))
	case 9:
		p.MailType = new(job.MailEnd)
	case 10:
		p.Nice = new(w.Int32N(10))
	}
	defer w.needHistory(live.NeedsOfUpdate(change))()
	w.trace("an update", change)
	c := w.caller(pick(w, 0, j.UID))
	var outcomes wire.Outcomes
	stored := w.event(w.writer.IfWritable(func() error {
		w.noteUpdate(j.Family(), &change.Patch)
		outcomes = w.queue.Update(c, change)
		return nil
	}))
	if text := change.Patch.Dependency; stored && outcomes.Failures == nil && text != nil && *text != "" && j.ArrayID+j.HetID == 0 {
		w.families[j.ID].dependency, _ = option.ParseDependency(*text) // it is well formed
	}
}

func (w *world) administer() {
	node := pick(w, w.base.Nodes...).Name
	switch w.IntN(11) {
	case 10:
		w.strigger()
	case 0:
		w.scontrol(admin.UpdateNodes, node, "reason=x state="+pick(w, "drain", "down"))
	case 1, 2:
		w.scontrol(admin.UpdateNodes, "ALL", "state=idle")
	case 3:
		w.scontrol(admin.UpdatePartition, pick(w, w.base.Partitions...).Name, "state="+pick(w, "down", "up", "up", "drain"))
	case 4, 5:
		w.scontrol(admin.CreateReservation, pick(w, "r", "s"), fmt.Sprintf("starttime=now+%d duration=1 users=ada nodecnt=1", w.IntN(2)*w.IntN(200)))
	case 6:
		w.scontrol(admin.DeleteReservation, pick(w, "r", "s"), "")
	case 7:
		w.sacctmgr(accounts.Modify, "qos few set MaxJobsPerUser="+pick(w, "1", "2"))
	case 8:
		w.sacctmgr(pick(w, accounts.Add, accounts.Delete), "account extra")
	case 9:
		w.trace("sloop resume")
		w.event(w.writer.IfWritable(func() error { w.queue.ResumeHeld(w.caller(0)); return nil }))
	}
}

func (w *world) strigger() {
	event := pick(w, wire.OnFini, wire.OnTime, wire.OnDown, wire.OnDrained, wire.OnIdle, wire.OnUp)
	t := &wire.Trigger{Events: []wire.TriggerEvent{event}, Offset: pick(w, 0, 2*job.Second, -job.Minute), Permanent: w.oneIn(3)}
	if event == wire.OnFini || event == wire.OnTime {
		t.Job = w.anyFamily()
	}
	c := w.caller(0)
	t.Program = fmt.Sprint("/trigger ", t.Permanent, " ", c.Token)
	w.trace("strigger", t)
	w.event(w.writer.IfWritable(func() error { return w.queue.SetTrigger(c, t) }))
}

// runTriggers is the dispatcher's.
func (w *world) runTriggers(result commit.Result) {
	for _, argv := range result.Programs {
		w.queue.TriggerEnded(argv, nil)
		if argv[1] == "true" || !w.sync(result.Position) {
			continue
		}
		w.seen["trigger"]++
		if slices.Contains(w.pulled, argv[2]) {
			w.fail("no trigger runs twice", "%q", argv)
		}
		w.pulled = append(w.pulled, argv[2])
	}
}

func (w *world) undoAdministration() {
	w.event(func() error { _ = w.queue.ClearTriggers(w.caller(0), &wire.TriggerFilter{}); return nil }) // there may be none
	w.scontrol(admin.UpdateNodes, "ALL", "state=idle")
	for _, p := range w.base.Partitions {
		w.scontrol(admin.UpdatePartition, p.Name, "state=up")
	}
	for _, j := range w.sortedRecords() {
		if j.State == job.Suspended {
			w.apply(w.caller(0), &wire.Action{Verb: wire.Resume, Targets: []job.Ref{{ID: j.ID}}})
		}
	}
}

func (w *world) scontrol(verb admin.Verb, name, settings string) {
	w.trace("scontrol", verb, name, settings)
	request := &admin.Request{Verb: verb, Name: setting.Setting{Value: name}, Settings: setting.Parse(strings.Fields(settings))}
	request.Resolve(w.now.Time(), func(string) bool { return true }, nil)
	w.editCluster(func() { w.queue.Administer(w.caller(0), request) })
}

func (w *world) sacctmgr(verb accounts.Verb, words string) {
	w.trace("sacctmgr", verb, words)
	w.editCluster(func() {
		w.queue.ChangeAccounts(w.caller(0), &accounts.Request{Verb: verb, Words: strings.Fields(words)})
	})
}

func (w *world) editCluster(edit func()) {
	before := w.queue.Cluster()
	stored := w.event(w.writer.IfWritable(func() error { edit(); return nil }))
	if after := w.queue.Cluster(); stored && after != before {
		w.seen["edit"]++
		w.checkEdit(after)
	}
}

// ask is the commands that only read, or wait.
func (w *world) ask() {
	w.trace("a question")
	w.queue.At(w.now)
	if j := w.anyJob(); j != nil && w.oneIn(2) {
		w.queue.Explain(j.ID)
		w.queue.Matching(&wire.JobFilter{Estimates: true})
		w.queue.AtRest()
		w.observe()
	}
	if len(w.waits) > 0 {
		w.hangUp()
	}
}

// hangUp ends the oldest wait, whether or not it has its answer.
func (w *world) hangUp() {
	wait := w.waits[0]
	w.waits = w.waits[1:]
	w.trace("a command hangs up", wait.id)
	if answer, _ := w.queue.Awaited(&wire.Wait{ID: wait.id}); answer != nil && answer.State == job.Completed && !w.families[wait.id].all(succeeded) {
		w.fail(endsTruly, "the wait for job %d ended in success", wait.id)
	}
	if wait.claimed {
		w.event(func() error { w.queue.Unclaim(wait.id); return nil })
	}
	wait.release()
}

func (w *world) hangUpAll() {
	for len(w.waits) > 0 {
		w.hangUp()
	}
}

// hangUpQuietly is for a dispatcher that is gone.
func (w *world) hangUpQuietly() { w.waits, w.needed = nil, nil }
