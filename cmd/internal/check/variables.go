package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sloop/cmd/internal/shell"
	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/option"
)

// optionBehind names the option without which Slurm leaves a variable unset, or returns "".
func optionBehind(variable string) string {
	switch name, _ := strings.CutPrefix(variable, "SLURM_"); {
	case name == variable:
	case slices.Contains(strings.Fields("ARRAY_TASK_ID ARRAY_JOB_ID ARRAY_TASK_COUNT ARRAY_TASK_MIN ARRAY_TASK_MAX ARRAY_TASK_STEP"), name):
		return "array"
	case name == "NPROCS":
		return "ntasks"
	case name == "MEM_PER_NODE":
		return "mem"
	case slices.Contains(strings.Fields("CPUS_PER_TASK NTASKS NTASKS_PER_NODE GPUS GPUS_PER_NODE CPUS_PER_GPU MEM_PER_CPU MEM_PER_GPU"), name):
		return strings.ReplaceAll(strings.ToLower(name), "_", "-")
	}
	return ""
}

// lacks returns the option that the job would need for a variable to be set, or "".
func (b *body) lacks(variable string) string {
	long, o := optionBehind(variable), b.job
	switch {
	case long == "" || o.Given(long) || b.Sets[variable] || b.Tests[variable]:
	case long == "array" && b.arrayExpected():
	case long == "ntasks" && (o.Tasks > 0 || o.TasksPerNode > 0 || o.TasksPerGPU > 0):
	case long == "ntasks-per-node" && o.TasksPerNode > 0, long == "cpus-per-task" && o.CPUsPerTask > 0:
	case (long == "mem" || long == "mem-per-cpu") && o.MemoryPer == 0: // the site's default sets one of the two
	default:
		return long
	}
	return ""
}

// expectsArrayOption reports whether the script shows that --array is to come from the command line.
func (b *body) expectsArrayOption() bool {
	usage := regexp.MustCompile(`sbatch\b.* (-a ?|--array[= ])[0-9$<"'\[{]|(?m:^#[^S#].*--array[= ][0-9$<"'\[{])`)
	return b.Tests["SLURM_ARRAY_TASK_ID"] || b.Tests["SLURM_ARRAY_JOB_ID"] || b.Sets["SLURM_ARRAY_TASK_ID"] || usage.Match(b.text)
}

// takesArguments reports whether a command line submits the script, and so may give options too.
func (b *body) takesArguments() bool {
	return len(b.Functions) == 0 && slices.ContainsFunc(b.Commands, func(c *shell.Command) bool {
		_, ok := firstReading(c.AllWords(), "1 2 @ *")
		return ok
	})
}

// measuresItself reports whether the script tests the size of its job.
func (b *body) measuresItself() bool {
	return slices.ContainsFunc(b.Commands, func(c *shell.Command) bool {
		_, ok := firstReading(c.Words, "SLURM_NTASKS SLURM_NPROCS SLURM_NNODES SLURM_JOB_NUM_NODES SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE")
		return ok && c.Is("[ [[ test (( case")
	})
}

// onlyLogs reports whether a command does no more than print to the job's log, or to another.
func onlyLogs(c *shell.Command) bool {
	isData := func(file shell.Word) bool {
		return !containsAny(strings.ToLower(file.Text), "log", ".out", ".err", "/dev/")
	}
	return c.Is(printers+" cat") && !slices.ContainsFunc(c.Outputs, isData) && (c.PipedTo == "" || c.PipedTo == "tee") && !c.Captured
}

// checkVariables finds the uses of Slurm's variables that the directives do not bring about.
func (b *body) checkVariables() {
	// Beside real work, printing a variable is only for the log, unless that stops the script.
	printingCounts := !slices.ContainsFunc(b.Commands, works) || b.usesOption('u', "nounset")
	severity, reported := Warning, map[string]bool{}
	if b.takesArguments() {
		severity = Note
	}
	for _, c := range b.Commands {
		if onlyLogs(c) && !printingCounts {
			continue
		}
		for _, word := range c.AllWords() {
			for _, reading := range slices.Concat(word.Reads, b.readByTasks(c, word)) {
				if long := b.lacks(reading.Name); long != "" && !reported[long] {
					reported[long] = true
					b.add(reading.Line, severity, ruleUnset, fmt.Sprintf("$%s is unset, as no directive gives --%s", reading.Name, long), fixUnset(reading.Name, long))
				}
			}
		}
	}
	if !reported["array"] && b.lacks("SLURM_ARRAY_TASK_ID") != "" {
		b.checkArrayPattern(printingCounts)
	}
}

// readByTasks finds the variables in a command that a step's own shell is to expand, and that a step does not add.
func (b *body) readByTasks(c *shell.Command, word shell.Word) (readings []shell.Reading) {
	for _, name := range [...]string{"SLURM_ARRAY_TASK_ID", "SLURM_CPUS_PER_TASK"} {
		step := b.steps[c]
		if step != nil && !step.open && !step.given(optionBehind(name)) && containsAny(word.Text, "$"+name, "${"+name+"}") {
			readings = append(readings, shell.Reading{Name: name, Line: word.Line})
		}
	}
	return readings
}

func fixUnset(variable, long string) string {
	if long == "array" {
		return "add #SBATCH --array=1-N; if the command line gives it, write ${" + variable + ":?} to say so"
	}
	return fmt.Sprintf("add #SBATCH --%s, or give a default, as in ${%s:-1}", long, variable)
}

// checkArrayPattern finds %a in the log of a job that is no array. That only spoils the name, if the job has work to do.
func (b *body) checkArrayPattern(matters bool) {
	severity := Note
	if matters {
		severity = Warning
	}
	for _, long := range []string{"output", "error"} {
		if name := filename.Batch(&job.Job{ID: 1}).Expand(b.job.Text(long)); strings.Contains(name, "4294967294") {
			b.add(cmp.Or(b.lineOf[long], 1), severity, ruleUnset, "no directive gives --array, so %a comes out as 4294967294", "add #SBATCH --array=1-N, or write %j")
			return
		}
	}
}

// checkExport finds a value of --export that a comma cuts short.
func (r *review) checkExport(line int, o *option.Options) {
	export := o.Export()
	for i, item := range export.Items {
		if i == 0 || strings.Contains(item, "=") || !strings.Contains(export.Items[i-1], "=") {
			continue
		}
		// ALL passes every variable on already, so a name beside it adds nothing.
		meant := item == strings.ToUpper(item) && len(item) > 2 && !export.All || item == "PATH" || item == "HOME" || r.mentions(item)
		if !shell.IsName(item) || !meant {
			name, value, _ := strings.Cut(export.Items[i-1], "=")
			r.add(line, Warning, ruleExportComma, fmt.Sprintf("a comma ends a value of --export, so %s is only %q", name, value),
				"export "+name+" before the submission, or part its values with another character")
			return
		}
	}
}

// mentions reports whether the script expands a variable anywhere, even between single quotes.
func (r *review) mentions(variable string) bool {
	if r.mentioned == nil {
		r.mentioned = map[string]bool{}
		for _, match := range regexp.MustCompile(`\$\{?(\w+)`).FindAllSubmatch(r.text, -1) {
			r.mentioned[string(match[1])] = true
		}
	}
	return r.mentioned[variable]
}
