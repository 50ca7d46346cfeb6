// Package steplog owns the lines that Slurm's step daemon writes into the error
// log of a job or a step.
package steplog

import (
	"bytes"
	"errors"
	"fmt"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/release"
)

// FallbackDir is where a process starts whose own directory cannot be entered.
const FallbackDir = "/tmp"

// Line is an error as the log shows it, without its newline.
func Line(v release.Version, now time.Time, text string) string {
	if !v.Has(release.StampsLogLines) {
		return "slurmstepd: error: " + text
	}
	return now.Format("[2006-01-02T15:04:05.000] error: ") + text
}

// ExecFailure says why the program at path could not be run. head is the start
// of that file, or nil if it cannot be read.
func ExecFailure(path string, head []byte, err error) string {
	if rest, script := bytes.CutPrefix(head, []byte("#!")); script && errors.Is(err, syscall.ENOENT) {
		interpreter, _, _ := bytes.Cut(rest, []byte("\n"))
		path = "bad interpreter(" + string(interpreter) + ")"
	}
	return "execve(): " + path + ": " + message.Strerror(err)
}

// ChdirFailure says that a process starts in FallbackDir, and not in dir.
func ChdirFailure(dir string, err error) string {
	return fmt.Sprintf("couldn't chdir to `%s': %s: going to %s instead", dir, message.Strerror(err), FallbackDir)
}

// Cause completes the line of a cancellation.
type Cause string

// The causes that are not a signal.
const (
	TimeLimit   Cause = "DUE TO TIME LIMIT"
	Preemption  Cause = "DUE TO PREEMPTION"
	Requeue     Cause = "DUE TO JOB REQUEUE"
	NodeFailure Cause = "DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS"
	TaskFailure Cause = "DUE TO TASK FAILURE"
)

// Signalled is the cause for SIGTERM or SIGKILL, the two signals that are logged.
func Signalled(signal syscall.Signal) Cause {
	if signal == syscall.SIGKILL {
		return "DUE to SIGNAL Killed"
	}
	return "DUE to SIGNAL Terminated"
}

// CauseOf is the cause for a job that is being ended in this state.
func CauseOf(state job.State) Cause {
	switch state {
	case job.Timeout:
		return TimeLimit
	case job.Preempted:
		return Preemption
	case job.Requeued:
		return Requeue
	case job.NodeFail:
		return NodeFailure
	}
	return Signalled(syscall.SIGTERM)
}

// Cancelled announces the end of a step. That of the batch step is the job's.
func Cancelled(j *job.Job, step job.StepID, node string, now time.Time, cause Cause) string {
	subject := "STEP " + j.ID.String() + "." + step.String()
	if step == job.BatchStep {
		subject = "JOB " + j.ID.String()
	}
	text := fmt.Sprintf("*** %s ON %s CANCELLED AT %s ", subject, node, now.Format("2006-01-02T15:04:05"))
	if !j.Slurm.Has(release.StampsLogLines) && (cause == Signalled(syscall.SIGTERM) || cause == Signalled(syscall.SIGKILL)) {
		return text + "***"
	}
	return text + string(cause) + " ***"
}

// OutOfMemory tells of the processes that a step lost to its memory limit.
func OutOfMemory(id job.ID, step job.StepID, kills int) string {
	plural := "s"
	if kills == 1 {
		plural = ""
	}
	return fmt.Sprintf("Detected %d oom_kill event%s in StepId=%s.%s. Some of the step tasks have been OOM Killed.",
		kills, plural, id, step)
}
