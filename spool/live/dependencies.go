package live

import (
	"fmt"
	"slices"

	"sloop/compat/job"
)

// This file judges dependencies. dependents.go says when a job is judged again.

const errCircular job.Code = "Circular job dependency"

// verdict is where a condition stands.
type verdict uint8

const (
	unfulfilled verdict = iota
	met
	failed
)

// unmet returns what is left of a job's dependency, whether that can never be
// met, and when time alone may change the answer.
func (q *Queue) unmet(j *job.Job) (left *job.Dependency, never bool, again job.Time) {
	if j.Dependency == nil {
		return nil, false, 0
	}
	if j.Reason == job.ReasonNeverSatisfied && neverSatisfied(j.Dependency) {
		return j.Dependency, true, 0 // as in Slurm, the other conditions stay as they were
	}
	all := j.Dependency.Conditions
	conditions := make([]job.Condition, 0, len(all))
	for _, condition := range all {
		outcome, at := failed, job.Time(0)
		if !condition.Failed {
			outcome, at = q.judge(j, condition)
		}
		again = soonest(again, at)
		switch outcome {
		case met:
			if j.Dependency.Any {
				return nil, false, 0
			}
			continue
		case failed:
			condition.Failed = true
		}
		conditions = append(conditions, condition)
	}
	if len(conditions) == 0 {
		return nil, false, 0
	}
	left = j.Dependency
	if !slices.Equal(conditions, all) {
		left = &job.Dependency{Any: left.Any, Conditions: conditions}
	}
	return left, neverSatisfied(left), again
}

func neverSatisfied(dependency *job.Dependency) bool {
	if dependency.Any {
		return !slices.ContainsFunc(dependency.Conditions, func(c job.Condition) bool { return !c.Failed })
	}
	return slices.ContainsFunc(dependency.Conditions, func(c job.Condition) bool { return c.Failed })
}

func (q *Queue) judge(j *job.Job, c job.Condition) (verdict, job.Time) {
	// Slurm judges a held job when it is released, but for a singleton at submission.
	if submitted := q.jobs[j.ID] != nil; j.Hold != job.NotHeld && (submitted || c.Type != job.Singleton) {
		return unfulfilled, 0
	}
	if c.Type == job.Singleton {
		return q.judgeSingleton(j), 0
	}
	c = q.narrowed(j, c)
	switch {
	case c.Type == job.After:
		return q.judgeStart(j, c)
	case q.unfinishedTarget(c):
		return unfulfilled, 0
	case !asksHowItEnded(c):
		return met, 0
	}
	switch end := q.endOf(c); {
	case end == endUnknown:
		return unfulfilled, 0
	case end == noSuchJob || (end == succeeded) != (c.Type == job.AfterNotOK):
		return met, 0
	}
	return failed, 0
}

func asksHowItEnded(c job.Condition) bool {
	return c.Type == job.AfterOK || c.Type == job.AfterNotOK || c.Type == job.AfterCorr
}

// targetEnd is how the target of a condition has ended.
type targetEnd uint8

const (
	// endUnknown is that of a job whose record is damaged or lost.
	endUnknown targetEnd = iota
	// noSuchJob is that of one that never had a record. As in Slurm, nothing waits for it.
	noSuchJob
	succeeded
	didNotSucceed
)

// endOf is for a target that is over.
func (q *Queue) endOf(c job.Condition) targetEnd {
	t := q.totalsOf(c.Job)
	if c.Task != nil {
		switch o, found := q.taskOutcome(c.Job, *c.Task); {
		case found && o.state == job.Completed:
			return succeeded
		case found:
			return didNotSucceed
		case q.unreadable(c.Job):
			return endUnknown
		case t.whole() || t.dropped > 0:
			return noSuchJob
		}
	}
	switch {
	case c.Task == nil && t.unsuccessful+t.dropped > 0:
		return didNotSucceed
	case t.whole():
		return succeeded
	case c.Type == job.AfterCorr && c.Job > q.meta.LastID:
		return noSuchJob // the other two kinds are refused unless the job exists
	}
	return endUnknown
}

func (q *Queue) judgeStart(j *job.Job, c job.Condition) (verdict, job.Time) {
	if a := q.arrays[c.Job]; a != nil && c.WholeArray && a.pending > 0 {
		return unfulfilled, 0
	}
	var started job.Time
	for target := range q.outcomes(c.Job, c.Task) {
		if target.state == job.Pending {
			return unfulfilled, 0
		}
		started = max(started, target.began)
	}
	if due := started.Add(j.Real(c.Delay.Span())); c.Delay != 0 && due > q.now {
		return unfulfilled, due
	}
	if started == q.now && q.launching() {
		return unfulfilled, atOnce // a start is taken back if this event cannot be written
	}
	return met, 0
}

// unfinishedTarget reports whether something that c names is not over.
func (q *Queue) unfinishedTarget(c job.Condition) bool {
	target := q.jobs[c.Job]
	if c.Task != nil {
		target = q.liveTask(c.Job, *c.Task)
	} else if a := q.arrays[c.Job]; a != nil {
		return a.unfinished() > 0
	}
	return target != nil && !target.Over()
}

func refOf(c job.Condition) job.Ref {
	ref := job.Ref{ID: c.Job}
	if c.Task != nil {
		ref.Tasks = job.Single(*c.Task)
	}
	return ref
}

