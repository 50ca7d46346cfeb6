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
	FailedCommand      FindingKind = "failed-command"
	MissingProgram     FindingKind = "missing-program"
	MissingSource      FindingKind = "missing-source"
	MissingDirectory   FindingKind = "missing-directory"
	MissingEnvironment FindingKind = "missing-environment"
	FailedStep         FindingKind = "failed-step"
	RefusedStep        FindingKind = "refused-step"
	KilledStep         FindingKind = "killed-step"
	RefusedSubmission  FindingKind = "refused-submission"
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
func (f *Findings) Faults() (faults []Finding) {
	for _, one := range f.All() {
		if !one.Remark {
			faults = append(faults, one)
		}
	}
	return faults
}

// With adds a finding, in place unless f is nil. A line has one of each kind, and no remark crowds out a fault.
func (f *Findings) With(one Finding) *Findings {
	if f == nil {
		f = &Findings{}
	}
	if slices.ContainsFunc(f.List, func(other Finding) bool {
		return other.File == one.File && other.Line == one.Line && other.Command == one.Command && other.Kind == one.Kind &&
			(one.Line != 0 || other.Text == one.Text)
	}) {
		return f
	}
	if len(f.List) == MaxFindings {
		f.More++
		remark := slices.IndexFunc(f.List, func(other Finding) bool { return other.Remark })
		if one.Remark || remark < 0 {
			return f
		}
		f.List = slices.Delete(f.List, remark, remark+1)
	}
	f.List = append(f.List, one)
	return f
}

// Clipped bounds the texts of a finding, which come from the job itself.
func (f Finding) Clipped() Finding {
	const longest = 1024
	for _, text := range []*string{(*string)(&f.Kind), &f.File, &f.Command, &f.Text, &f.Fix} {
		*text = (*text)[:min(len(*text), longest)]
	}
	return f
}
