package site

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// LastWrappers returns the last directory of a PATH in which the user has a wrapper
// of their own for one of Slurm's commands, or "". The search ends at a directory
// with the whole set, which is sloop's or a real Slurm's.
func LastWrappers(path string) (last string) {
	for _, dir := range filepath.SplitList(path) {
		has := func(name string) bool { return unix.Access(dir+"/"+name, unix.X_OK) == nil }
		switch {
		case dir == "":
		case has("scontrol") && has("sinfo") && has("sbatch") && has("sacctmgr"):
			return last
		case slices.ContainsFunc([]string{"sbatch", "srun", "salloc", "squeue", "scancel", "sacct"}, has):
			last = dir
		}
	}
	return last
}

// InsertAfter puts dirs into a PATH after one of its directories, or else at its head.
func InsertAfter(path, wrappers, dirs string) string {
	entries := filepath.SplitList(path)
	at := 0
	if wrappers != "" {
		at = slices.Index(entries, wrappers) + 1
	}
	return strings.Join(slices.Insert(entries, at, dirs), ":")
}

// WithCommands puts the directory of sloop's commands into a PATH: ahead of any
// real Slurm, and behind the user's wrappers.
func WithCommands(path, dir string) string { return InsertAfter(path, LastWrappers(path), dir) }
