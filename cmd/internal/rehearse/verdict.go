package rehearse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	// handled is a failure that the job's caller was told of, and tested.
	handled
	// The rest are failures.
	failed
	blocked
	interrupted
	outcomes
)

func (o outcome) String() string {
	return [outcomes]string{"completed", "cancelled", "not needed", "handled", "failed", "can never start", "interrupted"}[o]
}

func (o outcome) bad() bool { return o >= failed }

// judged is a job with its outcome.
type judged struct {
	*job.Job
	outcome outcome
	// why is empty for a job that passed.
	why string
}

// tasks is how many jobs the record stands for.
func (f judged) tasks() int { return max(1, f.ArrayTasks.Len()) }

func (f judged) label() string {
	return string(jobtext.AppendID(nil, f.Job, jobtext.DefaultTaskLimit))
}

func (f judged) peakMemory() (peak int64) {
	for _, step := range f.Steps {
		peak = max(peak, step.PeakMemory, step.MaxRSS)
	}
	return peak
}

// runTime is finer than the whole seconds that accounting keeps.
func (f judged) runTime() job.Span {
	if f.Allocation == nil {
		return 0
	}
	return max(0, f.EndTime.Sub(f.StartTime)-f.Suspended)
}

type verdict struct {
	jobs   []judged
	counts [outcomes]int
	// own are the findings of the command itself.
	own []job.Finding
	// dry is set for a dry run.
	dry *dryRecord
}

func (v *verdict) failed() bool {
	return v.counts[failed]+v.counts[blocked]+v.counts[interrupted]+len(v.own) > 0
}

// firstFailed reports whether the first job, or a task or a component of it, has failed by Slurm's own account.
func (v *verdict) firstFailed() bool {
	first := slices.MinFunc(v.jobs, func(a, b judged) int { return cmp.Compare(a.Family(), b.Family()) }).Family()
	return slices.ContainsFunc(v.jobs, func(j judged) bool { return j.Family() == first && j.outcome.bad() && j.State != job.Completed })
}

// judge finds the outcome of each job. leftovers are those that the run itself
// cancelled, as they stood before.
func judge(jobs []*job.Job, leftovers map[job.ID]*job.Job, cutShort bool, own *job.Findings) *verdict {
	b := branches{waiting: map[job.ID][]*job.Job{}, known: map[job.ID]bool{}}
	for _, j := range jobs {
		if stood := cmp.Or(leftovers[j.ID], j); stood.State == job.Pending || killedForDependency(stood) {
			for _, id := range slices.Compact([]job.ID{j.ID, j.Family()}) {
				b.waiting[id] = append(b.waiting[id], stood)
			}
		}
	}
	v, tested := &verdict{own: own.Faults()}, testedJobs(jobs, own)
	for _, j := range jobs {
		f := judged{Job: j}
		switch left := leftovers[j.ID]; {
		case b.waiting[j.ID] != nil && b.unneeded(cmp.Or(left, j)):
			f.outcome, f.why = unneeded, "its branch was not taken"
		case left != nil && cutShort && left.Reason != job.ReasonNeverSatisfied:
			f.outcome, f.why = interrupted, "it was still "+string(left.State)
		case left != nil || killedForDependency(j):
			f.outcome, f.why = blocked, obstacle(cmp.Or(left, j))
		case j.State != job.Completed && tested[j.Family()]:
			f.outcome, f.why = handled, "its caller was told that it failed, and tested that"
		case j.Findings.Faults() != nil && (j.State == job.Completed || j.State == job.Cancelled):
			f.outcome, f.why = failed, "it ended as "+string(j.State)+", but not all of its work ran"
		case j.State == job.Cancelled:
			f.outcome, f.why = cancelled, "it was cancelled on purpose"
		case j.State != job.Completed:
			f.outcome, f.why = failed, failure(j)
		}
		v.jobs = append(v.jobs, f)
		v.counts[f.outcome] += f.tasks()
	}
	return v
}

// testedJobs are those whose failure a job or the command has tested.
func testedJobs(jobs []*job.Job, own *job.Findings) map[job.ID]bool {
	tested := map[job.ID]bool{}
	note := func(findings *job.Findings) {
		if findings != nil {
			for _, id := range findings.Tested {
				tested[id] = true
			}
		}
	}
	note(own)
	for _, j := range jobs {
		note(j.Findings)
	}
	return tested
}

// cause is one reason for a verdict to fail.
type cause struct {
	job.Finding
	// who is the job, or the command.
	who string
}

// causes lists them with the likeliest first: what failed earliest, ahead of what that held up.
func (v *verdict) causes() (causes []cause) {
	for _, f := range v.own {
		causes = append(causes, cause{f, "the command"})
	}
	for _, j := range v.failures() {
		faults := j.Findings.Faults()
		if faults == nil {
			faults = []job.Finding{{File: j.script(), Text: j.why, Fix: j.remedy()}}
		}
		// A mkdir fails for the same reason as the cd after it, and only the guard's finding says why.
		if len(faults) > 1 && strings.HasPrefix(faults[0].Command, "mkdir ") && faults[1].Kind == job.StoppedByGuard {
			faults = slices.Concat(faults[1:2], faults[:1], faults[2:])
		}
		for _, f := range faults {
			causes = append(causes, cause{f, "job " + j.label() + " (" + j.Name + ")"})
		}
	}
	return causes
}

func (v *verdict) failures() []judged {
	bad := slices.DeleteFunc(slices.Clone(v.jobs), func(j judged) bool { return !j.outcome.bad() })
	slices.SortStableFunc(bad, func(a, b judged) int {
		return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.StartTime.Whole(), b.StartTime.Whole()))
	})
	return bad
}

func (f judged) script() string {
	if f.Kind != job.Batch {
		return ""
	}
	return f.Command
}

// remedy is the fix for a job that has no finding to give one.
func (f judged) remedy() string {
	switch {
	case f.outcome == blocked:
		return "mend what it waits for"
	case f.outcome == interrupted:
		return ""
	case f.State == job.Timeout:
		return "raise its --time"
	case f.State == job.OutOfMemory:
		return "raise its --mem"
	case f.Kind == job.Batch && f.Allocation != nil:
		return "read the end of its log, below"
	}
	return ""
}

// rules are those by which the job was adapted.
func (f judged) rules() (rules []job.Rule) {
	for _, adaptation := range f.Adaptations {
		rules = append(rules, adaptation.Rule)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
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

func (v *verdict) stoppedByGuard() bool {
	return slices.ContainsFunc(v.own, func(f job.Finding) bool { return f.Kind == job.StoppedByGuard })
}
