package rehearse

import (
	"slices"
	"strings"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/spool/logtail"
)

const tailLines = 15

// tail is the last lines of a file.
type tail struct {
	path  string
	lines []string
}

// tails returns the end of a job's output, and of its errors where those go elsewhere.
func tails(j *job.Job) []tail {
	if j.Kind != job.Batch || j.Allocation == nil {
		return nil
	}
	paths := filename.Paths(j)
	var found []tail
	for _, path := range slices.Compact([]string{paths.Stdout, paths.Stderr}) {
		lines := logtail.Lines(path, tailLines)
		for i, line := range lines {
			// Of a line that a progress bar has redrawn, only the last drawing counts.
			line = strings.TrimRight(line, "\r")
			lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
		}
		if lines != nil {
			found = append(found, tail{path, lines})
		}
	}
	return found
}
