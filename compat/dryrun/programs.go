// Package dryrun has the rules of a dry run: which programs really run, what a
// shell must arrange before a command, and how the calls are told.
package dryrun

import (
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
	utilities = "basename bc date df dirname echo expr false free getconf getent getopt " +
		"hostname id locale lscpu mktemp nproc printenv printf ps pwd readlink realpath seq shuf sync test tput true tty uname " +
		"uptime whoami yes [ " +
		"module ml sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol seff sgather sinfo sloop sprio squeue sreport srun sshare sstat"
	fileUtilities = "awk bunzip2 bzcat bzip2 cat chgrp chmod column comm cp cut dd du envsubst find fold gawk gunzip gzip head install join " +
		"ln md5sum mkdir mkfifo mv nl od paste rev rm rmdir sed sha1sum sha256sum sort split stat tac tail tar tee touch tr " +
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
	// Those of their options that take a word which could pass for a program.
	valued := map[string]string{
		"env": "-u -C --unset --chdir", "time": "-f -o --format --output", "timeout": "-s --signal",
		"xargs": "-I -a -d -E", "stdbuf": "-i -o -e", "ionice": "-c",
	}
	name := argv[0][strings.LastIndexByte(argv[0], '/')+1:]
	operands := 0
	for at := 1; at < len(argv); at++ {
		switch arg := argv[at]; {
		case slices.Contains(strings.Fields(valued[name]), arg):
			at++
		case arg == "" || arg[0] == '-' || strings.Contains(arg, "=") || arg[0] >= '0' && arg[0] <= '9' && !strings.ContainsAny(arg, "_/"):
		case name == "flock" && operands == 0: // its lock comes first
			operands++
		case name == "flock" && argv[at-1] == "-c":
			return -1
		default:
			return at
		}
	}
	return -1
}
