package supervise

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/script"
	"sloop/runner"
	"sloop/runner/tree"
	"sloop/spool/watch"
	"sloop/spool/wire"
)

// watching is what a supervisor knows of an attempt's findings before its end.
type watching struct {
	// own are those that need no judging, and seen the events that do.
	own  []job.Finding
	seen []finding.Event
	// until is how much the file of events held when the job began to be ended, and closed is
	// set from then on: what fails afterwards only follows from that.
	until  int64
	closed bool
	// logFrom is where this attempt's part of the log begins.
	logFrom int64
	// unwatched names a shell that cannot say what fails in it.
	unwatched string
	guarded   bool
}

// openEvents makes the file for an owner who could not. Any other job makes it when it has something to say.
func (a *attempt) openEvents() error {
	if !a.setting.Shared {
		return nil
	}
	path := a.dir.Events()
	return errors.Join(os.WriteFile(path, nil, 0o600), os.Chown(path, int(a.job().UID), int(a.job().GID)))
}

// watchScript returns the command line that runs the script at path, watched if it can be.
// Only bash can, so it runs a script for sh, as it does on most clusters.
func (a *attempt) watchScript(env *jobenv.Env, path string) (argv []string) {
	text := a.launch.Payload.Script
	env.Set(watch.ShellVariable, watch.ShellValue(0, path))
	env.Unset(watch.ShVariable)
	argv = append([]string{path}, a.job().Arguments...)
	interpreter := script.InterpreterOf(text)
	if interpreter.Name == "bash" && interpreter.Has('i') && a.job().Container == nil && hostBash() != "" {
		if !interpreter.Has('l') {
			return slices.Concat([]string{hostBash()}, a.standIns.InteractiveOptions(), interpreter.Options, argv)
		}
		// As a login shell it reads no file that it is given, so a dry run does without -i.
		interpreter.Options = []string{"-l"}
		if a.rehearsal.Stub == "" {
			a.watching.unwatched = "bash -il"
		}
	}
	if stubbed := a.stubbedScript(interpreter, argv); stubbed != nil {
		return stubbed
	}
	if a.job().Container != nil || interpreter.Name == "bash" || !strings.HasSuffix(interpreter.Name, "sh") {
		return argv
	}
	needs := a.script.needs(interpreter)
	needs.watch = needs.watch || a.mentions("activate") // only a watched bash has conda's commands
	if site := a.job().Site; site != nil && site.Sources != nil {
		needs = scriptNeeds{watch: true, guard: true} // The profile's files may hold anything.
	}
	wanted := needs.watch && interpreter.Name == "sh" && (a.setting.Open || a.rehearsal.Name != "") ||
		needs.guard && interpreter.POSIX() && !a.setting.Site.Unguarded
	if bash := hostBash(); wanted && bash != "" {
		env.Set(watch.ShVariable, "1")
		return slices.Concat([]string{bash}, interpreter.Options, argv)
	}
	if needs.watch {
		a.watching.unwatched = interpreter.Name
	}
	return argv
}

// guardTask has bash run a task that is meant for sh, where that could do harm.
func (a *attempt) guardTask(command runner.Command) runner.Command {
	argv := command.Argv
	isSh := script.Interpreter{Name: filepath.Base(argv[0])}.POSIX()
	if !isSh && !strings.HasSuffix(argv[0], ".sh") || a.setting.Site.Unguarded || a.rehearsal.Stub != "" || a.job().Container != nil {
		return command
	}
	text, inline := script.Inline(argv)
	switch c := a.findingsCase(); {
	case isSh && inline:
		argv = argv[1:]
	case a.setting.Shared: // root must not read a file by its owner's word
		return command
	case isSh && len(argv) > 1:
		text, argv = string(c.ReadScript(absolute(argv[1], command.Dir))), argv[1:]
	default:
		file := absolute(command.Path, command.Dir)
		text = string(c.ReadScript(file))
		interpreter := script.InterpreterOf([]byte(text))
		if !interpreter.POSIX() || syscall.Access(c.Maps.Resolve(file), unix.X_OK) != nil {
			return command
		}
		argv = slices.Concat(interpreter.Options, []string{command.Path}, argv[1:])
	}
	if bash := hostBash(); bash != "" && finding.NeedsGuard(script.NewOutline([]byte(text))) {
		command.Path, command.Argv, command.Env = bash, append([]string{bash}, argv...), append(command.Env, watch.ShVariable+"=1")
	}
	return command
}

