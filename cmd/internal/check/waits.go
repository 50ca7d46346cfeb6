package check

import (
	"fmt"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/shell"
	"sloop/compat/unit"
)

// checkWaits finds work in the background that the script's end would kill. It goes
// from the last command to the first, so that it knows what follows each.
func (b *body) checkWaits() {
	var (
		// waits has the shells that wait later on, and waitsOnce those that wait for a single process.
		waits, waitsOnce = map[int]bool{}, map[int]bool{}
		// foreground has the later work that the script does wait for.
		foreground    []*shell.Command
		later, guilty *shell.Command
	)
	if slices.ContainsFunc(b.Commands, func(c *shell.Command) bool {
		return c.Is("trap") && containsAny(strings.Join(shell.Texts(c.Args()), " "), "wait")
	}) {
		return
	}
	// A sleep in a loop may poll for the work's end, unless it only spaces out its starts.
	startsInLoop := slices.ContainsFunc(b.Commands, func(c *shell.Command) bool { return c.Background != nil && c.Background.Repeated })
	for _, c := range slices.Backward(b.Commands) {
		switch started := c.Background; {
		case c.Deferred:
		case c.Is("wait") && !c.Repeated && len(c.Args()) == 1 && c.Has("${!} -n"):
			waitsOnce[c.Shell] = true
		case c.Is("wait"):
			waits[c.Shell] = true
		case c.Is("jobs pgrep squeue ps") && c.Repeated, c.Is("kill pkill killall fg"), c.Is("sleep") && c.Repeated && started == nil && !startsInLoop:
			// The script watches or ends its processes by itself.
			waits[0] = true
		case started == nil:
			if works(c) && len(foreground) < 16 {
				foreground = append(foreground, c)
			}
		case waits[started.Shell] || c.Captured || !works(c) && !c.Is("sleep") || isMonitor(c):
		case waitsOnce[started.Shell] && !started.Repeated && (later == nil || later.Background == started):
			later = c
		case len(foreground) == 0 && (later == nil || !waitsOnce[started.Shell] || b.alike(c, later)) || slices.ContainsFunc(foreground, func(f *shell.Command) bool { return !f.Branch && b.alike(c, f) }):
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

func isMonitor(c *shell.Command) bool {
	return c.Is("top htop vmstat iostat dstat sar watch Xvfb tensorboard") || c.Is("sleep") && c.Repeated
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
	return x.Name() == y.Name() && x.Is(launchers) && name(x) == name(y)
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
	case !warning.BatchOnly && trap >= 0 && !b.Commands[trap].Has("-") && b.Commands[trap].Args()[0].Text != "" && warning.Signal != syscall.SIGTERM:
		b.add(line, Warning, ruleSignal, fmt.Sprintf("without B:, %s goes only to steps, so the trap on line %d never runs", name, b.Commands[trap].Line),
			fmt.Sprintf("write --signal=B:%s@%d", name, warning.Before.Seconds()))
	case !warning.BatchOnly && !slices.ContainsFunc(b.Commands, mayLaunch):
		b.add(line, Warning, ruleSignal, fmt.Sprintf("without B:, %s goes only to steps, and the script starts none", name),
			"start the program with srun, or write B: before the signal and trap it")
	case !warning.BatchOnly:
	case trap >= 0:
		b.checkTrapDelay(trap, name)
	case slices.ContainsFunc(b.Commands, func(c *shell.Command) bool { return c.Exec || runsUnseenCode(c) && !setsUpEnvironment(c) }):
	case warning.Signal == syscall.SIGURG, warning.Signal == syscall.SIGCHLD:
	case warning.Signal == syscall.SIGTERM && b.trapFor(func(word string) bool { return word == "EXIT" || word == "0" }) >= 0:
	default:
		b.add(line, Warning, ruleSignal, fmt.Sprintf("nothing traps %s, which kills the script %s before its time limit", name, unit.Counted(int(warning.Before.Seconds()), "second")),
			fmt.Sprintf("add trap '...' %s, start the program with & and wait for it; or start it with exec", name))
	}
}

// setsUpEnvironment reports whether a sourced file is one of those that set no trap.
func setsUpEnvironment(c *shell.Command) bool {
	return containsAny(strings.Join(shell.Texts(c.Args()), " "), "activate", "conda", "bashrc", "profile", "module")
}

// checkTrapDelay finds work in the foreground, during which the shell runs no trap.
func (b *body) checkTrapDelay(trap int, signal string) {
	after := b.Commands[trap+1:]
	if b.Commands[trap].Args()[0].Text == "" || slices.ContainsFunc(after, func(c *shell.Command) bool { return c.Is("wait") && !c.Deferred || c.Exec }) {
		return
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
