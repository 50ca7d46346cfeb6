package finding

import (
	"slices"

	"sloop/compat/script"
)

// The statuses of a shell.
const (
	statusCannotRun = 126
	statusNotFound  = 127
	statusSignal    = 128
	statusSIGPIPE   = statusSignal + 13
)

// harmless is the one table of the failures that are an answer, or lose nothing.
func harmless(command *script.Statement, e *Event) bool {
	command = command.Innermost()
	program := command.Program()
	among := func(programs ...string) bool { return slices.Contains(programs, program) }
	switch {
	case e.Status == statusSIGPIPE:
		return true
	case among("wait"): // a signal ended the wait or the process, or that had been waited for
		return e.Status > statusSignal || e.Status == statusNotFound && e.Kind == Failed
	case e.Status == statusNotFound || e.Status == statusCannotRun:
		return false
	case among("mkdir"):
		return e.Flags.Has(IsDirectory)
	case among("rm", "rmdir", "unlink"):
		return e.Flags.Has(IsAbsent)
	case among("source", "."): // the status is that of the file's last command, which answers for itself
		return e.Kind == Failed && !e.Flags.Has(IsAbsent)
	}
	return among(
		"grep", "egrep", "fgrep", "zgrep", "pgrep", "diff", "cmp", "test", "[", "[[", "read", "shift", "shopt",
		"which", "type", "command", "hash", "ls",
		"kill", "pkill", "killall", "unalias", "ulimit",
		"((", "let", "expr",
	)
}
