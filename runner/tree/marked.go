package tree

import (
	"slices"

	"sloop/runner/internal/proc"
)

// Process is a process with the environment that it started with.
type Process struct {
	PID, Parent int
	Environment []string
}

// Marked returns, by id, the processes that this user may inspect and that have
// an entry in their environment that marks picks out.
func Marked(marks func(entry string) bool) []Process {
	var found []Process
	for _, entry := range proc.List() {
		if environment := proc.Environ(entry.PID); slices.ContainsFunc(environment, marks) {
			info, _ := proc.Stat(entry.PID)
			found = append(found, Process{entry.PID, info.Parent, environment})
		}
	}
	slices.SortFunc(found, func(a, b Process) int { return a.PID - b.PID })
	return found
}

// Argv returns the command line of a process, or nil if it has gone.
func Argv(pid int) []string { return proc.Argv(pid) }
