package live

import (
	"iter"
	"slices"

	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/spool/wire"
)

// A job that has moved to history still matters to those that depend on it, to a
// command that waits for it, and to the mail about its array. The queue reads no
// file, so it keeps the outcome of such a job for as long as something needs it.
// Its caller reads history only for a need that arises after the job has left.

// archive is what the queue knows of the records in history that one id names.
type archive struct {
	// needs counts the records and the calls that need it.
	needs int
	// loaded is set once outcomes has all that history can tell.
	loaded bool
	// damaged is set if some of history could not be read.
	damaged  bool
	outcomes []outcome
	// byTask has the place in outcomes of each array task with a record of its own.
	byTask map[uint32]int32
	// unsplit has the place of the record of tasks that ended while they waited together, or -1.
	unsplit int
	totals  totals
}

// outcome is what others need to know of a record.
type outcome struct {
	id    job.ID
	exit  job.Exit
	state job.State
	// tasks is set for a record of the array in question.
	tasks job.Indices
	// began is when the job started, or else when it ended.
	began                       job.Time
	over, unsplit, tasksDropped bool
}

func outcomeOf(j *job.Job, id job.ID) outcome {
	o := outcome{id: j.ID, exit: j.Exit, state: j.State, began: j.StartTime, over: j.Over(), unsplit: j.Unsplit, tasksDropped: j.TasksDropped}
	if j.ArrayID == id {
		o.tasks = j.ArrayTasks
	}
	if j.Allocation == nil {
		o.began = max(o.began, j.EndTime)
	}
	return o
}

// totals adds up some of the records that one id names.
type totals struct {
	// jobs counts each array task as one, and size is how many the id was given to.
	jobs, size int
	// unsuccessful counts the records that ended other than as completed, and dropped
	// those that say that some tasks were cancelled without a record.
	unsuccessful, dropped int
}

func (t *totals) add(j *job.Job, id job.ID, sign int) {
	t.jobs, t.size = t.jobs+sign*taskCount(j), max(1, t.size)
	if j.State.Ended() && j.State != job.Completed {
		t.unsuccessful += sign
	}
	switch id {
	case j.HetID:
		t.size = j.HetSize
	case j.ArrayID:
		t.size = j.Array.Tasks.Len()
		if j.TasksDropped {
			t.dropped += sign
		}
	}
}

// whole reports whether no record is missing.
func (t totals) whole() bool { return t.jobs > 0 && t.jobs >= t.size }

func (q *Queue) liveTotals(id job.ID) (t totals) {
	if a := q.arrays[id]; a != nil {
		return a.live
	}
	for _, j := range q.family(id) {
		t.add(j, id, +1)
	}
	return t
}

// totalsOf covers both the queue and history.
func (q *Queue) totalsOf(id job.ID) totals {
	t := q.liveTotals(id)
	if a := q.archived[id]; a != nil {
		t = totals{t.jobs + a.totals.jobs, max(t.size, a.totals.size), t.unsuccessful + a.totals.unsuccessful, t.dropped + a.totals.dropped}
	}
	return t
}

// unreadable reports whether history may hold more of a job than the queue has been told.
func (q *Queue) unreadable(id job.ID) bool {
	a := q.archived[id]
	return a != nil && (a.damaged || !a.loaded) && !q.totalsOf(id).whole()
}

// outcomes yields those of the records that an id names, or one task of it, in no particular order.
func (q *Queue) outcomes(id job.ID, task *uint32) iter.Seq[outcome] {
	return func(yield func(outcome) bool) {
		if task != nil {
			if o, found := q.taskOutcome(id, *task); found {
				yield(o)
			}
			return
		}
		for _, j := range q.family(id) {
			if !yield(outcomeOf(j, id)) {
				return
			}
		}
		if a := q.archived[id]; a != nil {
			slices.Values(a.outcomes)(yield)
		}
	}
}

func (q *Queue) taskOutcome(id job.ID, task uint32) (o outcome, found bool) {
	if j := q.liveTask(id, task); j != nil {
		return outcomeOf(j, id), true
	}
	a := q.archived[id]
	if a == nil {
		return o, false
	}
	if i, ok := a.byTask[task]; ok {
		return a.outcomes[i], true
	}
	if a.unsplit >= 0 && a.outcomes[a.unsplit].tasks.Contains(task) {
		return a.outcomes[a.unsplit], true
	}
	return o, false
}

