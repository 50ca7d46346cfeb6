package check

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/shell"
	"sloop/compat/option"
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
	// arrayExpected is the answer of expectsArrayOption, once it has one.
	arrayExpected *bool
}

// checkBody looks at the commands of a script whose directives come to components.
func (r *review) checkBody(components []*option.Options) {
	script, err := shell.Read(r.text)
	if mistake, ok := errors.AsType[*shell.SyntaxError](err); ok {
		r.add(mistake.Line, Error, ruleSyntax, mistake.Problem, "mend the shell's syntax here; the job runs only the commands before it")
	}
	if err != nil {
		return
	}
	b := &body{review: r, Script: script, steps: map[*shell.Command]*call{}}
	r.spans = script.Spans()
	if len(components) == 1 && len(r.lineOf) > 0 {
		b.job = components[0]
	}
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

// runsUnseenCode reports whether a command has the script's own shell run what the script does not show.
func runsUnseenCode(c *shell.Command) bool { return c.Is("source . eval") }

// usesOption reports whether the #! line or a set command turns on an option, given by its letter or its name.
func (b *body) usesOption(letter rune, name string) bool {
	turnsOn := func(c *shell.Command) bool {
		asShebang := shell.Interpreter{Options: shell.Texts(c.Args())}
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
			b.addOnce(line, Warning, ruleOwnPath, "a job runs a copy of its script, so this is not the directory that the script is kept in",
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
	for _, c := range b.Commands {
		switch {
		case runsUnseenCode(c), c.Function && c.Is("conda mamba micromamba"):
			return
		case c.Is("module ml spack") && slices.ContainsFunc(c.Args(), mayBringConda):
			return
		case c.Is("conda mamba micromamba") && len(c.Args()) > 0 && c.Args()[0].Text == "activate" && !c.Deferred:
			hook := `eval "$(conda shell.bash hook)"`
			if !c.Is("conda") {
				hook = fmt.Sprintf(`eval "$(%s shell hook --shell bash)"`, c.Name())
			}
			b.add(c.Line, Warning, ruleConda, fmt.Sprintf("a batch shell reads no .bashrc, so `%s activate` fails and no environment is active", c.Name()),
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
	if b.usesOption(0, "pipefail") || containsAny(string(b.text), "PIPESTATUS", "pipestatus") {
		return
	}
	stopsAtFailure := b.usesOption('e', "errexit")
	for _, c := range b.Commands {
		if c.PipedTo == "" || c.Captured || c.Background != nil || !works(c) || c.Has("hostname env printenv nvidia-smi") {
			continue
		}
		counts := c.Decides || stopsAtFailure
		toLog := c.PipedTo == "tee"
		if c.Is(launchers) && (toLog || counts) || toLog && counts {
			b.addOnce(c.Line, Warning, rulePipe, fmt.Sprintf("a pipeline's status is that of %s, so a failure of %s goes unseen", c.PipedTo, program(c)),
				"put `set -o pipefail` before it")
		}
	}
}

// program is how a message names a command.
func program(c *shell.Command) string {
	if strings.Contains(c.Name(), shell.Unknown) {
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
