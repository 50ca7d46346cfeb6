package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/logtail"
)

// tailLines is how much of a failed job's log is shown.
const tailLines = 10

func (t *teller) tellRun(j *job.Job) {
	shares := j.Allocation.Shares
	switch {
	case j.State == job.Running:
		t.say("%s has run for %s, with %s on %s.", name(j), t.elapsed(j), describe(job.Total(shares)), jobtext.NodeList(shares))
	case j.PreemptedBy != 0:
		t.say("%s is suspended to make way for job %d. It resumes when its CPUs are free again.", name(j), j.PreemptedBy)
		return
	default:
		t.say("%s was suspended by an administrator, who can continue it with `scontrol resume %s`.", name(j), j.Ref())
		return
	}
	if j.PreemptedBy != 0 {
		t.say("It must make way for job %d, and is in its grace time.", j.PreemptedBy)
	}
	if j.TimeLimit.Finite() {
		t.say("It reaches its time limit at %s.", t.moment(j.StartTime.Add(j.Suspended+t.cluster.Real(j.TimeLimit.Span()))))
	}
}

func (t *teller) elapsed(j *job.Job) []byte { return unit.AppendShortSpan(nil, j.Elapsed(t.now)) }

func (t *teller) tellEnd(j *job.Job) {
	if j.Allocation == nil {
		t.say("%s never started: %s.", name(j), cmp.Or(j.Cause, neverStarted(j)))
		return
	}
	what, advice := outcome(j)
	if j.Cause != "" {
		what += ": " + j.Cause
	}
	t.say("%s ran for %s and %s.", name(j), t.elapsed(j), what)
	if j.Completing {
		t.say("Some of its processes have yet to end.")
	}
	t.tellMemory(j)
	for _, step := range j.Steps {
		if step.ID.Numbered() && step.State.Ended() && step.State != job.Completed && step.State != job.Cancelled {
			t.say("Step %s (%s) ended %s, with %s.", step.ID, step.Name, step.State, exit(step.Exit))
			break
		}
	}
	if advice != "" {
		t.say("%s", advice)
	}
	t.tellLog(j)
}

func neverStarted(j *job.Job) string {
	switch {
	case j.State == job.Deadline:
		return "it could no longer end by its --deadline"
	case j.Reason == job.ReasonNeverSatisfied:
		return "its dependency could no longer be met"
	case j.State == job.Cancelled:
		return "it was " + cancelled(j)
	}
	return "no nodes could ever provide " + need(j) + " as it asked"
}

func cancelled(j *job.Job) string {
	if j.CancelledBy == j.UID {
		return "cancelled by " + j.User
	}
	return fmt.Sprintf("cancelled by the user with id %d", j.CancelledBy)
}

// outcome completes "it ran and", and says what to do about it.
func outcome(j *job.Job) (what, advice string) {
	switch j.State {
	case job.Completed:
		return "completed", ""
	case job.Cancelled:
		return "was " + cancelled(j), ""
	case job.Timeout:
		return "was stopped at its time limit of " + unit.Limit(j.TimeLimit), "Raise --time, or have --signal warn the job so that it can save its work."
	case job.OutOfMemory:
		return "was killed for using more memory than it may", memoryAdvice(j)
	case job.Preempted:
		return "was preempted" + byJob(j.PreemptedBy), "Use a partition or a QOS whose jobs are not preempted."
	case job.NodeFail:
		return "lost its node", "That is no fault of the job's: submit it again."
	case job.Deadline:
		return "was stopped at its --deadline", ""
	}
	if j.Exit == 0 {
		return "failed", ""
	}
	return "failed with " + exit(j.Exit), shellAdvice(j.Exit)
}

func byJob(id job.ID) string {
	if id == 0 {
		return ""
	}
	return " by job " + id.String()
}

func exit(e job.Exit) string {
	if e.Signal() != 0 {
		return fmt.Sprintf("signal %d (%s)", e.Signal(), e.Signal())
	}
	return fmt.Sprintf("exit code %d", e.Code())
}

func shellAdvice(e job.Exit) string {
	switch e.Code() {
	case 126:
		return "A shell exits so when a command is not executable."
	case 127:
		return "A shell exits so when it cannot find a command."
	}
	return ""
}

func memoryAdvice(j *job.Job) string {
	if slices.ContainsFunc(j.Adaptations, func(a job.Adaptation) bool { return a.Rule == job.RuleMemory }) {
		return "It had all the memory that this host offers."
	}
	switch j.MemoryPer {
	case job.PerCPU:
		return "Raise --mem-per-cpu, or use --mem."
	case job.PerGPU:
		return "Raise --mem-per-gpu."
	}
	return "Raise --mem."
}

func (t *teller) tellMemory(j *job.Job) {
	var peak int64
	for _, step := range j.Steps {
		peak = max(peak, step.PeakMemory, step.MaxRSS)
	}
	used, limit := unit.AppendRounded(nil, float64(peak), unit.One), j.Allocation.HostMemory
	switch {
	case peak > 0 && limit > 0:
		t.say("Its memory peaked at %s, against a limit of %s.", used, unit.Memory(limit))
	case peak > 0:
		t.say("Its memory peaked at %s.", used)
	}
}

func (t *teller) tellLog(j *job.Job) {
	streams := jobtext.Streams(j, true)
	path := cmp.Or(streams.Stderr, streams.Stdout)
	if j.State == job.Completed && j.DerivedExit == 0 {
		return
	}
	if lines := logtail.Lines(path, tailLines); len(lines) > 0 {
		t.say("The end of %s:", path)
		for _, line := range lines {
			// A progress bar redraws its line, and only the last drawing counts.
			line = strings.TrimRight(line, "\r")
			t.say("  | %s", line[strings.LastIndexByte(line, '\r')+1:])
		}
	}
}
