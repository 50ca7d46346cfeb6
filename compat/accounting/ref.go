package accounting

import (
	"errors"
	"math"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// ParseRefs reads the value of -j: jobs, array tasks, components and steps, but
// no ranges of tasks.
func ParseRefs(list string) ([]job.Ref, error) {
	var refs []job.Ref
	for text := range strings.SplitSeq(strings.Trim(list, `"'`), ",") {
		if text == "" {
			continue
		}
		if id, ok := jobtext.ParseSLUID(text); ok {
			refs = append(refs, job.Ref{ID: id, Exact: true})
			continue
		}
		ref, err := job.ParseRef(text)
		if err != nil || strings.ContainsAny(text, "[*") || !startsWithDigit(text) {
			return nil, errors.New("Bad job/step specified: " + text + mistake(text)) //nolint:staticcheck // Slurm's words
		}
		refs = append(refs, ref)
	}
	return refs, nil
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// mistake says what is wrong with an id, after a colon, as far as Slurm does.
func mistake(text string) string {
	const garbled = " includes unexpected non-numeric characters"
	const empty = " must not be an empty string"
	id, rest, _ := unit.LeadingInt(text)
	rest, step, stepped := strings.Cut(rest, ".")
	task, isTask := strings.CutPrefix(rest, "_")
	_, afterTask, _ := unit.LeadingInt(task)
	switch {
	case !startsWithDigit(text):
		return ""
	case id == 0:
		return ": JobID can not be zero"
	case id > math.MaxUint32:
		return ": JobID larger than acceptable range"
	case isTask && task == "":
		return ": Job Array ID" + empty
	case isTask && afterTask != "" && task[0] != '[':
		return ": Job Array ID" + garbled
	case afterTask != "" || !stepped:
		return ": JobID" + garbled
	case step == "":
		return ": StepID" + empty
	}
	return ": StepID" + garbled
}