func (a *archive) add(j *job.Job, id job.ID) {
	switch index, single := j.ArrayTask(); {
	case j.ArrayID != id:
	case !single:
		a.unsplit = len(a.outcomes)
	case a.byTask == nil:
		a.byTask = map[uint32]int32{index: int32(len(a.outcomes))}
	default:
		a.byTask[index] = int32(len(a.outcomes))
	}
	a.outcomes = append(a.outcomes, outcomeOf(j, id))
	a.totals.add(j, id, +1)
}

// namesOf lists the ids that name a record.
func namesOf(j *job.Job) []job.ID { return slices.Compact([]job.ID{j.ID, j.Family()}) }

// keepOutcome is for a record that is about to leave the queue.
func (q *Queue) keepOutcome(j *job.Job) {
	for _, id := range namesOf(j) {
		if a := q.archived[id]; a != nil {
			a.add(j, id)
		}
	}
}

// indexNeeds follows a record from old to j, either of which may be nil.
func (q *Queue) indexNeeds(old, j *job.Job) {
	if old != nil && j != nil && old.Dependency == j.Dependency && old.MailType == j.MailType {
		return
	}
	q.countNeeds(j, +1)
	q.countNeeds(old, -1)
}

func (q *Queue) countNeeds(j *job.Job, sign int) {
	if j == nil {
		return
	}
	if j.MailType != 0 && wholeArray(j) {
		q.countNeed(j.ArrayID, sign)
	}
	if j.Dependency != nil {
		for _, c := range j.Dependency.Conditions {
			q.countNeed(c.Job, sign)
		}
	}
}

func (q *Queue) countNeed(id job.ID, sign int) {
	if id == 0 {
		return
	}
	a := q.archived[id]
	if a == nil {
		a = &archive{loaded: q.nothingArchived(id), unsplit: -1}
		q.archived[id] = a
	}
	a.needs += sign
	if a.needs == 0 {
		delete(q.archived, id)
	}
}

func (q *Queue) nothingArchived(id job.ID) bool {
	return id > q.meta.LastID || q.liveTotals(id).whole()
}

// Need has the queue keep the outcomes of jobs until Unneed, and returns those for
// which history must be read and handed to Load.
func (q *Queue) Need(ids []job.ID) (unloaded []job.ID) {
	for _, id := range ids {
		q.countNeed(id, +1)
		if id != 0 && !q.archived[id].loaded {
			unloaded = append(unloaded, id)
		}
	}
	return unloaded
}

// Unneed undoes a Need.
func (q *Queue) Unneed(ids []job.ID) {
	for _, id := range ids {
		q.countNeed(id, -1)
	}
}

