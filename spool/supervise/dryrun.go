package supervise

import (
	"os"
	"path/filepath"
	"slices"

	"sloop/compat/dryrun"
	"sloop/compat/job"
	"sloop/compat/script"
	"sloop/runner"
	"sloop/spool/stub"
	"sloop/spool/supervise/standin"
)

// stubbedScript returns the command line of a script in a dry run, or nil if that is the usual one.
func (a *attempt) stubbedScript(interpreter script.Interpreter, argv []string) []string {
	switch {
	case a.rehearsal.Stub != "" && interpreter.Bourne(): // only bash has stand-ins
		return slices.Concat([]string{hostBash()}, interpreter.Options, argv)
	case a.rehearsal.Stub == stub.All: // no other language can be followed, so the script is a program itself
		a.watching.own = append(a.watching.own, job.Finding{
			Kind: job.Unwatched, Text: "a dry run cannot follow a script for " + clip(interpreter.Name), Fix: "name the programs to stand in for, as in --stub=gmx",
		})
		return append([]string{a.standIns.Stub()}, argv...)
	}
	return nil
}

// stubbed has a dry run decide whether a program runs.
func (a *attempt) stubbed(command runner.Command) runner.Command {
	if a.rehearsal.Stub != "" {
		command.Path, command.Argv = a.standIns.Stub(), append([]string{standin.StubName}, command.Argv...)
	}
	return command
}

// stubbedDirectory has a dry run stand in for a working directory that is missing.
func (a *attempt) stubbedDirectory(dir string) string {
	if a.rehearsal.Stub != stub.All {
		return dir
	}
	if _, err := os.Stat(a.places.Maps.Resolve(dir)); err == nil {
		return dir
	}
	logFailure("record a stand-in", stub.Record(a.spool, &dryrun.Call{Kind: dryrun.Directory, Job: a.job().ID, Argv: []string{dir}, Dir: a.job().SubmitDir}))
	if os.MkdirAll(a.places.Maps.Resolve(dir), 0o755) != nil {
		dir = filepath.Join(stub.Directories(a.spool), dir)
		logFailure("stand in for a directory", os.MkdirAll(dir, 0o755))
	}
	return dir
}
