package jobtext

import (
	"cmp"

	"sloop/compat/filename"
	"sloop/compat/job"
)

// CompareSteps orders the steps of a job as Slurm keeps them: the named ones first.
func CompareSteps(a, b *job.Step) int { return cmp.Compare(int32(a.ID), int32(b.ID)) }

// StepFrequency is what a step asked of --cpu-freq. The script has zeros.
func StepFrequency(step *job.Step) Frequency {
	if !step.ID.Numbered() {
		return Frequency{"0", "0", "0"}
	}
	return ParseFrequency(step.CPUFrequency)
}

// StepElapsed is how long a running step has run. A suspension stops its clock.
func StepElapsed(j *job.Job, step *job.Step, now job.Time) job.Span {
	return min(j.Elapsed(now), max(0, now.Whole().Sub(step.StartTime.Whole())))
}

// StepPatterns names a step's files as they were given to srun.
func StepPatterns(step *job.Step) filename.Streams {
	return filename.Streams{Stdin: step.Stdin, Stdout: step.Stdout, Stderr: step.Stderr}
}

// StepPaths makes the StepPatterns absolute, and may expand them for the first task.
func StepPaths(j *job.Job, step *job.Step, expand bool) filename.Streams {
	subject := filename.Subject{Job: j, Step: step.ID}
	if len(step.Shares) > 0 {
		subject.Node = step.Shares[0].Node
	}
	path := func(pattern string) string {
		switch {
		case pattern == "":
			return ""
		case expand:
			pattern = subject.Expand(pattern)
		}
		return filename.Under(step.WorkDir, pattern)
	}
	return filename.Streams{Stdin: path(step.Stdin), Stdout: path(step.Stdout), Stderr: path(step.Stderr)}
}
