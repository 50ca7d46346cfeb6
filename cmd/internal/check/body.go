package check

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sloop/cmd/internal/shell"
	"sloop/compat/option"
	"sloop/compat/script"
)

// body is the check of a script's commands.
type body struct {
	*review
	*shell.Script
	// job is what the directives ask for. It is nil where they do not tell: there
	// are none, they are refused, or the job has several components.
	job *option.Options
	// steps has the calls of srun whose options could be read.
	steps map[*shell.Command]*call
	// These two go through the whole script, and so remember their answers.
	arrayExpected, variesWithCommandLine func() bool
}

// checkBody looks at the commands of a script whose directives come to components.
func (r *review) checkBody(components []*option.Options) {
	read, err := shell.Read(r.text)
	if mistake, ok := errors.AsType[*shell.Error](err); ok {
		r.addUnread(mistake)
	}
	if err != nil {
		return
	}
	b := &body{review: r, Script: read, steps: map[*shell.Command]*call{}}
	b.arrayExpected = sync.OnceValue(b.expectsArrayOption)
	b.variesWithCommandLine = sync.OnceValue(func() bool { return b.takesArguments() || b.measuresItself() })
	r.spans = read.Spans()
	if len(components) == 1 && len(r.lineOf) > 0 {
		b.job = components[0]
	}
	b.checkSlips()
	b.checkCalls()
	b.checkDialect()
	b.checkOwnPath()
	b.checkConda()
	b.checkPipes()
	b.checkLoopInput()
	b.checkWaits()
	if b.job != nil {
		b.checkLauncher()
		b.checkVariables()
		b.checkRanks()
		b.checkLocalFiles()
		b.checkSignal()
	}
}

func (r *review) addUnread(mistake *shell.Error) {
	switch {
	case mistake.Refused:
		r.add(mistake.Line, Error, ruleSyntax, mistake.Problem, "mend the shell's syntax here; the job runs only the commands before it")
	case containsAny(mistake.Problem, "parameter", "`$`"):
		r.add(mistake.Line, Warning, ruleSyntax, mistake.Problem, "mend it, as bash stops here with \"bad substitution\"; no other command was checked")
	default:
		r.add(mistake.Line, Note, ruleSyntax, "the commands were not checked: "+mistake.Problem, "write this more plainly, or move it to a file of its own")
	}
}

