package live

import (
	"errors"
	"maps"
	"slices"

	"sloop/compat/job"
	"sloop/spool/sched"
	"sloop/spool/sched/place"
	"sloop/spool/store"
	"sloop/spool/wire"
)

// Update changes jobs and steps as `scontrol update` asks.
func (q *Queue) Update(c *Caller, change *wire.Change) wire.Outcomes {
	answer := q.once(c, func() store.Answer { return store.Answer{Failures: q.updateEach(c, change).Failures} })
	return wire.Outcomes{Failures: answer.Failures}
}

func (q *Queue) updateEach(c *Caller, change *wire.Change) (outcomes wire.Outcomes) {
	q.SetGroups(c.UID, c.Groups)
	for i, ref := range change.Targets {
		q.tryEach(&outcomes, i, ref, q.separateNamed(c, ref, q.find(ref)), func(j *job.Job) error {
			return q.updateRecord(c, ref, j, &change.Patch)
		})
	}
	return outcomes
}

func (q *Queue) updateRecord(c *Caller, ref job.Ref, j *job.Job, p *job.Patch) error {
	switch {
	case !c.Owns(j):
		return job.ErrInvalidUser
	case p.Throttle != nil && (j.ArrayID != ref.ID || ref.Tasks != nil):
		return job.Refuse(job.ErrNotSupported, "Update of ArrayTaskThrottle is only allowed on ArrayJobId")
	case j.State.Ended() && j.Unsplit && p.Throttle != nil:
		return nil
	case j.State.Ended():
		return job.ErrJobFinished
	case ref.Step != nil:
		return q.limitStep(j.Clone(), *ref.Step, p.TimeLimit)
	}
	return q.applyPatch(c, j, p)
}

func (q *Queue) applyPatch(c *Caller, j *job.Job, p *job.Patch) error {
	if j.Cron != "" {
		return errCronJob
	}
	a := jobUpdate{q: q, caller: c, patch: p, before: j, job: j.Clone()}
	refusal := a.make(a.edits()...)
	if err := a.conclude(); err != nil {
		return err
	}
	if refusal == nil && (a.job.CPUs > 0 || p.Partitions != nil) {
		refusal = q.checkCPUsExist(a.job)
	}
	if asked := &a.job.Asked; refusal != nil && !q.cluster.Open {
		// Slurm brings ReqTRES up to date last of all.
		asked.CPUs, asked.Memory, asked.Nodes, asked.GPUs = j.Asked.CPUs, j.Asked.Memory, j.Asked.Nodes, j.Asked.GPUs
	}
	if a.kept != nil {
		q.shrink(a.job, func(node string) bool { return slices.Contains(a.kept, node) })
	}
	q.put(a.job)
	if a.job.Occupies() {
		q.tell(a.job, wire.Order{Update: a.job})
		q.replan = q.replan || p.Licenses != nil
	}
	if p.Dependency != nil {
		q.findPartners(a.job)
	}
	if j.Array != nil && j.Array.Throttle != a.job.Array.Throttle {
		q.shareThrottle(a.job)
	}
	return refusal
}

// shareThrottle gives all of an array the throttle of one record. The tasks that have
// ended need it too, in case they are requeued.
func (q *Queue) shareThrottle(from *job.Job) {
	for _, task := range q.find(job.Ref{ID: from.ArrayID}) {
		if task.Array.Throttle != from.Array.Throttle {
			q.edit(task, func(j *job.Job) { j.Array = from.Array })
		}
	}
}

// limitStep changes a step's time limit, which its job's own still bounds.
func (q *Queue) limitStep(j *job.Job, id job.StepID, limit *job.Minutes) error {
	live := liveStep(j, id)
	if live == nil || limit == nil {
		return job.ErrInvalidJobID
	}
	step := *live
	step.TimeLimit = *limit
	q.addStep(j, &step)
	q.put(j)
	q.tell(j, wire.Order{Update: j})
	return nil
}

