package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/shell"
	"sloop/compat/getopt"
	"sloop/compat/option"
)

// call is a call of srun, sbatch or salloc in a script, or one component of it.
type call struct {
	// Options has those whose values are known.
	*option.Options
	// unknown names the others, and open says that a variable may hold more.
	unknown []string
	open    bool
	// dependency is the value of that option, known or not.
	dependency string
	// operands are the command and its arguments.
	operands []shell.Word
}

// typed reports whether the call itself gives an option a known value.
func (c *call) typed(long string) bool { return c.Source(long) == option.FromCommandLine }

// given reports whether the call itself gives one of the options, which spaces part.
func (c *call) given(longs string) bool {
	return slices.ContainsFunc(strings.Fields(longs), func(long string) bool { return c.typed(long) || slices.Contains(c.unknown, long) })
}

// reader reads the calls of one of the three commands.
type reader struct {
	command option.Command
	rows    []getopt.Row
	parser  *option.Parser
}

func (b *body) newReader(command option.Command) *reader {
	var environment []string
	if command == option.Srun && len(b.lineOf) > 0 {
		environment = append(environment, "SLURM_JOB_ID=1")
	}
	if command == option.Srun && b.job != nil {
		environment = append(environment, b.job.SizeVariables()...)
		if b.job.MinNodes > 0 {
			environment = append(environment, "SLURM_JOB_NUM_NODES="+strconv.Itoa(b.job.MinNodes))
		}
		environment = slices.DeleteFunc(environment, func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return b.Sets[name]
		})
	}
	caller := &option.Caller{Command: command, Slurm: b.cluster.Slurm, Dir: ".", Now: cli.Now(), Environment: append(environment, "DISPLAY=:0")}
	return &reader{command, command.RowsIn(b.cluster.Slurm), option.NewParser(caller)}
}

// read gives the real parser the options whose values the script spells out.
func (r *reader) read(words []shell.Word) (c *call, args []string, err error) {
	c = &call{}
	operands, mistake := getopt.Scan(r.rows, getopt.StopAtOperand, shell.Texts(words), func(i int, value string) error {
		row := r.rows[i]
		// A file that an option names may be one that the job makes.
		namesFile := slices.Contains([]string{"nodefile", "bbf"}, row.Long) || slices.Contains([]string{"nodelist", "exclude"}, row.Long) && strings.Contains(value, "/")
		if row.Long == "dependency" {
			c.dependency = value
		}
		switch {
		case namesFile || containsAny(value, "${", shell.Unknown):
			c.unknown = append(c.unknown, row.Long)
		case row.Arg == "" || row.Optional && value == "":
			args = append(args, "--"+row.Long)
		default:
			args = append(args, "--"+row.Long+"="+value)
		}
		return nil
	})
	if misspelt, ok := errors.AsType[*getopt.SyntaxError](mistake); ok && strings.Contains(strings.Split(misspelt.Word, "=")[0], "$") {
		c.open, operands, mistake = true, nil, nil
	}
	if mistake != nil {
		return c, shell.Texts(words), mistake
	}
	c.operands = words[len(words)-len(operands):]
	c.open = c.open || len(operands) > 0 && strings.HasPrefix(operands[0], "$") && !strings.Contains(operands[0], "/")
	components, err := r.parser.Parse(args)
	c.Options = components[0]
	return c, args, err
}

// checkCalls reads the options of each srun, sbatch and salloc.
func (b *body) checkCalls() {
	readers := map[string]*reader{}
	for _, c := range b.Commands {
		command := map[string]option.Command{"srun": option.Srun, "sbatch": option.Sbatch, "salloc": option.Salloc}[c.Name()]
		if command == 0 || c.Function {
			if c.Is(launchers) && len(c.Args()) > 0 && !c.Function {
				b.checkProgram(c, afterMPIOptions(c.Args()))
				b.checkRankCount(c)
			}
			continue
		}
		if readers[c.Name()] == nil {
			readers[c.Name()] = b.newReader(command)
		}
		b.checkCall(c, readers[c.Name()])
	}
}

