package finding

import (
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Event is something that may be a finding, as a shell or a Slurm command saw it.
// Whether it is one takes the script's text to tell.
type Event struct {
	Kind   EventKind
	Status int
	// Shell is the one that ran the command, or the nearest that is watched.
	Shell Shell
	// File, Line and Function are where the command stands, if the shell knows.
	// OuterLine is the line of the shell's own script that led there.
	File      string
	Line      int
	Function  string
	OuterLine int
	// Dir is the working directory.
	Dir string
	// Command is as the script has it, and for a Slurm command its arguments, parted by ArgumentEnd.
	Command string
	// Detail depends on the kind.
	Detail string
	Flags  Flags
}

// EventKind says who saw what.
type EventKind string

// The kinds of event.
const (
	// Failed is a command that set -e would have stopped at. Detail has the statuses of its pipeline.
	Failed EventKind = "failed"
	// PipelineFailed is a pipeline that succeeded with these statuses, in Detail.
	PipelineFailed EventKind = "pipeline"
	// BackgroundFailed is a command whose status a plain wait dropped.
	BackgroundFailed EventKind = "background"
	// NotFound has the program's name in Detail.
	NotFound EventKind = "not-found"
	// Logged is a complaint that a shell wrote to the job's log, in Detail.
	Logged EventKind = "logged"
	// LackedFile is a program's own line in the log, in Detail, that says that a file is missing.
	LackedFile EventKind = "lacked-file"
	// NoDirectory is a cd that failed, to Detail. EmptyVariable is a path that begins with the variable Detail.
	NoDirectory   EventKind = "no-directory"
	EmptyVariable EventKind = "empty-variable"
	// NotActivated is a line of the job's log, in Detail, by which conda refuses to activate an environment.
	NotActivated EventKind = "not-activated"
	// Mirroring is an rsync that is about to delete, though a program was missing, as Detail says.
	Mirroring EventKind = "mirroring"
	// NoEnvironment is a conda environment, Detail, that is not here.
	NoEnvironment EventKind = "no-environment"
	// StepFailed and StepKilled have the step's name in Detail, StepNotFound its program's, and the refusals their message.
	StepNotFound      EventKind = "step-not-found"
	StepFailed        EventKind = "step-failed"
	StepKilled        EventKind = "step-killed"
	StepRefused       EventKind = "step-refused"
	SubmissionRefused EventKind = "refused"
	// JobFailed is the failure of the job Detail, which a command has waited for.
	JobFailed EventKind = "job-failed"
	// ProcessKilled is a process that the script left running.
	ProcessKilled EventKind = "process-killed"
)

// Flags are letters.
type Flags string

// The flags.
const (
	// Exiting says that set -e is on, and InSubshell that it ends only a subshell.
	Exiting    Flags = "e"
	InSubshell Flags = "s"
	// IsDirectory and IsAbsent describe the command's last argument, afterwards.
	IsDirectory Flags = "d"
	IsAbsent    Flags = "a"
	// Direct says that the shell itself started the Slurm command.
	Direct Flags = "c"
	// Stopped says that the guard acted.
	Stopped Flags = "g"
)

// Has reports whether f holds a flag.
func (f Flags) Has(flag Flags) bool { return strings.Contains(string(f), string(flag)) }

// Shell is what a shell of a job runs: a file, or else the text of its -c.
type Shell struct {
	File, Text string
	// Trapped says that it reports each command that fails unchecked.
	Trapped bool
}

// ParseShell reads "PID:TRAPPED:FILE", or "PID::-c TEXT".
func ParseShell(text string) (shell Shell, pid int) {
	parts := append(strings.SplitN(text, ":", 3), "", "")
	pid, _ = strconv.Atoi(parts[0]) // 0 is no process
	shell.Trapped = parts[1] != ""
	if inline, ok := strings.CutPrefix(parts[2], "-c "); ok {
		shell.Text = inline
	} else {
		shell.File = parts[2]
	}
	return shell, pid
}

func (s Shell) String() string {
	switch {
	case s.Text != "":
		return "::-c " + s.Text
	case s.Trapped:
		return ":t:" + s.File
	}
	return "::" + s.File
}

// The marks that part a file of events. Shells write it too, and cannot hold a NUL.
const (
	ArgumentEnd = "\x1d"
	eventEnd    = "\x1e"
	fieldEnd    = "\x1f"
)

// MaxEvents is the size in bytes past which no more events are written. Equal ones are written once.
const MaxEvents = 256 << 10

// Encode returns the event as it stands in a file.
func (e *Event) Encode() string {
	fields := []string{
		string(e.Kind), strconv.Itoa(e.Status), string(e.Flags), e.File, strconv.Itoa(e.Line), e.Function, strconv.Itoa(e.OuterLine),
		e.Dir, e.Detail, e.Command, e.Shell.String(),
	}
	plain := strings.NewReplacer(eventEnd, "?", fieldEnd, "?")
	for i, field := range fields {
		fields[i] = plain.Replace(field)
	}
	return strings.Join(fields, fieldEnd) + eventEnd
}

// DecodeEvents reads a file of events.
func DecodeEvents(text string) (events []Event) {
	const fieldCount = 11
	number := func(text string) int {
		n, _ := strconv.Atoi(text) // 0 is unknown
		return n
	}
	for record := range strings.SplitSeq(text, eventEnd) {
		if f := strings.SplitN(record, fieldEnd, fieldCount); len(f) == fieldCount {
			shell, _ := ParseShell(f[10])
			events = append(events, Event{
				Kind: EventKind(f[0]), Status: number(f[1]), Flags: Flags(f[2]), File: f[3], Line: number(f[4]), Function: f[5],
				OuterLine: number(f[6]), Dir: f[7], Detail: f[8], Command: f[9], Shell: shell,
			})
		}
	}
	return events
}

func (e *Event) argv() []string { return strings.Split(e.Command, ArgumentEnd) }

func (e *Event) job() job.ID {
	id, _ := strconv.ParseUint(e.Detail, 10, 32) // 0 is no job
	return job.ID(id)
}
