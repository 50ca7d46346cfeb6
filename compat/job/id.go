package job

import (
	"strconv"
	"strings"
)

// ID is a job's raw id. Ids start at 1 and are never reused.
type ID uint32

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// Ref names jobs as users do: "12", "12_3", "12_[1-4]", "12+1", "12.0".
type Ref struct {
	ID ID
	// Tasks narrows an array to some of its tasks.
	Tasks Indices
	// HetOffset narrows a heterogeneous job to one component.
	HetOffset *int
	// Step narrows the job to one step.
	Step *StepID
	// Exact names the one record with this raw id, and not its family.
	Exact bool
	// Serial, from a SLUID, narrows it to one attempt.
	Serial int64
}

// Matches reports whether r names j, or any of the tasks that j stands for.
func (r Ref) Matches(j *Job) bool {
	switch {
	case r.Serial != 0:
		return r.Serial == Serial(j.ID, j.Restarts)
	case r.Tasks != nil:
		if j.ArrayID != r.ID {
			return false
		}
		few, many := r.Tasks, j.ArrayTasks
		if few.Len() > many.Len() {
			few, many = many, few
		}
		for index := range few.All() {
			if many.Contains(index) {
				return true
			}
		}
		return false
	case r.HetOffset != nil:
		return j.HetID == r.ID && j.HetOffset() == *r.HetOffset
	}
	return j.ID == r.ID || !r.Exact && j.Family() == r.ID
}

// maxRefTasks bounds the tasks that one Ref may list, as Slurm bounds an array.
const maxRefTasks = 4_000_001

// ParseRef reads "12", "12_3", "12_[1-4,7]", "12_*", "12+1" or a SLUID, with or without
// a step such as ".0" or ".batch". Its error is ErrInvalidJobID.
func ParseRef(text string) (Ref, error) {
	var ref Ref
	text, stepText, hasStep := strings.Cut(text, ".")
	ok := true
	if named, isSLUID := ParseSLUID(text); isSLUID {
		ref, text = named, named.ID.String()
	} else if id, tasks, found := strings.Cut(text, "_"); found {
		text = id
		if tasks != "*" {
			ref.Tasks, ok = parseTasks(tasks)
		}
	} else if id, offsetText, found := strings.Cut(text, "+"); found {
		offset, err := strconv.ParseUint(offsetText, 10, 16)
		text, ref.HetOffset, ok = id, new(int(offset)), err == nil
	}
	if hasStep {
		step, known := ParseStepID(stepText)
		ref.Step, ok = &step, ok && known
	}
	id, err := strconv.ParseUint(text, 10, 32)
	if !ok || err != nil || id == 0 {
		return Ref{}, ErrInvalidJobID
	}
	ref.ID = ID(id)
	return ref, nil
}

// ParseStepID reads a step's number or name.
func ParseStepID(text string) (StepID, bool) {
	for _, named := range []StepID{BatchStep, ExternStep, InteractiveStep} {
		if text == named.String() {
			return named, true
		}
	}
	number, err := strconv.ParseUint(text, 10, 32)
	return StepID(number), err == nil && StepID(number).Numbered()
}

// parseTasks reads "3", "1-4,7" or "[1-9:2%3]". A throttle, as squeue prints it, is passed over.
func parseTasks(text string) (Indices, bool) {
	if inside, bracketed := strings.CutPrefix(text, "["); bracketed {
		text, bracketed = strings.CutSuffix(inside, "]")
		if !bracketed {
			return nil, false
		}
		text, _, _ = strings.Cut(text, "%")
	}
	var indices []uint32
	for item := range strings.SplitSeq(text, ",") {
		run, ok := parseRun(item)
		if !ok || len(indices)+run.len() > maxRefTasks {
			return nil, false
		}
		for index := range (Indices{run}).All() {
			indices = append(indices, index)
		}
	}
	return IndicesOf(indices), true
}

func parseRun(text string) (Run, bool) {
	text, stepText, stepped := strings.Cut(text, ":")
	firstText, lastText, ranged := strings.Cut(text, "-")
	if !ranged {
		lastText = firstText
	}
	if !stepped {
		stepText = "1"
	}
	first, firstErr := strconv.ParseUint(firstText, 10, 32)
	last, lastErr := strconv.ParseUint(lastText, 10, 32)
	step, stepErr := strconv.ParseUint(stepText, 10, 32)
	ok := firstErr == nil && lastErr == nil && stepErr == nil && first <= last && step > 0
	return Run{uint32(first), uint32(last), uint32(step)}, ok
}

// String is r as ParseRef reads it.
func (r Ref) String() string {
	text := r.ID.String()
	switch {
	case r.Serial != 0:
		text = spellSerial(r.Serial)
	case r.Tasks.Len() == 1:
		text += "_" + r.Tasks.String()
	case r.Tasks != nil:
		text += "_[" + r.Tasks.String() + "]"
	case r.HetOffset != nil:
		text += "+" + strconv.Itoa(*r.HetOffset)
	}
	if r.Step != nil {
		text += "." + r.Step.String()
	}
	return text
}

// Ref names j and no other record.
func (j *Job) Ref() Ref {
	switch {
	case j.ArrayID != 0:
		return Ref{ID: j.ArrayID, Tasks: j.ArrayTasks}
	case j.HetID != 0:
		return Ref{ID: j.HetID, HetOffset: new(j.HetOffset())}
	}
	return Ref{ID: j.ID}
}

// Label is what users call j: "12", "12_3", "12+1", or "12_[4-9]" for the
// waiting tasks of an array.
func (j *Job) Label() string {
	if j.Unsplit {
		return j.ArrayID.String() + "_[" + j.ArrayTasks.String() + "]"
	}
	return j.Ref().String()
}

// SplitRefs splits a list such as "12,13_[1,3]" at the commas outside brackets.
func SplitRefs(list string) []string {
	var texts []string
	start, bracketed := 0, false
	for i := range len(list) {
		switch c := list[i]; {
		case c == '[' || c == ']':
			bracketed = c == '['
		case c == ',' && !bracketed:
			texts, start = append(texts, list[start:i]), i+1
		}
	}
	return append(texts, list[start:])
}
