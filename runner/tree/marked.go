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

// WithDescendants returns the ids of processes, and of all below them, which may have cleared their environments.
func WithDescendants(processes []Process) (pids []int) {
	children := map[int][]int{}
	for _, entry := range proc.List() {
		info, _ := proc.Stat(entry.PID) // one that has gone is nobody's child
		children[info.Parent] = append(children[info.Parent], entry.PID)
	}
	for _, p := range processes {
		pids = append(pids, p.PID)
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
		delete(children, pids[i])
	}
	return pids
}

// Argv returns the command line of a process, or nil if it has gone.
func Argv(pid int) []string { return proc.Argv(pid) }
