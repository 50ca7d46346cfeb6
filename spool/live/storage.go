package live

import (
	"cmp"
	"maps"
	"slices"

	"sloop/compat/job"
	"sloop/spool/store"
)

const (
	// retryWrite is the pause before a failed write is tried again.
	retryWrite = job.Second
	// retryRewrite is that pause for a rewrite, which may fill what room there is.
	retryRewrite = job.Minute
	// rewriteRest is how many times its own length a rewrite waits after the last,
	// where its only purpose is to delete environments.
	rewriteRest = 50
	// receiptLife outlasts any client's retries.
	receiptLife = 5 * job.Minute
)

// storage is what the store has yet to hear, and the state of its upkeep.
type storage struct {
	// change lacks its Jobs, which are those of changedJobs, and its Meta.
	change      store.Change
	changedJobs []job.ID
	metaChanged bool
	// judged are the jobs whose dependency has come further than the journal says. A
	// restart works that out again, so they are written only once storeJudged is set.
	judged      map[job.ID]struct{}
	storeJudged bool
	// pastAttempts go to history before the records that replace them are written.
	pastAttempts []*job.Job

	// writeErr is why the last write failed, at failedAt. No job starts meanwhile.
	writeErr error
	failedAt job.Time
	// staleEnvironments is set while the journal holds some that no job needs.
	staleEnvironments bool
	nextRewrite       job.Time

	// recentReceipts are those of the calls that were carried out, so that a retry is
	// not. They are in the order of time, and receiptOf indexes them.
	recentReceipts []store.Receipt
	receiptOf      map[token]store.Receipt

	// lastPayload spares the journal a copy, and a launch a read, of a payload
	// that comes again and again.
	lastPayload storedPayload
}

// PastAttempts returns the attempts that must be in history before anything else is written.
func (q *Queue) PastAttempts() []*job.Job { return q.pastAttempts }

// AttemptsArchived says that history has the PastAttempts.
func (q *Queue) AttemptsArchived() { q.pastAttempts = nil }

// StoreDependencies has the current event write how far each dependency has come. It is
// for a change after which a restart would judge them otherwise, such as a requeue.
func (q *Queue) StoreDependencies() { q.storeJudged = true }

// Unwritten returns all that has changed since the last Written. It is good until the next event.
func (q *Queue) Unwritten() *store.Change {
	if q.storeJudged {
		q.changedJobs = slices.AppendSeq(q.changedJobs, maps.Keys(q.judged))
		clear(q.judged)
	}
	slices.Sort(q.changedJobs)
	q.changedJobs = slices.Compact(q.changedJobs)
	change := q.change
	for _, id := range q.changedJobs {
		if j := q.jobs[id]; j != nil {
			change.Jobs = append(change.Jobs, j)
		}
	}
	if q.metaChanged {
		q.meta.UsageTime = q.now + 1
		change.Meta = &q.meta
	}
	return &change
}

// Written says that the journal has what Unwritten returned.
func (q *Queue) Written() {
	q.change, q.changedJobs, q.metaChanged, q.storeJudged = store.Change{}, nil, false, false
}

// NoteWrite says how the last try to store the queue went, be it a write or a sync.
func (q *Queue) NoteWrite(err error) {
	switch {
	case err != nil && q.writeErr == nil:
		q.logf("no job will start until the spool can be written: %v", err)
	case err == nil && q.writeErr != nil:
		q.logf("the spool can be written again")
		q.planWake = atOnce
	}
	q.writeErr, q.failedAt = err, q.now
}

// RewriteDue reports whether the journal should be replaced with one that holds only
// what is live: because it is mostly dead, or to delete environments.
func (q *Queue) RewriteDue(mostlyDead bool) bool {
	return q.now >= q.nextRewrite && (q.staleEnvironments || mostlyDead)
}

// HasStaleEnvironments reports whether a rewrite would delete any.
func (q *Queue) HasStaleEnvironments() bool { return q.staleEnvironments }

// Whole returns all that a new journal must hold. It is good until the next event.
func (q *Queue) Whole() *store.State {
	q.meta.UsageTime = q.now + 1
	return &store.State{Jobs: q.jobs, Receipts: q.recentReceipts, Meta: q.meta}
}

// Rewritten says how the writing of Whole went, and how long it took.
func (q *Queue) Rewritten(took job.Span, err error) {
	if err != nil {
		q.nextRewrite = q.now.Add(retryRewrite)
		return
	}
	q.nextRewrite, q.staleEnvironments = q.now.Add(max(rewriteRest*took, retryWrite)), false
	q.Written()
}

// token is the same in every retry of one call.
type token struct {
	uid  job.UID
	text string
}

func (c *Caller) token() token { return token{c.UID, c.Token} }

// once carries out a call, or repeats its answer if it is a retry. A call that stores
// nothing, such as a refused one or a signal, is carried out again by its retry.
func (q *Queue) once(c *Caller, carryOut func() store.Answer) (answer store.Answer) {
	if receipt, retried := q.receiptOf[c.token()]; retried {
		return *cmp.Or(receipt.Answer, &answer)
	}
	before := len(q.changedJobs)
	answer = carryOut()
	if len(q.changedJobs) == before && !q.metaChanged {
		return answer
	}
	receipt := store.Receipt{Token: c.Token, UID: c.UID, Time: q.now}
	if answer.Failures != nil || answer.Admin != nil || answer.Accounts != nil {
		receipt.Answer = &answer
	}
	q.keepReceipt(receipt)
	q.change.Receipts = append(q.change.Receipts, receipt)
	return answer
}