// resolveDependency checks a dependency that j is about to get, and returns it
// with its targets as Slurm names them.
func (q *Queue) resolveDependency(j *job.Job, asked *job.Dependency) (*job.Dependency, error) {
	if asked == nil || len(asked.Conditions) == 0 {
		return nil, nil
	}
	resolved := &job.Dependency{Any: asked.Any}
	for _, c := range asked.Conditions {
		c.Failed, c.WholeArray = false, false
		if c.Type != job.Singleton {
			if err := q.resolveTarget(j, &c); err != nil {
				return nil, err
			}
		}
		resolved.Conditions = append(resolved.Conditions, c)
	}
	if q.jobs[j.ID] != nil && q.leadsTo(resolved, j, map[job.ID]bool{}) {
		return nil, errCircular
	}
	return resolved, nil
}

// resolveTarget checks the job that c names, and marks an array as one.
func (q *Queue) resolveTarget(j *job.Job, c *job.Condition) error {
	if refOf(*c).Matches(j) {
		return job.ErrDependency
	}
	exists := c.Task == nil && q.arrays[c.Job] != nil
	c.WholeArray = exists
	if !exists {
		for target := range q.outcomes(c.Job, c.Task) {
			exists, c.WholeArray = true, c.Task == nil && target.tasks != nil
			break
		}
	}
	switch {
	case !asksHowItEnded(*c) || q.unfinishedTarget(*c):
	case q.endOf(*c) == endUnknown && (exists || c.Type == job.AfterCorr || q.unreadable(c.Job)):
		return job.Refuse(job.ErrDependency, unknownEnd(c.Job))
	case !exists && c.Type != job.AfterCorr:
		return job.ErrDependency
	}
	return nil
}

func unknownEnd(id job.ID) string {
	return fmt.Sprintf("how job %d ended is unknown, because history is damaged or lacks some of it", id)
}

func (q *Queue) leadsTo(dependency *job.Dependency, j *job.Job, seen map[job.ID]bool) bool {
	for _, c := range dependency.Conditions {
		for _, target := range q.find(refOf(c)) {
			if target.ID == j.ID {
				return true
			}
			if target.Dependency != nil && !seen[target.ID] {
				seen[target.ID] = true
				if q.leadsTo(target.Dependency, j, seen) {
					return true
				}
			}
		}
	}
	return false
}

// userAndName is what the jobs that a singleton waits for have in common with it.
type userAndName struct {
	uid  job.UID
	name string
}

// singletonLine is one user's unfinished jobs of one name.
type singletonLine struct {
	occupying int
	// pending is in ascending order.
	pending []job.ID
	// later are those that wait for their turn, and stand in line by an earlier id than
	// their own: array tasks and components. Some may have stopped waiting.
	later []job.ID
}

// judgeSingleton lets a job go when none of its name runs, and none waits ahead of it.
func (q *Queue) judgeSingleton(j *job.Job) verdict {
	line := q.sameName[userAndName{j.UID, j.Name}]
	if line == nil || line.occupying == 0 && (len(line.pending) == 0 || line.pending[0] >= j.Family()) {
		return met
	}
	return unfulfilled
}

func (q *Queue) indexName(old, j *job.Job) {
	if old != nil && old.Name == j.Name && old.Occupies() == j.Occupies() && old.Over() == j.Over() {
		return
	}
	if !j.Over() {
		q.joinSingletonLine(j)
	}
	if old != nil && !old.Over() {
		q.leaveSingletonLine(old)
	}
}

func (q *Queue) joinSingletonLine(j *job.Job) {
	key := userAndName{j.UID, j.Name}
	line := q.sameName[key]
	if line == nil {
		line = &singletonLine{}
		q.sameName[key] = line
	}
	if j.Occupies() {
		line.occupying++
		return
	}
	i, _ := slices.BinarySearch(line.pending, j.ID)
	line.pending = slices.Insert(line.pending, i, j.ID)
}

func (q *Queue) leaveSingletonLine(j *job.Job) {
	key := userAndName{j.UID, j.Name}
	line := q.sameName[key]
	if j.Occupies() {
		line.occupying--
	} else if i, _ := slices.BinarySearch(line.pending, j.ID); i == 0 {
		line.pending = line.pending[1:]
	} else {
		line.pending = slices.Delete(line.pending, i, i+1)
	}
	switch {
	case line.occupying > 0:
	case len(line.pending) == 0:
		delete(q.sameName, key)
	default:
		if q.jobs[line.pending[0]].Dependency != nil {
			q.markForReview(line.pending[0])
		}
		line.later = slices.DeleteFunc(line.later, func(id job.ID) bool {
			other := q.jobs[id]
			due := other == nil || other.Family() <= line.pending[0]
			if due {
				q.markForReview(id)
			}
			return due
		})
	}
}

// indexSingleton files a job that has been found to wait for others of its name.
func (q *Queue) indexSingleton(j *job.Job) {
	line := q.sameName[userAndName{j.UID, j.Name}]
	if i, filed := slices.BinarySearch(line.later, j.ID); !filed && j.ID != j.Family() {
		line.later = slices.Insert(line.later, i, j.ID)
	}
}
