package rehearse

import (
	"cmp"
	"fmt"
	"slices"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// outcome is what became of a job, as far as the verdict goes.
type outcome uint8

const (
	passed outcome = iota
	// cancelled is on purpose, and unneeded is a branch that was not taken.
	cancelled
	unneeded
	// The rest are failures.
	failed
	blocked
	interrupted
	outcomes
)

func (o outcome) String() string {
	return [outcomes]string{"completed", "cancelled", "not needed", "failed", "can never start", "interrupted"}[o]
}

func (o outcome) bad() bool { return o >= failed }

// finding is a job with its outcome.
type finding struct {
	*job.Job
	outcome outcome
	// why is empty for a job that passed.
	why string
}

// tasks is how many jobs the record stands for.
func (f finding) tasks() int { return max(1, f.ArrayTasks.Len()) }

func (f finding) label() string {
	return string(jobtext.AppendID(nil, f.Job, jobtext.DefaultTaskLimit))
}

func (f finding) peakMemory() (peak int64) {
	for _, step := range f.Steps {
		peak = max(peak, step.PeakMemory, step.MaxRSS)
	}
	return peak
}

// runTime is finer than the whole seconds that accounting keeps.
func (f finding) runTime() job.Span {
	if f.Allocation == nil {
		return 0
	}
	return max(0, f.EndTime.Sub(f.StartTime)-f.Suspended)
}

type verdict struct {
	findings []finding
	counts   [outcomes]int
}

func (v *verdict) failed() bool { return v.counts[failed]+v.counts[blocked]+v.counts[interrupted] > 0 }

// judge finds the outcome of each job. leftovers are those that the run itself
// cancelled, as they stood before.
func judge(jobs []*job.Job, leftovers map[job.ID]*job.Job, cutShort bool) *verdict {
	b := branches{waiting: map[job.ID][]*job.Job{}, known: map[job.ID]bool{}}
	for _, j := range jobs {
		if stood := cmp.Or(leftovers[j.ID], j); stood.State == job.Pending || killedForDependency(stood) {
			for _, id := range slices.Compact([]job.ID{j.ID, j.Family()}) {
				b.waiting[id] = append(b.waiting[id], stood)
			}
		}
	}
	v := &verdict{}
	for _, j := range jobs {
		f := finding{Job: j}
		switch left := leftovers[j.ID]; {
		case b.waiting[j.ID] != nil && b.unneeded(cmp.Or(left, j)):
			f.outcome, f.why = unneeded, "its branch was not taken"
		case left != nil && cutShort && left.Reason != job.ReasonNeverSatisfied:
			f.outcome, f.why = interrupted, "it was still "+string(left.State)
		case left != nil || killedForDependency(j):
			f.outcome, f.why = blocked, obstacle(cmp.Or(left, j))
		case j.State == job.Cancelled:
			f.outcome, f.why = cancelled, "it was cancelled on purpose"
		case j.State != job.Completed:
			f.outcome, f.why = failed, failure(j)
		}
		v.findings = append(v.findings, f)
		v.counts[f.outcome] += f.tasks()
	}
	return v
}

func killedForDependency(j *job.Job) bool {
	return j.State == job.Cancelled && j.KillOnInvalidDep == job.Yes && j.Reason == job.ReasonNeverSatisfied
}

// branches tells which of the jobs that never started were not meant to.
type branches struct {
	// waiting has those jobs, under their own ids and their families'.
	waiting map[job.ID][]*job.Job
	known   map[job.ID]bool
}

// unneeded reports whether j waits for a failure that did not come, or for a job that does.
func (b *branches) unneeded(j *job.Job) bool {
	if answer, ok := b.known[j.ID]; ok || j.Dependency == nil {
		return answer
	}
	b.known[j.ID] = false
	untaken := 0
	for _, c := range j.Dependency.Conditions {
		if c.Type == job.AfterNotOK && c.Failed || slices.ContainsFunc(b.waiting[c.Job], b.unneeded) {
			untaken++
		}
	}
	b.known[j.ID] = untaken == len(j.Dependency.Conditions) || untaken > 0 && !j.Dependency.Any
	return b.known[j.ID]
}

func obstacle(j *job.Job) string {
	switch {
	case j.State == job.Suspended:
		return "it was suspended and never resumed"
	case j.Hold != job.NotHeld:
		return "it was held and never released"
	case j.Dependency != nil:
		return "it depends on " + jobtext.Dependency(j)
	}
	return "it waits for " + jobtext.Reason(j)
}

func failure(j *job.Job) string {
	switch {
	case j.Cause != "":
		return j.Cause
	case j.State == job.Timeout:
		return "it reached its time limit"
	case j.State == job.OutOfMemory:
		return "it ran out of memory"
	case j.Allocation == nil:
		return "it never started: " + jobtext.Reason(j)
	case j.State != job.Failed:
		return "it ended as " + string(j.State)
	case j.Exit.Signal() != 0:
		return fmt.Sprintf("it was killed by signal %d", j.Exit.Signal())
	}
	return fmt.Sprintf("it exited with status %d", j.Exit.Code())
}
