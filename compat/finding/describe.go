package finding

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"

	"sloop/compat/job"
	"sloop/compat/script"
)

// kind is what sort of finding the incident would be.
func (i *incident) kind() job.FindingKind {
	story := i.story()
	switch story.Kind {
	case NoDirectory, EmptyVariable, Mirroring:
		if story.Flags.Has(Stopped) {
			return job.StoppedByGuard
		}
		return job.MissingDirectory
	case NoEnvironment:
		return job.MissingEnvironment
	case NotFound, StepNotFound:
		return job.MissingProgram
	case StepFailed:
		return job.FailedStep
	case StepKilled:
		return job.KilledStep
	case StepRefused:
		return job.RefusedStep
	case SubmissionRefused:
		return job.RefusedSubmission
	case ProcessKilled:
		return job.KilledProcess
	}
	program := i.command.Innermost().Program()
	subject, problem := i.complaint()
	switch {
	case problem == "not found" || problem == "command not found":
		if subject == "source" || program != "source" && program != "." {
			return job.MissingProgram
		}
		return job.MissingSource
	case program == "source" || program == ".":
		if i.Flags.Has(IsAbsent) || story.Kind == Logged {
			return job.MissingSource
		}
	case program == "cd" || program == "pushd" || story.Kind == Logged && strings.HasPrefix(story.Detail, "cd: "):
		return job.MissingDirectory
	case i.Status == statusNotFound && story.Kind != Logged && i.namesMissingFile():
		return job.MissingProgram
	case problem == noSuchFile && (i.Status == statusNotFound || path.Base(subject) == program || program == "" && len(i.command.Words()) > 0):
		return job.MissingProgram
	}
	return job.FailedCommand
}

// namesMissingFile reports whether the program is given by a path. A status of 127 is then not that of one which it starts.
func (i *incident) namesMissingFile() bool {
	words := i.command.Innermost().Words()
	return len(words) > 0 && strings.Contains(script.Literal(words[0]), "/") && (len(words) > 1 || i.Kind != Failed || i.Flags.Has(IsAbsent))
}

// complaint takes apart what the shell wrote to the log, as "gmx: command not found".
func (i *incident) complaint() (subject, problem string) {
	story := i.story()
	at := strings.LastIndex(story.Detail, ": ")
	if story.Kind != Logged || at < 0 {
		return "", ""
	}
	subject = story.Detail[:at]
	for _, builtin := range []string{"source: ", ".: ", "exec: ", "cd: ", "pushd: ", "cannot open "} {
		subject = strings.TrimPrefix(subject, builtin)
	}
	return subject, story.Detail[at+2:]
}

// word is the nth of the command's words, as the script has it.
func (i *incident) word(n int) string {
	words := strings.Fields(i.command.Innermost().Text())
	if call := i.command.Innermost().Words(); n < len(call) {
		if literal := script.Literal(call[n]); literal != "" {
			return literal
		}
	}
	if n < len(words) {
		return words[n]
	}
	return "a file"
}

func (j *Judge) describe(i *incident, remark bool) job.Finding {
	f := job.Finding{Kind: i.kind(), Remark: remark, File: i.file.File, Line: i.Line}
	if s := i.statement; s != nil {
		f.Line, f.Command = s.First, clip(s.Text())
		if _, subshell := s.Cmd.(*syntax.Subshell); s.Compound() && !subshell && s.Last > s.First {
			f.Command = clip(strings.TrimSpace(i.outline.Lines[s.First-1])) + " ..."
		}
	} else if i.Command != "" {
		f.Command = clip(strings.Join(i.argv(), " "))
	}
	switch {
	case i.file.File == "" || i.Line == 0 && i.statement == nil && i.Kind != Logged:
		f.File, f.Line = "", 0
	case i.file.File == j.Main.Copy:
		f.File, f.Line = j.Main.Name, max(0, f.Line-j.Main.Preamble)
	}
	command := "a command"
	if f.Command != "" {
		command = "`" + f.Command + "`"
	}
	f.Text, f.Fix = j.explain(i, f.Kind, command)
	if i.fate() == script.Printed {
		f.Text += ", and the script only prints its status"
	}
	return f
}

const fixIgnore = "if that is expected, add `|| true` or the comment `# sloop: ignore`"

