// Package mail owns what --mail-type sends: the messages, under Slurm's
// subjects, and their delivery to a mail program or a local mailbox.
package mail

import (
	"fmt"
	"strings"
	"unicode"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// Event is what a message tells of, in the words of its subject.
type Event string

// The events.
const (
	Began             Event = "Began"
	Ended             Event = "Ended"
	Failed            Event = "Failed"
	Requeued          Event = "Requeued"
	InvalidDependency Event = "Invalid dependency"
	ReachedLimit      Event = "Reached time limit"
	Reached90         Event = "Reached 90% of time limit"
	Reached80         Event = "Reached 80% of time limit"
	Reached50         Event = "Reached 50% of time limit"
)

// Message is one mail about one job.
type Message struct {
	Event Event
	Job   *job.Job
	Time  job.Time
	// Summary is set for a message about a whole array.
	Summary *Summary
	// StderrTail is the end of the job's error log.
	StderrTail string
}

// Subject is one line, whatever the job's name holds.
func (m *Message) Subject() string {
	j := m.Job
	var subject string
	switch index, isTask := j.ArrayTask(); {
	case m.Summary != nil:
		subject = fmt.Sprintf("Slurm Array Summary Job_id=%d_* (%[1]d)", j.ArrayID)
	case isTask:
		subject = fmt.Sprintf("Slurm Array Task Job_id=%d_%d (%d)", j.ArrayID, index, j.ID)
	default:
		subject = fmt.Sprintf("Slurm Job_id=%d", j.ID)
	}
	return oneLine(fmt.Sprintf("%s Name=%s %s%s%s", subject, j.Name, m.Event, m.times(), m.outcome()))
}

func (m *Message) times() string {
	switch {
	case m.Summary != nil, m.Event == InvalidDependency:
		return ""
	case m.Event == Began:
		return ", Queued time " + m.queuedTime()
	}
	return ", Run time " + m.runTime()
}

func (m *Message) queuedTime() string {
	return string(unit.AppendSpan(nil, max(0, m.Job.StartTime.Whole().Sub(m.Job.SubmitTime.Whole()))))
}

func (m *Message) runTime() string { return string(unit.AppendSpan(nil, m.Job.Elapsed(m.Time))) }

func (m *Message) outcome() string {
	switch j := m.Job; {
	case m.Event != Ended && m.Event != Failed:
		return ""
	case m.Summary != nil:
		return ", " + m.Summary.String()
	case j.State == job.Failed && j.Exit.Signal() != 0:
		return fmt.Sprintf(", %s", j.State)
	default:
		return fmt.Sprintf(", %s, ExitCode %d", j.State, j.Exit.Code())
	}
}

// Body is empty, as Slurm's is, unless there is a failure to explain.
func (m *Message) Body() string {
	var body strings.Builder
	if m.Job.Cause != "" {
		fmt.Fprintf(&body, "The job ended because %s.\n\n", m.Job.Cause)
	}
	if m.StderrTail != "" {
		body.WriteString("The last lines of its standard error:\n\n")
		for line := range strings.Lines(m.StderrTail) {
			// Indented, no line can be a command to mail(1), or begin a message in a mailbox.
			body.WriteString("    " + oneLine(strings.TrimSuffix(line, "\n")) + "\n")
		}
	}
	return body.String()
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return ' '
		}
		return r
	}, text)
}
