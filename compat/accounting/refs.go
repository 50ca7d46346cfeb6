package accounting

import (
	"fmt"
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// ParseRefs reads the value of -j. Its error is in Slurm's words.
func ParseRefs(list string) ([]job.Ref, error) {
	const bad = "Bad job/step specified: "
	var refs []job.Ref
	for text := range strings.SplitSeq(strings.Trim(list, `"'`), ",") {
		if text == "" {
			continue
		}
		if !strings.ContainsAny(text[:1], "0123456789s") {
			return nil, job.Code(bad + text)
		}
		ref, err := jobtext.ParseID(text)
		if err != nil {
			return nil, fmt.Errorf("%s%s: %w", bad, text, err)
		}
		refs = append(refs, ref)
	}
	return refs, nil
}