// checkSlips finds what the shell reads without complaint, and not as it was meant.
func (b *body) checkSlips() {
	if b.OpenDocument != 0 {
		b.add(b.OpenDocument, Warning, ruleSyntax, "this here-document never ends, and so takes in the rest of the script", "put its end word alone on a line, with no space around it")
	}
	for _, c := range b.Commands {
		if last := c.Words[len(c.Words)-1]; strings.HasSuffix(last.Text, " ") && last.Line > 0 && strings.HasSuffix(strings.TrimRight(b.line(last.Line), " \t"), `\`) && strings.HasSuffix(b.line(last.Line), " ") {
			b.add(last.Line, Warning, ruleSyntax, "a space follows the backslash, so the command does not go on in the next line", "remove the space")
		}
		for _, word := range c.Words {
			if strings.ContainsRune(word.Text, '\u00a0') && !c.Is("echo printf") {
				b.add(word.Line, Warning, ruleTypography, fmt.Sprintf("%+q has a no-break space, which the shell does not take for a space", word.Text), "retype the line")
			}
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// The programs by what they do, with spaces between.
const (
	launchers = "srun mpirun mpiexec mpiexec.hydra orterun prterun ibrun aprun"
	printers  = "echo printf print"
	// chores are over in a moment, and are never what a job is for.
	chores = printers + ` : . [ [[ (( alias awk basename bc break case cat cd chmod command conda continue cp cut date deactivate
		declare df dirname disown du env exit export expr false for free grep head hostname id jobs kill let ln local ls lscpu mamba
		mapfile micromamba mkdir mktemp ml module mv nproc nvidia-smi popd printenv ps pushd pwd read readarray readlink readonly
		realpath return rm rmdir sacct sbatch scancel scontrol sed seff seq set shift shopt sinfo sort source spack squeue sstat tail
		tee test touch tr trap true type typeset ulimit umask uname uniq unset wait wc which whoami yes`
)

// works reports whether a command may be what the job is for, and take long.
func works(c *shell.Command) bool {
	if c.Is("sleep") && len(c.Args()) > 0 {
		const brief = 30
		seconds, err := strconv.ParseFloat(strings.TrimSuffix(c.Args()[0].Text, "s"), 64)
		return err != nil || seconds > brief
	}
	return !c.Function && !c.Is(chores) && !c.Has("--version")
}

// usesOption reports whether the #! line or a set command turns on an option, given by its letter or its name.
func (b *body) usesOption(letter rune, name string) bool {
	turnsOn := func(c *shell.Command) bool {
		asShebang := script.Interpreter{Options: shell.Texts(c.Args())}
		return c.Is("set shopt setopt") && (c.Has(name) || asShebang.Has(letter))
	}
	return b.Interpreter.Has(letter) || slices.Contains(b.Interpreter.Options, name) || slices.ContainsFunc(b.Commands, turnsOn)
}

func (b *body) checkDialect() {
	if line, what := b.FirstBashism(); line != 0 && b.Interpreter.POSIX() {
		b.add(line, Warning, ruleNotBash, fmt.Sprintf("the script is run by %s, which on Debian and Ubuntu has no %s", b.Interpreter.Name, what),
			"make #!/bin/bash the first line")
	}
}

func (b *body) checkOwnPath() {
	if bytes.Contains(b.text, []byte("SLURM_SUBMIT_DIR")) || bytes.Contains(b.text, []byte("scontrol show")) {
		return
	}
	// One that has no directives and submits others is run as it is.
	if len(b.lineOf) == 0 && slices.ContainsFunc(b.Commands, func(c *shell.Command) bool { return c.Is("sbatch") }) {
		return
	}
	// used has the lines whose $0 goes into a variable or a command, and not just into a message.
	used, cut := map[int]bool{}, map[int]bool{}
	note := func(lines map[int]bool, words []shell.Word) {
		if reading, ok := firstReading(words, "0 BASH_SOURCE"); ok {
			lines[reading.Line] = true
			cut[reading.Line] = cut[reading.Line] || containsAny(b.line(reading.Line), "${0%/*}", "${BASH_SOURCE%/*}", "${BASH_SOURCE[0]%/*}")
		}
	}
	for i := range b.Assignments {
		note(used, b.Assignments[i:i+1])
	}
	for _, c := range b.Commands {
		if c.Is("dirname") {
			note(cut, c.Words)
		} else if !c.Is(printers) {
			note(used, c.Words)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(used)) {
		if cut[line] {
			b.warnOnce(line, ruleOwnPath, "a job runs a copy of its script, so this is not the directory that the script is kept in",
				"use $SLURM_SUBMIT_DIR, the directory that sbatch was called in")
		}
	}
}

func firstReading(words []shell.Word, names string) (shell.Reading, bool) {
	for _, word := range words {
		if reading, ok := word.Reading(names); ok {
			return reading, true
		}
	}
	return shell.Reading{}, false
}

// checkConda finds an activation with nothing before it that could have defined conda's shell function.
func (b *body) checkConda() {
	if b.Interpreter.Has('l') || b.Interpreter.Has('i') {
		return
	}
	severity := Warning
	for _, c := range b.Commands {
		switch {
		case c.Is("source . eval"), c.Function && c.Is("conda mamba micromamba"):
			return
		case c.Is("module ml spack") && containsAny(strings.ToLower(strings.Join(shell.Texts(c.Args()), " ")), "conda", "mamba", "forge"):
			return
		case c.Is("module ml spack") && slices.ContainsFunc(c.Args(), mayBringConda):
			severity = Note
		case c.Is("conda mamba micromamba") && len(c.Args()) > 0 && c.Args()[0].Text == "activate" && !c.Deferred:
			hook := `eval "$(conda shell.bash hook)"`
			if !c.Is("conda") {
				hook = fmt.Sprintf(`eval "$(%s shell hook --shell bash)"`, c.Name())
			}
			b.add(c.Line, severity, ruleConda, fmt.Sprintf("a batch shell reads no .bashrc, so `%s activate` fails and no environment is active", c.Name()),
				"put "+hook+" before it")
			return
		}
	}
}

// mayBringConda reports whether an argument of module may name one that sets conda up: any but a compiler or a common library.
func mayBringConda(word shell.Word) bool {
	const harmless = "load add unload purge reset list gcc gnu intel llvm cmake cuda cudnn cudatoolkit nccl openmpi mpich mpi hdf5 gsl fftw"
	name, _, _ := strings.Cut(strings.ToLower(word.Text), "/")
	return !strings.HasPrefix(name, "-") && !slices.Contains(strings.Fields(harmless), name)
}

// checkPipes finds work whose failure is lost in a pipeline.
func (b *body) checkPipes() {
	if containsAny(string(b.text), "PIPESTATUS", "pipestatus") {
		return
	}
	stopsAtFailure, pipefail := b.usesOption('e', "errexit"), slices.Contains(b.Interpreter.Options, "pipefail")
	for _, c := range b.Commands {
		if c.Is("set shopt setopt") && c.Has("pipefail") {
			pipefail = !c.Has("+o")
		}
		// What grep says may be the very status that is wanted.
		if pipefail || c.PipedTo == "" || c.PipedTo == "grep" && c.Decides && c != b.lastPiped() || c.Captured || c.Background != nil || !works(c) || c.Has("hostname env printenv nvidia-smi") {
			continue
		}
		counts, toLog, launches := c.Decides || stopsAtFailure, c.PipedTo == "tee", c.Is(launchers)
		message, fix := fmt.Sprintf("a pipeline's status is that of %s, so a failure of %s goes unseen", c.PipedTo, program(c)), "put `set -o pipefail` before it"
		if toLog && counts || launches && (toLog || counts) {
			b.warnOnce(c.Line, rulePipe, message, fix)
		} else if toLog {
			b.add(c.Line, Note, rulePipe, message, "put `set -eo pipefail` before it")
		}
	}
}

// lastPiped is the command before the script's last, whose status would be the job's but for a pipe.
func (b *body) lastPiped() *shell.Command { return b.Commands[max(0, len(b.Commands)-2)] }

// program is how a message names a command.
func program(c *shell.Command) string {
	if strings.Contains(c.Name(), "$") {
		return "the command"
	}
	return c.Name()
}

func (b *body) checkLoopInput() {
	for _, c := range b.Commands {
		step := b.steps[c]
		ownInput := step != nil && (step.open || step.given("input") && !slices.Contains([]string{"all", "0"}, step.Text("input")))
		if c.SharesInput != 0 && c.Is(launchers) && !ownInput && !c.Has("--stdin -stdin") {
			b.add(c.Line, Warning, ruleLoopInput,
				fmt.Sprintf("%s reads the rest of the input of the loop on line %d, which then ends early", c.Name(), c.SharesInput),
				"add </dev/null to this command")
		}
	}
}