func (b *body) checkCall(c *shell.Command, r *reader) {
	read, args, err := r.read(c.Args())
	_, misspelt := errors.AsType[*getopt.SyntaxError](err)
	mistake, _ := errors.AsType[*option.Error](err)
	switch {
	case err == nil:
	case !misspelt && (mistake == nil || mistake.Status == 0):
		return // It only asks for help or a list.
	case !misspelt && mistake.Status != option.BadValueStatus && (read.open || read.unknown != nil):
		return // The options that were left out may have settled the conflict.
	default:
		severity, fix := judgeRefusal(r.command, err, args, read.Options)
		b.add(c.Line, severity, ruleOption, c.Name()+": "+oneLine(err), fix)
		return
	}
	if read.OldOption != nil {
		b.add(c.Line, Error, ruleOption, c.Name()+": "+read.OldOption.Message, "only older Slurms take this; "+modernize(read.Options))
	}
	b.checkExport(c.Line, read.Options)
	b.checkDependency(c, read.dependency)
	if r.command != option.Srun {
		b.checkNames(c, read)
		return
	}
	b.steps[c] = read
	switch {
	case read.open || read.given("multi-prog test-only") || read.MPI == "list":
	case len(read.operands) == 0:
		b.add(c.Line, Error, ruleOption, "srun: No command given to execute.", `put the program after the options; end a line that goes on with \`)
	default:
		b.checkProgram(c, read.operands)
	}
	if b.job != nil && !read.open && !read.given("jobid het-group") && !c.Has(":") {
		b.checkStepSize(c, read)
		b.checkCopies(c, read)
		b.checkInheritedCPUs(c, read)
	}
}

// checkDependency looks at the types in a dependency, whose job ids are seldom known.
func (b *body) checkDependency(c *shell.Command, text string) {
	kind, _, found := strings.Cut(text, ":")
	if !strings.Contains(text, "$") {
		kind, found = text, text != ""
	} else {
		kind += ":1"
	}
	if _, err := option.ParseDependency(kind); found && err != nil && !containsAny(kind, "$") && !strings.HasPrefix(text, "singleton") {
		b.add(c.Line, Error, ruleOption, fmt.Sprintf("%s: %v: %s", c.Name(), err, text), "write it as in afterok:12:13 or singleton")
	}
}

// checkNames asks a described cluster whether it has the partition, and the like, that a nested submission names.
func (b *body) checkNames(c *shell.Command, submission *call) {
	if b.cluster.Open || submission.given("clusters") || submission.NewJob() != nil {
		return
	}
	err := b.admit(submission.Options)
	if suspect, fix := b.adviseOnName(err); suspect != "" && submission.typed(strings.Fields(suspect)[0]) {
		b.add(c.Line, Error, ruleCluster, c.Name()+": "+describeRefusal(err), fix)
	}
}

// afterMPIOptions finds the command of an mpirun that has only the commonest options.
func afterMPIOptions(args []shell.Word) []shell.Word {
	for len(args) > 2 && slices.Contains([]string{"-n", "-np", "--np", "-N", "-ppn"}, args[0].Text) {
		args = args[2:]
	}
	return args
}

// checkProgram finds a step that is no program, and so cannot be started.
func (b *body) checkProgram(c *shell.Command, operands []shell.Word) {
	first := operands[0].Text
	name, _, assigns := strings.Cut(first, "=")
	inner := &shell.Command{Words: operands}
	report := func(what, fix string) {
		b.add(c.Line, Error, ruleNoProgram, fmt.Sprintf("%s starts only programs, and %s", c.Name(), what), fix)
	}
	switch {
	case strings.HasPrefix(first, "-") || strings.Contains(name, "/") && !strings.Contains(name, " "):
	case inner.Is("module ml source . cd pushd export unset set ulimit umask alias") || inner.Is("conda mamba micromamba") && inner.Has("activate"):
		report(first+" acts on the shell that runs it", "run it without "+c.Name()+": a step inherits the script's variables and directory")
	case inner.Is("eval exec for if while"):
		report(first+" is part of the shell", "give the command to a shell, as in "+c.Name()+" bash -c '...'")
	case b.Functions[first]:
		report(first+" is a function of this script", fmt.Sprintf("write export -f %s, and then %s bash -c %[1]s", first, c.Name()))
	case assigns && shell.IsName(name):
		report("takes "+name+"=... for the name of one", "put the assignment before "+c.Name())
	case len(operands) == 1 && len(strings.Fields(first)) > 1 && !strings.Contains(strings.Fields(first)[0], "/"):
		report(fmt.Sprintf("takes all of %q for the name of one", first), "leave out the quotes, or put bash -c before them")
	}
}
