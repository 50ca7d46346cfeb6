package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/offline"
	"sloop/compat/finding"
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
	t.tellFindings(j)
	if j.PreemptedBy != 0 {
		t.say("It must make way for job %d, and is in its grace time.", j.PreemptedBy)
	}
	if j.TimeLimit.Finite() {
		t.say("It reaches its time limit at %s.", t.moment(j.StartTime.Add(j.Suspended+j.Real(j.TimeLimit.Span()))))
	}
}

func (t *teller) elapsed(j *job.Job) []byte { return unit.AppendShortSpan(nil, j.Elapsed(t.now)) }

func (t *teller) tellEnd(j *job.Job) {
	if j.Allocation == nil {
		t.say("%s never started: %s.", name(j), cmp.Or(j.Cause, neverStarted(j)))
		if j.State == job.Failed {
			t.tellGPUPartitions(j)
		}
		return
	}
	what, advice := outcome(j)
	if warned := t.warningAdvice(j); warned != "" {
		advice = warned
	} else if scaled := t.scaleAdvice(j); scaled != "" {
		advice = scaled
	}
	if j.Cause != "" {
		what += ": " + j.Cause
	}
	t.say("%s ran for %s and %s.", name(j), t.elapsed(j), what)
	if j.Completing {
		t.say("Some of its processes have yet to end.")
	}
	t.tellFindings(j)
	t.tellMemory(j)
	toldOfStep := slices.ContainsFunc(j.Findings.All(), func(f job.Finding) bool { return f.Kind == job.FailedStep })
	for _, step := range j.Steps {
		if !toldOfStep && step.ID.Numbered() && step.State.Ended() && step.State != job.Completed && step.State != job.Cancelled {
			t.say("Step %s (%s) ended %s, with %s.", step.ID, step.Name, step.State, exit(step.Exit))
			break
		}
	}
	if advice != "" {
		t.say("%s", advice)
	}
	t.tellLog(j)
}

// tellFindings says what went wrong inside a job, which its state may not show.
func (t *teller) tellFindings(j *job.Job) {
	switch {
	case len(j.Findings.All()) == 0:
		return
	case len(j.Findings.Faults()) == 0:
		t.say("Worth knowing:")
	case j.State == job.Completed:
		t.say("That tells only of its script's exit status. On the way:")
	default:
		t.say("What went wrong in it:")
	}
	for _, f := range j.Findings.All() {
		t.say("  - %s", finding.Describe(f))
		if f.Fix != "" {
			t.say("    fix: %s", f.Fix)
		}
	}
	if j.Findings.More > 0 {
		t.say("  - and %d more", j.Findings.More)
	}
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

// timeUsed is how much of its time limit a job has used.
func (t *teller) timeUsed(j *job.Job) job.Span {
	return job.Span(float64(j.EndTime.Sub(j.StartTime)-j.Suspended) * j.Scale())
}

// scaleAdvice is for a job that reached its time limit early, because time was made to pass faster.
func (t *teller) scaleAdvice(j *job.Job) string {
	limit, scale := j.TimeLimit.Span(), j.Scale()
	if j.State != job.Timeout || scale <= 1 || !j.TimeLimit.Finite() || t.timeUsed(j) < limit*9/10 {
		return ""
	}
	return fmt.Sprintf("Time passed %g times as fast, so that limit was %v of real time. "+
		"Lower the time scale (SLOOP_TIME_SCALE, --time-scale or time_scale), or raise --time.",
		scale, job.Span(float64(limit)/scale).Duration())
}

// warningAdvice is for a job that the signal of its own --signal killed.
func (t *teller) warningAdvice(j *job.Job) string {
	w := j.Warning
	if w == nil || j.State != job.Failed && j.State != job.Completed || !j.TimeLimit.Finite() || t.timeUsed(j) < (j.TimeLimit.Span()-w.Before)*9/10 {
		return ""
	}
	diedOfIt := func(e job.Exit) bool { return e.ShellStatus() == job.KilledBy(w.Signal).ShellStatus() }
	if !diedOfIt(j.Exit) && !slices.ContainsFunc(j.Steps, func(s *job.Step) bool { return diedOfIt(s.Exit) }) {
		return ""
	}
	signal := unit.SignalName(w.Signal)
	text := fmt.Sprintf("%s was the job's own warning, which --signal sends %s before the time limit.", signal, unit.Counted(int(w.Before.Seconds()), "second"))
	if scale := j.Scale(); scale > 1 {
		text += fmt.Sprintf(" Time passed %g times as fast.", scale)
	}
	if w.Signal == syscall.SIGKILL {
		return text + " No program can catch it."
	}
	if w.BatchOnly {
		return text + " It kills a script that has no trap for it, and ends a `wait` with this status."
	}
	return text + " It kills a step whose program does not handle it; with B: it goes to the script."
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
	if j.State == job.Completed && j.DerivedExit == 0 && len(j.Findings.Faults()) == 0 {
		return
	}
	if lines := logtail.Lines(path, tailLines); len(lines) > 0 {
		t.say("The end of %s:", path)
		for _, line := range lines {
			// A progress bar redraws its line, and only the last drawing counts.
			line = strings.TrimRight(line, "\r")
			t.say("  | %s", line[strings.LastIndexByte(line, '\r')+1:])
		}
		t.tellMissingGPU(j, strings.ToLower(strings.Join(lines, "\n")))
	}
}

// tellMissingGPU is for a job that asked for no GPU, and whose log speaks of one.
func (t *teller) tellMissingGPU(j *job.Job, log string) {
	speaks := func(words string) bool { return strings.Contains(log, words) }
	complaints := []string{
		"no cuda", "cuda-capable", "cuda error", "cuda is not available", "cuda_error",
		"nvidia driver", "nvidia-smi has failed", "no gpu", "no devices were found",
	}
	if len(j.GRES) > 0 || !slices.ContainsFunc(complaints, speaks) {
		return
	}
	switch names := offline.GPUPartitions(t.cluster); {
	case names == nil:
	case slices.Contains(names, j.Partitions[0]) || t.cluster.AnyPartition:
		t.say("It asked for no GPU, and so saw none: add --gpus=1.")
	default:
		t.say("It asked for no GPU, and so saw none. %s them: add --partition=%s --gpus=1.", partitionsHave(names), names[0])
	}
}