func (q *Queue) keepReceipt(receipt store.Receipt) {
	for len(q.recentReceipts) > 0 && q.now.Sub(q.recentReceipts[0].Time) > receiptLife {
		delete(q.receiptOf, token{q.recentReceipts[0].UID, q.recentReceipts[0].Token})
		q.recentReceipts = q.recentReceipts[1:]
	}
	if receipt.Token != "" {
		q.recentReceipts = append(q.recentReceipts, receipt)
		q.receiptOf[token{receipt.UID, receipt.Token}] = receipt
	}
}

// storedPayload is one that the journal holds under id.
type storedPayload struct {
	id    job.ID
	owner job.UID
	*job.Payload
}

// cachedPayload returns a job's payload, if it is at hand.
func (q *Queue) cachedPayload(j *job.Job) *job.Payload {
	if q.lastPayload.id == j.PayloadID {
		return q.lastPayload.Payload
	}
	return nil
}

// storedAs returns the id under which an equal payload of the same user is
// stored already, or else fresh.
func (q *Queue) storedAs(payload *job.Payload, owner job.UID, fresh job.ID) job.ID {
	if last := q.lastPayload; q.payloads[last.id].records > 0 && last.owner == owner && last.Equal(payload) {
		return last.id
	}
	return fresh
}

// Stored is what a spool holds when a dispatcher starts.
type Stored struct {
	*store.State
	// PayloadBytes returns the room that a payload takes in the journal, and Payloads
	// counts those there, dead ones too.
	PayloadBytes func(job.ID) int64
	Payloads     int
	// Supervisors are those that have a directory.
	Supervisors []job.SupervisorID
}

// Restore fills a new queue. It returns every supervisor that there may be, with the
// job that it was given, or 0. Load, for the ids of Unloaded, and Recover must follow.
func (q *Queue) Restore(stored Stored) map[job.SupervisorID]job.ID {
	for _, j := range slices.SortedFunc(maps.Values(stored.Jobs), byID) {
		q.addPayload(j.PayloadID, stored.PayloadBytes(j.PayloadID))
		q.replace(j, alreadyStored)
		if j.Over() && j.Allocation != nil && j.EndTime >= q.meta.UsageTime {
			q.meta.Usage.Charge(q.cluster, j, j.EndTime)
		}
	}
	slices.SortStableFunc(q.ended, func(a, b endedJob) int { return cmp.Compare(a.time, b.time) })
	for _, receipt := range stored.Receipts {
		q.keepReceipt(receipt)
	}
	// The last dispatcher may have died between dropping a job and its environment.
	q.staleEnvironments = stored.Payloads > len(q.payloads)
	q.effects.Changed = nil

	jobOf := map[job.SupervisorID]job.ID{}
	for _, id := range stored.Supervisors {
		jobOf[id] = 0
	}
	for _, j := range q.running {
		// A restored journal may have a supervisor run two jobs. Recover ends the earlier.
		if other := q.jobs[jobOf[j.Supervisor]]; j.Leads() && (other == nil || other.StartTime < j.StartTime) {
			jobOf[j.Supervisor] = j.ID
		}
	}
	for id, leader := range jobOf {
		q.supervisors[id] = &supervisor{id: id, job: leader, spawned: true}
	}
	return jobOf
}

// Rebooted reports whether the host has been restarted since the spool was last used.
func (q *Queue) Rebooted(boot string) bool { return q.meta.Boot != "" && q.meta.Boot != boot }

// Restored reports whether the spool is a copy that has yet to Recover.
func (q *Queue) Restored() bool { return q.meta.Restored }

// Recover is the first event after Restore. It takes the supervisors that have died
// meanwhile, and what identifies this boot of the host.
func (q *Queue) Recover(exits []Exit, boot string) {
	for _, j := range q.sortedJobs(corresponds) {
		q.findPartners(j)
	}
	for _, j := range q.sortedJobs(func(j *job.Job) bool { return j.Occupies() && j.Leads() && q.supervisors[j.Supervisor].job != j.ID }) {
		q.finish(j, lostResult(causeRestored, q.now))
	}
	for _, exit := range exits {
		q.SupervisorExited(exit)
	}
	// This dispatcher may have the limits that the last one lacked.
	q.changeHolds(job.HeldByLimits, job.NotHeld, &Caller{Admin: true})
	if q.meta.Restored {
		// The original may have run these jobs since, and has told their owners.
		q.changeHolds(job.NotHeld, job.HeldByRestore, &Caller{Admin: true})
		q.meta.Restored, q.metaChanged, q.effects.Mail = false, true, nil
		// It may have run their triggers too.
		q.putTriggers(slices.DeleteFunc(slices.Clone(q.meta.Triggers), func(t store.Trigger) bool { return t.Job != 0 || t.Pulled() }))
	}
	if q.Rebooted(boot) && !q.config.Shared {
		// Last month's work must not start because someone typed squeue.
		q.changeHolds(job.NotHeld, job.HeldByReboot, &Caller{Admin: true})
	}
	if q.meta.Boot != boot {
		q.meta.Boot, q.metaChanged = boot, true
	}
}

// ResumeHeld releases the caller's jobs that sloop itself held, and counts them.
func (q *Queue) ResumeHeld(c *Caller) (released int) {
	for _, hold := range []job.Hold{job.HeldByReboot, job.HeldByRestore, job.HeldByLimits} {
		released += q.changeHolds(hold, job.NotHeld, c)
	}
	return released
}

func (q *Queue) changeHolds(from, to job.Hold, c *Caller) (changed int) {
	for _, old := range q.sortedJobs(func(j *job.Job) bool { return j.State == job.Pending && j.Hold == from && c.Owns(j) }) {
		j := old.Clone()
		j.Hold = to
		q.put(j)
		changed += taskCount(j)
	}
	return changed
}