func absolute(path, dir string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func hostBash() string {
	for _, path := range []string{"/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// scriptNeeds says whether a failure could hide in a script, and whether it could do harm.
type scriptNeeds struct{ watch, guard bool }

func (f *scriptFile) needs(interpreter script.Interpreter) scriptNeeds {
	if !interpreter.Bourne() {
		return scriptNeeds{watch: true}
	}
	if f.needed == nil {
		outline := script.NewOutline(f.text)
		f.needed = &scriptNeeds{watch: finding.NeedsWatch(outline), guard: finding.NeedsGuard(outline)}
	}
	return *f.needed
}

func (a *attempt) noteMissingDirectory(dir, fallback string) {
	c := a.findingsCase()
	a.watching.own = append(a.watching.own, job.Finding{
		Kind: job.MissingDirectory, File: c.Main.Name,
		Text: "its working directory " + clip(dir) + " cannot be entered, so it ran in " + fallback, Fix: "make that directory, or " + c.Judge().MapFix(dir),
	})
}

// closeEvents is for the moment at which the job's processes begin to be ended.
func (a *attempt) closeEvents() {
	if w := &a.watching; !w.closed {
		w.closed = true
		if info, err := os.Stat(a.dir.Events()); err == nil {
			w.until = info.Size()
		}
	}
}

// noteLeftovers is for a script that has just ended by itself.
func (a *attempt) noteLeftovers() {
	const most = 2 * job.MaxFindings
	note := func(kind finding.EventKind, name string, argv []string) {
		if len(a.watching.seen) < most {
			a.watching.seen = append(a.watching.seen, finding.Event{
				Kind: kind, Detail: clip(name), Command: clip(strings.Join(argv, finding.ArgumentEnd)), Shell: finding.Shell{File: a.dir.Script()},
			})
		}
	}
	text := a.launch.Payload.Script
	leaves := sync.OnceValue(func() bool {
		return bytes.Contains(text, []byte("&")) && finding.MayLeaveProcesses(script.NewOutline(text))
	})
	for _, s := range a.steps.unfinished() {
		// An mpirun that has finished does not wait for the step of its daemons to end.
		lingers := slices.Contains([]string{"orted", "prted"}, s.request.Name) && !leaves()
		if s.cancelledBy == nil && !s.timedOut && !s.request.Login && !lingers {
			note(finding.StepKilled, s.request.Name, strings.Fields(s.request.SubmitLine))
		}
	}
	// Few scripts leave anything, and it takes a look at every process to find it.
	if !a.steps.idle() || !leaves() {
		return
	}
	mark := a.spoolEntries()[1]
	for _, p := range tree.Marked(func(entry string) bool { return entry == mark }) {
		switch argv := tree.Argv(p.PID); {
		case p.Parent != os.Getpid() || len(argv) == 0:
		case filepath.Base(argv[0]) == "srun": // it has not yet asked for its step
			note(finding.StepKilled, "", argv)
		case slices.Contains(argv, a.dir.Script()): // a shell that has not yet become its command
			note(finding.ProcessKilled, "", nil)
		default:
			note(finding.ProcessKilled, "", argv)
		}
	}
}

// stopByGuard ends the job at once. No trap of the script may run, as it could do the very harm.
func (a *attempt) stopByGuard(order *wire.GuardStop) {
	a.closeEvents()
	a.watching.guarded, a.batch.endLogged = true, true
	a.batch.kill()
	a.result.Cause = clip(order.Cause)
	a.reportEnding(job.Failed)
	a.say(clip(order.Log))
	a.onEnd(&wire.EndOrder{Why: job.Failed, Kill: true})
}

// findingsCase describes the attempt to its judge.
func (a *attempt) findingsCase() *watch.Case {
	j, w := a.job(), &a.watching
	c := &watch.Case{Events: a.dir.Events(), Until: -1, Seen: w.seen, Home: []string{j.SubmitDir, j.WorkDir}, Maps: a.places.Maps}
	c.Dry = a.rehearsal.Stub != ""
	if w.closed {
		c.Until = w.until
	}
	if a.batch != nil {
		c.Main = finding.ScriptOf(j, a.dir.Script(), a.launch.Payload.Script)
	}
	return c
}

// openCase returns nil where there is plainly nothing to judge, as with most jobs.
func (a *attempt) openCase() *watch.Case {
	c := a.findingsCase()
	if a.batch != nil && a.logSize() > a.watching.logFrom && (!a.cutShort || a.result.State != job.Cancelled) {
		c.Log, c.LogFrom = a.log.paths.Stderr, a.watching.logFrom
	}
	var events syscall.Stat_t
	if syscall.Stat(c.Events, &events) != nil {
		c.Events = ""
	}
	if a.batch != nil && a.batch.oomKills > 0 { // the job's state tells the cause, of which the rest only follows
		c.Until, c.Log = 0, ""
	}
	if c.Log == "" && c.Events == "" && c.Seen == nil {
		return nil
	}
	return c
}

func (a *attempt) logSize() int64 {
	if a.log.file == nil {
		return 0
	}
	info, err := a.log.file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// settleFindings completes what the judge has found, which in the service comes from the job's owner.
func (a *attempt) settleFindings(c *watch.Case, judged *job.Findings) {
	if c != nil && c.Events != "" {
		logFailure("remove a job's events", os.Remove(c.Events))
	}
	var found *job.Findings
	for _, f := range slices.Concat(a.watching.own, judged.All()) {
		found = found.With(f.Clipped())
	}
	if name := a.watching.unwatched; name != "" {
		found = found.With(job.Finding{
			Kind: job.Unwatched, Remark: true, Text: name + " cannot be watched, so only the job's log and its steps were looked at",
			Fix: "begin the script with #!/bin/bash to have every command checked",
		}.Clipped())
	}
	if judged != nil {
		const mostTested = 10_000
		found = cmp.Or(found, &job.Findings{})
		found.More += max(0, judged.More)
		found.Tested = judged.Tested[:min(len(judged.Tested), mostTested)]
	}
	a.result.Findings = found
}
