package job

import "slices"

// Finding is something that went wrong inside a job, which the job's state and
// exit code may not show.
type Finding struct {
	Kind FindingKind
	// Remark marks one that is worth telling, and fails no verdict.
	Remark bool
	// File is the script by the user's name for it, and Line its line. Either may be unknown.
	File string
	Line int
	// Command is the command as it is written there.
	Command string
	// Text is one plain sentence without its full stop, and so is Fix, which may be empty.
	Text string
	Fix  string
}

// FindingKind says what went wrong.
type FindingKind string

// The kinds of finding.
const (
	FailedCommand     FindingKind = "failed-command"
	MissingProgram    FindingKind = "missing-program"
	MissingSource     FindingKind = "missing-source"
	MissingDirectory  FindingKind = "missing-directory"
	FailedStep        FindingKind = "failed-step"
	RefusedStep       FindingKind = "refused-step"
	KilledStep        FindingKind = "killed-step"
	RefusedSubmission FindingKind = "refused-submission"
	// StoppedByGuard is for a job that was stopped before it could do harm.
	StoppedByGuard FindingKind = "guard"
	// KilledProcess is a remark on a background process that the job's end killed.
	KilledProcess FindingKind = "killed-process"
	// Unwatched says that failures may have been missed.
	Unwatched FindingKind = "unwatched"
)

// Findings are those of one attempt, in the order in which they happened. A job
// that has none has a nil *Findings, on which the methods work too.
type Findings struct {
	List []Finding
	// More counts those that were left out, past MaxFindings.
	More int
	// Tested are the jobs whose failure this one was told of, by sbatch --wait,
	// srun or salloc, and tested.
	Tested []ID
}

// MaxFindings is how many a job keeps.
const MaxFindings = 20

// All returns the findings and the remarks.
func (f *Findings) All() []Finding {
	if f == nil {
		return nil
	}
	return f.List
}

// Faults returns the findings that are no remarks.
func (f *Findings) Faults() []Finding {
	return slices.DeleteFunc(slices.Clone(f.All()), func(one Finding) bool { return one.Remark })
}
