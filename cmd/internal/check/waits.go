package check

import (
	"fmt"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/shell"
	"sloop/compat/unit"
)

// sequel is what follows a command in a script.
type sequel struct {
	// waits has the shells that wait for all that they started, and waitsOnce those that wait for one process.
	waits, waitsOnce map[int]bool
	// awaited is the command that such a single wait is for.
	awaited *shell.Command
	// foreground has the last few pieces of work that the script does wait for.
	foreground []*shell.Command
}

// checkWaits finds work in the background that the script's end would kill. It goes
// from the last command to the first, so that it knows what follows each.
func (b *body) checkWaits() {
	waitsInTrap := func(c *shell.Command) bool {
		return c.Is("trap") && containsAny(strings.Join(shell.Texts(c.Args()), " "), "wait")
	}
	if slices.ContainsFunc(b.Commands, waitsInTrap) {
		return
	}
	// A sleep in a loop may poll for the work's end, unless it only spaces out its starts.
	startsInLoop := slices.ContainsFunc(b.Commands, func(c *shell.Command) bool { return c.Background != nil && c.Background.Repeated })
	after := sequel{waits: map[int]bool{}, waitsOnce: map[int]bool{}}
	var guilty *shell.Command
	for _, c := range slices.Backward(b.Commands) {
		switch started := c.Background; {
		case c.Deferred:
		case c.Is("wait") && !c.Repeated && len(c.Args()) == 1 && c.Has("${!} -n") && !after.waitsOnce[c.Shell]:
			after.waitsOnce[c.Shell] = true
		case c.Is("wait"):
			after.waits[c.Shell] = true
		case managesProcesses(c), c.Is("sleep") && c.Repeated && started == nil && !startsInLoop:
			after.waits[0] = true
		case started == nil:
			if works(c) && len(after.foreground) < 16 {
				after.foreground = append(after.foreground, c)
			}
		case after.waits[started.Shell] || c.Captured || !isBackgroundWork(c):
		case after.waitsOnce[started.Shell] && !started.Repeated && (after.awaited == nil || after.awaited.Background == started):
			after.awaited = c
		case b.isAbandoned(c, &after):
			guilty = c
		}
	}
	if guilty == nil {
		return
	}
	fix := "end the script with `wait`"
	if guilty.Background.Shell != 0 {
		fix = "put `wait` in the same subshell or pipeline as the &: one outside it does not wait for this"
	}
	b.add(guilty.Background.Line, Warning, ruleNoWait, fmt.Sprintf("nothing waits for %s, which is killed when the script ends", program(guilty)), fix)
}

// managesProcesses reports whether a command watches or ends the script's processes.
func managesProcesses(c *shell.Command) bool {
	followsProcess := c.Is("tail") && slices.ContainsFunc(c.Args(), func(w shell.Word) bool { return strings.HasPrefix(w.Text, "--pid") })
	return followsProcess || c.Is("kill pkill killall fg") || c.Is("jobs pgrep squeue ps") && c.Repeated
}

func isBackgroundWork(c *shell.Command) bool {
	monitors := c.Is("top htop vmstat iostat dstat sar watch Xvfb tensorboard") || c.Is("sleep") && c.Repeated || c.Has("sleep") && c.Has("infinity")
	return !monitors && (works(c) || c.Is("sleep cp mv sort awk sed") && c.PipedTo == "")
}

// isAbandoned reports whether work that nothing waits for is more than a service to what follows it.
func (b *body) isAbandoned(c *shell.Command, after *sequel) bool {
	if after.awaited != nil {
		return b.alike(c, after.awaited)
	}
	text := strings.ToLower(strings.Join(shell.Texts(c.Words), " "))
	serves := containsAny(text, "worker", "serve", "ray", "dask", "start", "agent", "daemon", "listen", "engine", "monitor", "ssh", "slave")
	sibling := func(f *shell.Command) bool { return !f.Branch && b.alike(c, f) }
	return len(after.foreground) == 0 || !serves && (c.Background.Repeated || slices.ContainsFunc(after.foreground, sibling))
}

