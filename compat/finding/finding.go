// Package finding has the rules for what goes wrong inside a job script: what
// counts, what a comment excuses, and how it is told. It does no I/O.
package finding

import (
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Describe returns a finding in one line, as "fit.sh:7: gmx was not found".
func Describe(f job.Finding) string {
	switch {
	case f.File == "":
		return f.Text
	case f.Line == 0:
		return f.File + ": " + f.Text
	}
	return f.File + ":" + strconv.Itoa(f.Line) + ": " + f.Text
}

// Excused reports whether "# sloop: ignore" excuses the command on the lines
// first to last of a script, counted from 1. The comment ends one of those lines,
// or stands alone above them.
func Excused(lines []string, first, last int) bool {
	for _, line := range lines[min(max(first-1, 0), len(lines)):min(max(last, first-1, 0), len(lines))] {
		if hasIgnore(line) {
			return true
		}
	}
	for above := min(first-2, len(lines)-1); above >= 0; above-- {
		line := strings.TrimSpace(lines[above])
		if line != "" && !strings.HasPrefix(line, "#") || strings.HasPrefix(line, "#SBATCH") {
			return false
		}
		if hasIgnore(line) {
			return true
		}
	}
	return false
}

func hasIgnore(line string) bool {
	for _, comment := range strings.Split(line, "#")[1:] {
		if strings.HasPrefix(strings.ToLower(strings.Join(strings.Fields(comment), "")), "sloop:ignore") {
			return true
		}
	}
	return false
}