func (j *Judge) explain(i *incident, kind job.FindingKind, command string) (text, fix string) {
	story := i.story()
	detail := clip(story.Detail)
	subject, _ := i.complaint()
	subject = clip(subject)
	switch kind {
	case job.MissingProgram:
		if story.Kind == NotFound || story.Kind == StepNotFound {
			subject = detail
		}
		name := cmp.Or(subject, i.word(0))
		if name == "source" {
			return "sh has no command source here", "begin the script with #!/bin/bash"
		}
		return "the program " + name + " was not found", "install it or put it on PATH; `sloop run --stub` tries the script without it"
	case job.MissingSource:
		name := cmp.Or(subject, i.word(1))
		if !strings.ContainsAny(name, "/$") {
			return "the file " + name + ", which the script sources, is not here", "put it in the job's directory, or on PATH"
		}
		return "the file " + name + ", which the script sources, is not here", "map its directory with `sloop run --map SITE=HERE`, or in sloop.toml"
	case job.MissingEnvironment:
		if file := i.word(1); strings.HasSuffix(file, "/bin/activate") && len(i.command.Innermost().Words()) == 2 && strings.HasPrefix(detail, "/") {
			return "the environment of " + clip(file) + " is not here", "create it, or name another for " + detail + " under [conda] in sloop.toml"
		}
		return "the conda environment " + detail + " is not here", "create it, or name another for it under [conda] in sloop.toml"
	case job.MissingDirectory, job.StoppedByGuard:
		return j.explainGuard(i, command)
	case job.FailedStep:
		return "the step " + detail + " " + ending(story.Status), "its error is in the job's log; " + fixIgnore
	case job.KilledStep:
		if detail != "" {
			command = "the step " + detail
		}
		return command + " was still at work when the script ended, and was killed", "end the script with `wait`"
	case job.RefusedStep:
		return command + " was refused: " + strings.TrimRight(detail, "."), "mend its options, or ask for more in the job's #SBATCH lines"
	case job.RefusedSubmission:
		return command + " was refused: " + strings.TrimRight(detail, "."), "mend the request: `sloop check` says what is wrong with a script"
	case job.KilledProcess:
		return command + " was still running when the script ended, and was killed", "if it does the job's work, end the script with `wait`"
	}
	switch {
	case story.Kind == Logged:
		return command + " failed: " + detail, "mend that line; " + fixIgnore
	case i.fate() == script.Logged:
		return command + " " + ending(i.Status) + ", which the pipe to tee hides", "put `set -o pipefail` ahead of it; its error is in what tee wrote"
	case i.fate() == script.Piped:
		return command + " " + ending(i.Status) + ", which its pipe hides", "its error is in the job's log; " + fixIgnore
	case i.Kind == BackgroundFailed:
		return command + " " + ending(i.Status) + " in the background", "its error is in its output; " + fixIgnore
	}
	return command + " " + ending(i.Status), "its error is in the job's log; " + fixIgnore
}

func (j *Judge) explainGuard(i *incident, command string) (text, fix string) {
	story := i.story()
	detail := clip(story.Detail)
	if story.Kind == Mirroring {
		return command + " would delete results that the job has not made anew, as " + detail, "install it or put it on PATH"
	}
	if story.Kind == EmptyVariable {
		if detail == "" {
			return command + " has an empty path", "mend what gives it its path"
		}
		if detail[0] <= '9' {
			return command + " has a path that begins with $" + detail + ", an argument that was not given", "give that argument"
		}
		return command + " has a path that begins with $" + detail + ", which is not set",
			"set " + detail + " as the site does: export it, or put it under [variables] in sloop.toml"
	}
	if story.Kind != NoDirectory {
		subject, _ := i.complaint()
		_, dashes, _ := strings.Cut(detail, "can't cd to ")
		detail = cmp.Or(dashes, clip(subject), i.word(1))
	}
	text = "the directory " + detail + " cannot be entered"
	if path.IsAbs(detail) {
		return text, j.MapFix(detail)
	}
	return text, "make it, or submit the job from the directory that has it"
}

func ending(status int) string {
	if status > statusSignal && status < statusSignal+32 {
		return "was killed by " + unix.SignalName(syscall.Signal(status-statusSignal))
	}
	return fmt.Sprintf("failed with status %d", status)
}

// clip keeps a text to a length that a report can show.
func clip(text string) string {
	const most = 200
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