// Unloaded returns the ids for which a queue that was just restored needs Load.
func (q *Queue) Unloaded() (ids []job.ID) {
	for id, a := range q.archived {
		a.loaded = a.loaded || q.nothingArchived(id)
		if !a.loaded {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Load takes the last attempts that history had of some ids, at any time since they
// came to be needed. damaged says that not all of history could be read.
func (q *Queue) Load(ids []job.ID, records []*job.Job, damaged bool) {
	type key struct{ name, record job.ID }
	loading, known := map[job.ID]*archive{}, map[key]bool{}
	for _, id := range ids {
		if a := q.archived[id]; a != nil && !a.loaded {
			loading[id], a.loaded, a.damaged = a, true, damaged
			for _, o := range a.outcomes {
				known[key{id, o.id}] = true
			}
		}
	}
	for _, j := range records {
		if q.jobs[j.ID] != nil || damaged && j.State == job.Requeued {
			continue // it is an earlier attempt
		}
		for _, id := range namesOf(j) {
			if a := loading[id]; a != nil && !known[key{id, j.ID}] {
				a.add(j, id)
			}
		}
	}
}

// NeedsOfSubmission lists the ids that Admit needs.
func NeedsOfSubmission(submission *wire.Submission) (ids []job.ID) {
	for i := range submission.Components {
		ids = appendTargets(ids, submission.Components[i].Dependency)
	}
	return ids
}

// NeedsOfUpdate lists the ids that Update needs.
func NeedsOfUpdate(change *wire.Change) (ids []job.ID) {
	if text := change.Patch.Dependency; text != nil {
		dependency, _ := option.ParseDependency(*text) // Update refuses a bad one
		ids = appendTargets(ids, dependency)
	}
	if change.Patch.MailType != nil {
		for _, ref := range change.Targets {
			ids = append(ids, ref.ID)
		}
	}
	return ids
}

func appendTargets(ids []job.ID, dependency *job.Dependency) []job.ID {
	if dependency != nil {
		for _, c := range dependency.Conditions {
			ids = append(ids, c.Job)
		}
	}
	return ids
}

// endedJob is a job that was over at a time. It may have been requeued since.
type endedJob struct {
	id   job.ID
	time job.Time
}

// nextPurge is when records should next move to history, or 0. It comes a little
// late, so that those of a busy second move together.
func (q *Queue) nextPurge() job.Time {
	if len(q.ended) == 0 {
		return 0
	}
	age := q.cluster.MinJobAge
	return max(q.ended[0].time.Add(age+min(age/10, 5*job.Second)), q.purgeRetry)
}

// Purge is some of what the queue holds, on its way to history.
type Purge struct {
	Jobs []*job.Job
	// Payloads maps families to the payloads that they no longer need.
	Payloads        map[job.ID]job.ID
	KeepEnvironment bool
	// taken is how many of the ended jobs it covers.
	taken int
}

// DuePurge returns the jobs that have been over for MinJobAge, or nil if it is not
// yet time. Purged must come before any other event.
func (q *Queue) DuePurge() *Purge {
	if !q.reached(q.nextPurge()) {
		return nil
	}
	p, seen := &Purge{KeepEnvironment: q.cluster.KeepJobEnvironment}, map[job.ID]bool{}
	for _, e := range q.ended {
		if e.time.Add(q.cluster.MinJobAge) > q.now {
			break
		}
		if j := q.jobs[e.id]; j != nil && j.Over() && j.EndTime == e.time && !seen[j.ID] {
			p.Jobs, seen[j.ID] = append(p.Jobs, j), true
		}
		p.taken++
	}
	p.Payloads = q.departingPayloads(p.Jobs)
	return p
}

// Purged drops the jobs that history now has, or else sets a time to try again.
func (q *Queue) Purged(p *Purge, err error) {
	if err != nil {
		q.logf("cannot move jobs to history: %v", err)
		q.purgeRetry = q.now.Add(job.Minute)
		return
	}
	q.ended = q.ended[p.taken:]
	for _, j := range p.Jobs {
		q.forget(j)
	}
	q.metaChanged = q.metaChanged || len(p.Jobs) > 0
}

// departingPayloads maps the families whose last records are among old to their payloads.
func (q *Queue) departingPayloads(old []*job.Job) map[job.ID]job.ID {
	payloads, tasks := map[job.ID]job.ID{}, map[job.ID]int{}
	for _, j := range old {
		if j.PayloadID == 0 {
			continue
		}
		if a := q.arrays[j.ArrayID]; a != nil {
			tasks[j.ArrayID]++
			if tasks[j.ArrayID] < len(a.members) {
				continue
			}
		}
		payloads[j.Family()] = j.PayloadID
	}
	return payloads
}

// EndedPayloads returns the payloads of the families that are over, for a dispatcher
// that will not be there to delete their environments in time. It is nil if there
// are none, or if environments are kept.
func (q *Queue) EndedPayloads() *Purge {
	ended := q.sortedJobs(func(j *job.Job) bool { return !q.unfinishedTarget(job.Condition{Job: j.Family()}) })
	payloads := q.departingPayloads(ended)
	if len(payloads) == 0 || q.cluster.KeepJobEnvironment {
		return nil
	}
	return &Purge{Payloads: payloads}
}

// DropPayloads follows EndedPayloads, once history has the scripts. The jobs stay in
// the queue, and can no longer be requeued.
func (q *Queue) DropPayloads(p *Purge) {
	for _, old := range q.sortedJobs(func(j *job.Job) bool { return p.Payloads[j.Family()] != 0 }) {
		j := old.Clone()
		j.PayloadID = 0
		q.put(j)
	}
}
