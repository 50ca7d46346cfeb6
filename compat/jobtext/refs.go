package jobtext

import (
	"errors"
	"math"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// Slurm's bounds on the parts of an id.
const (
	maxNumber    = math.MaxUint32 - 15
	maxComponent = 128
)

// The ends of Slurm's complaints about a part of an id.
const (
	isEmpty   = " must not be an empty string"
	isGarbled = " includes unexpected non-numeric characters"
)

// ParseID reads an id as the reports do: JOB[_TASK|+COMPONENT][.STEP], or a SLUID.
// Unlike job.ParseRef it takes no range of tasks. Its error is in Slurm's words.
func ParseID(text string) (job.Ref, error) {
	sluid, step, stepped := strings.Cut(text, ".")
	if ref, ok := job.ParseSLUID(sluid); ok {
		var err error
		if stepped {
			ref.Step, err = parseStep(step)
		}
		return ref, err
	}
	if strings.HasPrefix(text, "s") {
		return job.Ref{}, errors.New("SLUID is invalid")
	}
	id, rest, err := cutPart(text, "JobID", maxNumber)
	if err != nil {
		return job.Ref{}, err
	}
	if id == 0 {
		return job.Ref{}, errors.New("JobID can not be zero")
	}
	ref := job.Ref{ID: job.ID(id)}
	rest, err = cutMember(&ref, rest)
	if err != nil {
		return job.Ref{}, err
	}
	if step, ok := strings.CutPrefix(rest, "."); ok {
		ref.Step, err = parseStep(step)
	} else if rest != "" {
		err = errors.New("JobID" + isGarbled)
	}
	return ref, err
}

// cutPart reads the number that text begins with, which is the part of that name.
func cutPart(text, name string, most int64) (n int64, rest string, err error) {
	n, rest, ok := unit.LeadingInt(text)
	switch {
	case text == "":
		err = errors.New(name + isEmpty)
	case !ok:
		err = errors.New(name + isGarbled)
	case n < 0:
		err = errors.New(name + " can not be a negative number")
	case n > most:
		err = errors.New(name + " larger than acceptable range")
	}
	return n, rest, err
}

// cutMember narrows ref to the array task or the component that text begins with.
func cutMember(ref *job.Ref, text string) (rest string, err error) {
	var n int64
	if task, ok := strings.CutPrefix(text, "_"); ok && !strings.HasPrefix(task, "[") {
		n, text, err = cutPart(task, "Job Array ID", math.MaxInt64)
		if err != nil {
			return "", err
		}
		ref.Tasks = job.Single(uint32(min(n, math.MaxUint32)))
	}
	offset, ok := strings.CutPrefix(text, "+")
	// Slurm has no words for two of its errors.
	switch _, _, numeric := unit.LeadingInt(offset); {
	case !ok:
		return text, nil
	case ref.Tasks != nil:
		return "", job.Code("Unknown error 2145")
	case offset != "" && !numeric:
		return "", job.Code("Unknown error 2149")
	}
	n, rest, err = cutPart(offset, "HetJob component", maxComponent)
	ref.HetOffset = new(int(n))
	return rest, err
}

// parseStep checks the component of a heterogeneous step, and then passes over it.
func parseStep(text string) (*job.StepID, error) {
	text, component, _ := strings.Cut(text, "+")
	step, named := job.ParseStepID(strings.ToLower(text))
	if strings.EqualFold(text, "TBD") { // a step that still waits, which no report has
		step = maxNumber - 1
	} else if !named || step.Numbered() {
		n, err := parsePart(text, "StepID", maxNumber-1)
		if err != nil {
			return nil, err
		}
		step = job.StepID(n)
	}
	const name = "HetStep component"
	switch n, _, numeric := unit.LeadingInt(component); {
	case component == "":
		return &step, nil
	case !numeric:
		return nil, errors.New(name + isEmpty)
	case n == 0:
		return nil, errors.New(name + " can not be zero")
	}
	_, err := parsePart(component, name, maxComponent)
	return &step, err
}

// parsePart is cutPart for the last part of an id.
func parsePart(text, name string, most int64) (int64, error) {
	n, rest, err := cutPart(text, name, most)
	if err == nil && rest != "" {
		err = errors.New(name + isGarbled)
	}
	return n, err
}
