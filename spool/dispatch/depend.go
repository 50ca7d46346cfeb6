package dispatch

import (
	"slices"

	"sloop/compat/job"
)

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
func (d *Dispatcher) unmet(j *job.Job) (left *job.Dependency, never bool, again job.Time) {
	if j.Dependency == nil {
		return nil, false, 0
	}
	if j.Reason == job.ReasonNeverSatisfied && hopeless(j.Dependency) {
		return j.Dependency, true, 0 // as in Slurm, the other conditions stay as they were
	}
	all := j.Dependency.Conditions
	d.recallAhead(all)
	conditions := make([]job.Condition, 0, len(all))
	for _, condition := range all {
		outcome, at := failed, job.Time(0)
		if !condition.Failed {
			outcome, at = d.judge(j, condition)
		}
		switch again = soonest(again, at); outcome {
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
	if left = j.Dependency; !slices.Equal(conditions, all) {
		left = &job.Dependency{Any: left.Any, Conditions: conditions}
	}
	return left, hopeless(left), again
}

func hopeless(dependency *job.Dependency) bool {
	if dependency.Any {
		return !slices.ContainsFunc(dependency.Conditions, func(c job.Condition) bool { return !c.Failed })
	}
	return slices.ContainsFunc(dependency.Conditions, func(c job.Condition) bool { return c.Failed })
}

func (d *Dispatcher) judge(j *job.Job, c job.Condition) (verdict, job.Time) {
	// Slurm judges a held job when it is released, but for a singleton at submission.
	if submitted := d.jobs[j.ID] != nil; j.Hold != job.NotHeld && (submitted || c.Type != job.Singleton) {
		return unfulfilled, 0
	}
	if c.Type == job.Singleton {
		return d.judgeSingleton(j), 0
	}
	if c = d.narrowed(j, c); c.Type == job.After {
		return d.judgeStart(c)
	}
	if d.unfinishedTarget(c) {
		return unfulfilled, 0
	}
	targets := d.targets(c)
	allOK := !slices.ContainsFunc(targets, func(t *job.Job) bool { return t.State != job.Completed || c.WholeArray && t.TasksDropped })
	switch {
	case len(targets) == 0:
	case c.Type == job.AfterNotOK && allOK, (c.Type == job.AfterOK || c.Type == job.AfterCorr) && !allOK:
		return failed, 0
	}
	return met, 0
}

func (d *Dispatcher) judgeStart(c job.Condition) (verdict, job.Time) {
	if a := d.arrays[c.Job]; a != nil && c.WholeArray && a.pending > 0 {
		return unfulfilled, 0
	}
	var started job.Time
	for _, target := range d.targets(c) {
		if target.State == job.Pending {
			return unfulfilled, 0
		}
		started = max(started, target.StartTime)
		if target.Allocation == nil {
			started = max(started, target.EndTime)
		}
	}
	if due := started.Add(d.cluster.Real(c.Delay.Span())); c.Delay != 0 && due > d.now {
		return unfulfilled, due
	}
	return met, 0
}

// unfinishedTarget is a quick look for something that c names and that is not over.
func (d *Dispatcher) unfinishedTarget(c job.Condition) bool {
	if c.Task != nil {
		return slices.ContainsFunc(d.find(refOf(c)), func(t *job.Job) bool { return !t.Over() })
	}
	if a := d.arrays[c.Job]; a != nil {
		return a.unfinished() > 0
	}
	target := d.jobs[c.Job]
	return target != nil && !target.Over()
}

func refOf(c job.Condition) job.Ref {
	ref := job.Ref{ID: c.Job}
	if c.Task != nil {
		ref.Tasks = job.Single(*c.Task)
	}
	return ref
}

func (d *Dispatcher) targets(c job.Condition) []*job.Job { return d.recall(refOf(c)) }

// resolveDependency checks a dependency that j is about to get, and returns it
// with its targets as Slurm names them.
func (d *Dispatcher) resolveDependency(j *job.Job, asked *job.Dependency) (*job.Dependency, error) {
	if asked == nil || len(asked.Conditions) == 0 {
		return nil, nil
	}
	d.recallAhead(asked.Conditions)
	resolved := &job.Dependency{Any: asked.Any}
	for _, c := range asked.Conditions {
		c.Failed, c.WholeArray = false, false
		if c.Type != job.Singleton {
			if refOf(c).Matches(j) {
				return nil, job.ErrDependency
			}
			if !d.nameTarget(&c) && (c.Type == job.AfterOK || c.Type == job.AfterNotOK) {
				return nil, job.ErrDependency
			}
		}
		resolved.Conditions = append(resolved.Conditions, c)
	}
	if d.jobs[j.ID] != nil && d.leadsTo(resolved, j, map[job.ID]bool{}) {
		return nil, errCircular
	}
	return resolved, nil
}

// nameTarget reports whether the job of c ever existed, and marks an array as one.
func (d *Dispatcher) nameTarget(c *job.Condition) bool {
	if c.Task == nil && d.arrays[c.Job] != nil {
		c.WholeArray = true
		return true
	}
	targets := d.targets(*c)
	c.WholeArray = c.Task == nil && len(targets) > 0 && targets[0].ArrayID == c.Job
	return len(targets) > 0
}

func (d *Dispatcher) leadsTo(dependency *job.Dependency, j *job.Job, seen map[job.ID]bool) bool {
	for _, c := range dependency.Conditions {
		for _, target := range d.find(refOf(c)) {
			if target.ID == j.ID {
				return true
			}
			if target.Dependency != nil && !seen[target.ID] {
				if seen[target.ID] = true; d.leadsTo(target.Dependency, j, seen) {
					return true
				}
			}
		}
	}
	return false
}
