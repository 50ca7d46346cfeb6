package finding

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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
	if first := firstOfChain(command); first != nil && harmless(first, e) { // had a later one failed, it would be reported itself
		return true
	}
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
	case among("grep", "egrep", "fgrep", "zgrep", "diff", "cmp"): // any other status is an error
		return e.Status <= 1 || command.Silenced()
	}
	return among(
		"pgrep", "test", "[", "[[", "read", "shift", "shopt",
		"which", "type", "command", "hash", "ls",
		"kill", "pkill", "killall", "unalias", "ulimit",
		"((", "let", "expr",
	)
}

// firstOfChain returns the A of a subshell that ends with "A && B", or nil.
func firstOfChain(command *script.Statement) *script.Statement {
	subshell, ok := command.Cmd.(*syntax.Subshell)
	if !ok || len(subshell.Stmts) == 0 {
		return nil
	}
	var first *script.Statement
	for list, ok := subshell.Stmts[len(subshell.Stmts)-1].Cmd.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt; list, ok = list.X.Cmd.(*syntax.BinaryCmd) {
		first = &script.Statement{Stmt: list.X}
	}
	return first
}

// harmlessInPipe is for a member whose status a later one has hidden. One whose reader
// may leave early has many ways to fail, and one that is silenced was expected to.
func harmlessInPipe(member *script.Statement) bool {
	later := member.Pipeline[slices.Index(member.Pipeline, member.Stmt)+1:]
	return member.Compound() || member.Silenced() || onPurpose(member) || slices.ContainsFunc(later, func(stmt *syntax.Stmt) bool {
		reader := &script.Statement{Stmt: stmt}
		return reader.Program() == "head" || strings.Contains(reader.Text(), " -q") || strings.Contains(reader.Text(), " -m")
	})
}

// onPurpose reports whether failing is all that a command is for, so that no work is lost with it.
func onPurpose(command *script.Statement) bool {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(command.Innermost().Text()))
	last := len(words) - 1
	switch {
	case last < 0:
		return false
	case path.Base(words[last]) == "false":
		return last == 0 || words[0] == "srun"
	}
	return last > 0 && (words[last-1] == "exit" || words[last-1] == "return") && (last == 1 || words[last-2] == "-c")
}
