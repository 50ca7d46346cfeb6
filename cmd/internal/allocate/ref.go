package allocate

import (
	"fmt"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// ParseRef is job.ParseRef with the words in which these commands give up.
func ParseRef(text string) (job.Ref, error) {
	ref, err := job.ParseRef(text)
	if err == nil {
		return ref, nil
	}
	id, _, stepped := strings.Cut(text, ".")
	problem := "JobID includes unexpected non-numeric characters"
	if number, _, _ := unit.LeadingInt(id); number == 0 {
		problem = "JobID can not be zero"
	} else if _, err := job.ParseRef(id); stepped && err == nil {
		problem = "StepID includes unexpected non-numeric characters"
	}
	return ref, fmt.Errorf("Bad job/step specified: %s: %s", text, problem) //nolint:staticcheck // Slurm's words
}
