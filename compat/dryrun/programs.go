// Package dryrun has the rules of a dry run: which programs really run, what a
// shell must arrange before a command, and how the calls are told.
package dryrun

import (
	"path"
	"slices"
	"strings"
)

// Role is what a dry run does with a program.
type Role uint8

// The roles.
const (
	// StoodIn is recorded, and succeeds.
	StoodIn Role = iota
	// Utility runs.
	Utility
	// FileUtility runs, and is forgiven a file that a stand-in would have made, or data that is not here.
	FileUtility
	// Searcher runs, and is forgiven for finding nothing where the script does not test that.
	Searcher
	// Launcher runs another program, which has a role of its own.
	Launcher
	// Shell is replaced by bash, in which programs can be stood in for.
	Shell
	// Sleep is cut short, and Which finds every program.
	Sleep
	Which
)

// The programs that run.
const (
	utilities = "bc date df echo expr false free getconf getent getopt " +
		"hostname id locale lscpu mktemp nproc printenv printf ps pwd sync test tput true tty uname " +
		"uptime whoami yes [ " +
		"module ml sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol sdiag seff sgather sinfo sloop slurmrestd sprio squeue sreport srun sshare sstat"
	fileUtilities = "awk basename bunzip2 bzcat bzip2 cat chgrp chmod column comm cp cut dd dirname du envsubst find fold gawk gunzip gzip head install join " +
		"ln md5sum mkdir mkfifo mv nl od paste readlink realpath rev rm rmdir sed seq sha1sum sha256sum shuf sort split stat tac tail tar tee touch tr " +
		"truncate uniq unlink unxz unzip wc xz xzcat zcat zip"
	searchers = "cmp diff egrep fgrep grep ls zgrep"
	launchers = "env flock ionice nice nohup setsid stdbuf taskset time timeout xargs"
)

// Utilities lists the programs that a shell may start by itself, with a space on each side of each.
func Utilities() string { return " " + utilities + " " + searchers + " " }

// RoleOf goes by a program's name alone.
func RoleOf(name string) Role {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	switch {
	case among(utilities):
		return Utility
	case among(fileUtilities):
		return FileUtility
	case among(searchers):
		return Searcher
	case among(launchers):
		return Launcher
	case among("bash sh dash ksh zsh"):
		return Shell
	case name == "sleep":
		return Sleep
	case name == "which":
		return Which
	}
	return StoodIn
}

// Launched returns where the program stands in a launcher's command line, or -1.
func Launched(argv []string) int {
	// Those of their options that take a word.
	valued := map[string]string{
		"env": "-u -C --unset --chdir", "time": "-f -o --format --output", "timeout": "-s -k --signal --kill-after",
		"xargs": "-I -a -d -E -n -P -L -s", "stdbuf": "-i -o -e", "ionice": "-c -n", "nice": "-n", "flock": "-w -E",
	}
	name := path.Base(argv[0])
	hasOperand := name == "flock" || name == "timeout" || name == "taskset"
	for at := 1; at < len(argv); at++ {
		switch arg := argv[at]; {
		case slices.Contains(strings.Fields(valued[name]), arg):
			at++
		case name == "flock" && arg == "-c":
			return -1
		case arg == "" || arg[0] == '-' || name == "env" && strings.Contains(arg, "="):
		case hasOperand:
			hasOperand = false
		default:
			return at
		}
	}
	return -1
}

// Interposed returns a utility's command line with stub ahead of each program that it would start.
func Interposed(argv []string, stub string) []string {
	name := path.Base(argv[0])
	if RoleOf(name) == Launcher {
		if at := Launched(argv); at >= 0 {
			return slices.Insert(slices.Clone(argv), at, stub)
		}
	}
	var words []string
	for _, word := range argv {
		switch {
		case name == "flock" && word == "-c":
			words = append(words, "bash", word)
		case name == "find" && (word == "-exec" || word == "-execdir"):
			words = append(words, word, stub)
		default:
			words = append(words, word)
		}
	}
	return words
}

// IsSlip reports whether a command line can only be a slip of the pen, which no cluster has a program for.
func IsSlip(argv []string) bool {
	name := argv[0]
	return strings.HasPrefix(name, "-") || strings.HasPrefix(name, "[") && name != "[" || strings.Contains(name, "=") && !strings.Contains(name, "/") ||
		len(argv) > 1 && argv[1] == "=" && name != "test" ||
		slices.Contains([]string{"SBATCH", "cd", "source", ".", "export", "alias", "set", "ulimit"}, name)
}