// jobUpdate is a patch on its way into one record. As in Slurm, its parts are
// made one by one in a fixed order, and those before a refused one stay.
type jobUpdate struct {
	q      *Queue
	caller *Caller
	patch  *job.Patch
	// job is the copy of before that is being changed.
	before, job *job.Job
	// resized is set once the request's size has to be worked out again.
	resized bool
	// kept names the nodes of a running job that gives up its others.
	kept []string
}

// edit is one part of a patch. Its change is nil if the patch lacks that part.
type edit struct {
	traits trait
	change func() error
}

// trait is something that holds for an edit.
type trait uint8

const (
	// whilePending is an edit that a job takes only before it starts.
	whilePending trait = 1 << iota
	// privileged is one that only an administrator may make.
	privileged
	// naming is one that names something, which the cluster must have.
	naming
	// sizing is one that bears on the size of the request.
	sizing
)

// with makes an edit of a value, which may be nil.
func with[T any](traits trait, value *T, change func(T) error) edit {
	if value == nil {
		return edit{}
	}
	return edit{traits, func() error { return change(*value) }}
}

// assign makes an edit that only stores a value, which may be nil.
func assign[T any](traits trait, value, field *T) edit {
	return with(traits, value, func(value T) error { *field = value; return nil })
}

// note makes an edit that keeps a text, which may be nil.
func (a *jobUpdate) note(traits trait, text *string, note job.Note) edit {
	return with(traits, text, func(text string) error { a.ownNotes()[note] = text; return nil })
}

// ownNotes gives the job a map of notes that may be written to.
func (a *jobUpdate) ownNotes() map[job.Note]string {
	notes := map[job.Note]string{}
	maps.Copy(notes, a.job.Notes)
	a.job.Notes = notes
	return notes
}

// make stops at the first edit that is refused, of which it leaves nothing.
func (a *jobUpdate) make(edits ...edit) error {
	for _, e := range edits {
		if e.change == nil {
			continue
		}
		saved := *a.job
		if err := a.try(e); err != nil {
			*a.job = saved
			return err
		}
		a.resized = a.resized || e.traits&(naming|sizing) != 0
	}
	return nil
}

func (a *jobUpdate) try(e edit) error {
	switch {
	case e.traits&whilePending != 0 && a.job.State != job.Pending:
		return job.ErrNotPending
	case e.traits&privileged != 0 && !a.caller.Admin:
		return job.ErrAccessDenied
	}
	if err := e.change(); err != nil || e.traits&naming == 0 {
		return err
	}
	return a.admit(a.job.Clone(), sched.Admission{NamesOnly: true})
}

// checkOnly makes an edit that is refused as e would be, and changes nothing.
func (a *jobUpdate) checkOnly(e edit) edit {
	if e.change == nil {
		return e
	}
	return edit{change: func() error {
		defer func(saved job.Job) { *a.job = saved }(*a.job)
		return a.try(e)
	}}
}

// admit checks a changed request, and fills in what follows from it.
func (a *jobUpdate) admit(j *job.Job, how sched.Admission) error {
	if err := j.Validate(); err != nil {
		return err
	}
	how.Update, how.Strict = true, a.caller.Strict
	err := sched.Admit(a.q.view(), j, how, a.q.now)
	if code, ok := errors.AsType[job.Code](err); ok && !how.Strict {
		return code // Slurm gives the details of a refusal only at submission
	}
	return err
}

// conclude checks the edits that were made as a whole. If it fails, none may stay.
func (a *jobUpdate) conclude() error {
	if !a.resized || a.job.State != job.Pending {
		return a.job.Validate()
	}
	if j := a.job; a.q.cluster.Open {
		// Pretend nodes are as large as is asked, so a total is spread evenly over them.
		if a.patch.CPUs != nil {
			j.MinCPUsPerNode = place.CeilDiv(j.CPUs, max(1, j.MinNodes))
		}
		j.CPUs = 0
		return a.admit(a.job, sched.Admission{NamesOnly: true})
	}
	// What Slurm shows of the nodes does not follow from the total of CPUs.
	cpus := a.job.CPUs
	a.job.CPUs = 0
	err := a.admit(a.job, sched.Admission{NamesOnly: true})
	a.job.CPUs = cpus
	a.job.Asked = a.shownSize()
	return err
}