// alike reports whether two commands run the same program, as parts of one piece of work do, and a server and its client do not.
func (b *body) alike(x, y *shell.Command) bool {
	name := func(c *shell.Command) string {
		inner := c
		if step := b.steps[c]; step != nil && len(step.operands) > 0 {
			inner = &shell.Command{Words: step.operands}
		}
		if operands := inner.Operands(); len(operands) > 0 && (inner.Is("Rscript julia perl java singularity apptainer") || strings.HasPrefix(inner.Name(), "python")) {
			return operands[0].Text
		}
		return inner.Name()
	}
	return x.Name() == y.Name() && name(x) == name(y)
}

// trapFor finds the last trap that names a signal.
func (b *body) trapFor(names func(word string) bool) (at int) {
	for i, c := range slices.Backward(b.Commands) {
		if c.Is("trap") && len(c.Args()) > 1 && slices.ContainsFunc(c.Args()[1:], func(w shell.Word) bool { return w.Open || names(w.Text) }) {
			return i
		}
	}
	return -1
}

// handles tells a trap that runs something from one that ignores its signal or resets it.
func handles(trap *shell.Command) bool { return trap.Args()[0].Text != "" && !trap.Has("-") }

// checkSignal follows the warning that --signal asks for to whatever receives it.
func (b *body) checkSignal() {
	warning, line := b.job.Warning, b.lineOf["signal"]
	if warning == nil || slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGCONT, syscall.SIGSTOP}, warning.Signal) {
		return
	}
	name := unit.SignalName(warning.Signal)
	trap := b.trapFor(func(word string) bool {
		signal, ok := unit.ParseSignal(word)
		return ok && signal == warning.Signal
	})
	switch {
	case !warning.BatchOnly && trap >= 0 && handles(b.Commands[trap]) && warning.Signal != syscall.SIGTERM:
		b.add(line, Warning, ruleSignal, fmt.Sprintf("without B:, %s goes only to steps, so the trap on line %d never runs", name, b.Commands[trap].Line),
			fmt.Sprintf("write --signal=B:%s@%d", name, warning.Before.Seconds()))
	case !warning.BatchOnly && !slices.ContainsFunc(b.Commands, mayLaunch):
		b.add(line, Warning, ruleSignal, fmt.Sprintf("without B:, %s goes only to steps, and the script starts none", name),
			"start the program with srun, or write B: before the signal and trap it")
	case !warning.BatchOnly:
	case trap >= 0:
		b.checkTrapDelay(trap, name)
	case slices.ContainsFunc(b.Commands, func(c *shell.Command) bool { return c.Exec || c.MayChangeAnything() }):
	case warning.Signal == syscall.SIGURG, warning.Signal == syscall.SIGCHLD:
	case warning.Signal == syscall.SIGTERM && b.trapFor(func(word string) bool { return word == "EXIT" || word == "0" }) >= 0:
	default:
		b.add(line, Warning, ruleSignal, fmt.Sprintf("nothing traps %s, which kills the script %s before its time limit",
			name, unit.Counted(int(warning.Before.Seconds()), "second")),
			fmt.Sprintf("add trap '...' %s, start the program with & and wait for it; or start it with exec", name))
	}
}

// checkTrapDelay finds work in the foreground, during which the shell runs no trap.
func (b *body) checkTrapDelay(trap int, signal string) {
	before, after := b.Commands[:trap], b.Commands[trap+1:]
	waits := slices.ContainsFunc(after, func(c *shell.Command) bool { return c.Is("wait") && !c.Deferred }) &&
		slices.ContainsFunc(b.Commands, func(c *shell.Command) bool { return c.Background != nil })
	set := b.Commands[trap]
	if set.Deferred || !handles(set) || waits || slices.ContainsFunc(after, func(c *shell.Command) bool { return c.Exec }) {
		return
	}
	runs := func(c *shell.Command) bool { return works(c) && !c.Deferred }
	if !slices.ContainsFunc(after, runs) && slices.ContainsFunc(before, runs) {
		b.add(b.Commands[trap].Line, Warning, ruleLateTrap, fmt.Sprintf("the trap on %s is set only when the work is over", signal), "move it above the work")
	}
	for _, c := range slices.Backward(after) {
		// Between the rounds of a loop, the trap gets its turn.
		if works(c) && c.Background == nil && !c.Deferred && !c.Captured && !c.Repeated {
			b.add(c.Line, Warning, ruleLateTrap, fmt.Sprintf("the trap on %s runs only when %s has ended, which is too late", signal, program(c)),
				"end this command with &, and put `wait` after it")
			return
		}
	}
}
