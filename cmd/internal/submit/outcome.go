package submit

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"sloop/cmd/internal/cli"
	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/spool/watch"
)

// Outcome is how far sbatch, salloc or srun came. With none of it set, a failure is a refusal.
type Outcome struct {
	// Job is the one whose end the command has waited for.
	Job job.ID
	// InJob says that srun asked for a step of a job that runs, and Step is the name of one that it got.
	InJob bool
	Step  string
	// Meant says that a failure is the answer to a question, or what the caller brought about.
	Meant bool
}

// Noted makes a command leave word of its failure where a job or a rehearsal is watched.
func Noted(run func(*cli.Call, *Outcome) int) func(*cli.Call) int {
	return func(call *cli.Call) int {
		var o Outcome
		status := run(call, &o)
		if status == 0 || o.Meant {
			return status
		}
		kind, detail := finding.SubmissionRefused, sentences(call.Errors)
		switch {
		case o.Job != 0:
			kind, detail = finding.JobFailed, o.Job.String()
		case o.Step != "":
			kind, detail = finding.StepFailed, o.Step
			if program := missingProgram(call.Args, o.Step); status == int(syscall.ENOENT) && program != "" {
				kind, detail = finding.StepNotFound, program
			}
		case o.InJob:
			kind = finding.StepRefused
		}
		watch.NoteCommand(kind, status, detail, call.Name, call.Args)
		return status
	}
}

// missingProgram returns the argument after which a step is named, if there is no such program.
func missingProgram(args []string, step string) string {
	for at, arg := range args {
		if filepath.Base(arg) == step && (at == 0 || args[at-1] != "-J" && args[at-1] != "--job-name") {
			if _, err := exec.LookPath(arg); err != nil && !errors.Is(err, exec.ErrDot) {
				return arg
			}
			break
		}
	}
	return ""
}

// sentences joins the lines of a refusal. One that begins in lower case goes on from the line before it.
func sentences(lines []string) (text string) {
	for _, line := range lines {
		if first, _ := utf8.DecodeRuneInString(line); text != "" && !unicode.IsLower(first) && !strings.HasSuffix(text, ".") {
			text += "."
		}
		text = strings.TrimSpace(text + " " + line)
	}
	return text
}
