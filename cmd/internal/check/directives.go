package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/directive"
	"sloop/compat/option"
	"sloop/compat/release"
)

// newParser reads options as sbatch does, with these variables in place of the caller's.
func newParser(v release.Version, variables ...string) *option.Parser {
	return option.NewParser(&option.Caller{Command: option.Sbatch, Slurm: v, Dir: ".", Environment: variables, Now: cli.Now(), ReadFile: submit.ReadFile})
}

func readsAsDirective(text string) bool {
	_, err := newParser(release.Latest).ReadDirective(strings.Fields(text))
	return err == nil
}

// checkDirectives returns what the script asks for, or nil if sbatch would not get that far.
func (r *review) checkDirectives() []*option.Options {
	parser := newParser(r.cluster.Slurm, r.variables...)
	components, refusal := parser.ReadBatch(option.Script{Name: r.name, Text: r.text}, []option.Part{{}})
	lines, err := directive.Read(r.text)
	refused := false
	if broken, ok := errors.AsType[*directive.Error](err); ok {
		refused = true
		r.add(broken.Line, Error, ruleOption, broken.Problem, "close the quote, or remove the stray character")
	}
	values := map[string]option.Use{}
	for _, line := range lines {
		if slices.ContainsFunc(line.Words, option.IsSeparator) {
			clear(values)
			continue
		}
		o, err := parser.ReadDirective(line.Words)
		if refusal == nil {
			// A value may be on the next line, so a line that fails alone can be part of a header that works.
			err = nil
		}
		refused = refused || err != nil
		r.checkLine(line, o, err)
		for _, use := range o.Uses() {
			r.checkValue(line.Number, use, values[use.Long])
			values[use.Long], r.lineOf[use.Long] = use, line.Number
		}
	}
	if refusal != nil {
		if !refused {
			r.addRefusal(refusal)
		}
		return nil
	}
	return components
}

// checkLine reports the refusal of a line, if any, under its likeliest cause.
func (r *review) checkLine(line directive.Line, o *option.Options, refusal error) {
	severity := Warning
	if refusal != nil {
		severity = Error
	}
	for _, word := range line.Words {
		if rule, message, fix := judgeWord(word); rule != "" {
			r.add(line.Number, severity, rule, message, fix)
			return
		}
	}
	switch {
	case refusal != nil:
		severity, fix := judgeRefusal(option.Sbatch, refusal, line.Words, o)
		r.add(line.Number, severity, ruleOption, oneLine(refusal), fix)
	case o.OldOption != nil:
		r.add(line.Number, Error, ruleOption, o.OldOption.Message, "only older Slurms take this; "+modernize(o))
	case line.Marker == directive.Slurm:
		r.add(line.Number, Warning, ruleMisspelt, "#SLURM is an old spelling, of which sbatch complains", "write #SBATCH")
	}
}

func judgeWord(word string) (rule Rule, message, fix string) {
	name, value, attached := strings.Cut(word, "=")
	if !attached || !strings.HasPrefix(word, "-") {
		value = word
	}
	startsWith := func(text, characters string) bool { return strings.IndexAny(text, characters) == 0 }
	switch {
	case name == "--comment":
	case startsWith(strings.TrimLeft(word, "-"), "‐‑‒–—−"):
		return ruleTypography, fmt.Sprintf("%q has a typographic dash", word), "type plain hyphens, as in --time"
	case startsWith(value, "“”„‘’"):
		return ruleTypography, fmt.Sprintf("%q has curly quotes, which Slurm takes as part of the text", word), `type straight quotes: "`
	case strings.ContainsAny(word, "\u00a0\u202f\u200b"):
		return ruleTypography, fmt.Sprintf("%+q has an invisible character, which Slurm does not take for a space", word), "retype the line"
	case strings.ContainsAny(word, "$`"):
		return ruleExpansion, fmt.Sprintf("nothing is expanded in a directive, so %q stays as it is", value),
			"give the option on sbatch's command line; in a file name, use %j, %x, %u, %A or %a"
	case strings.HasPrefix(value, "~"):
		return ruleExpansion, fmt.Sprintf("~ is not expanded in a directive, so %q is under a directory named ~", value), "write the path out in full"
	}
	return "", "", ""
}

func oneLine(err error) string { return strings.ReplaceAll(err.Error(), "\n", "; ") }

// checkValue looks at an option that sbatch takes. The earlier one is its previous use, if any.
func (r *review) checkValue(line int, use, earlier option.Use) {
	// No program runs in less.
	const leastMegabytes = 100
	addsUp := strings.HasPrefix(use.Long, "container-") || use.Long == "mail-type" && !r.cluster.Slurm.Has(release.ReplacesMailType)
	if earlier.Long != "" && earlier.Value != use.Value && !addsUp {
		fix := "remove one of the two"
		if use.Long == "mail-type" || use.Long == "export" {
			fix = fmt.Sprintf("give one list: --%s=%s,%s", use.Long, earlier.Value, use.Value)
		}
		r.add(line, Warning, ruleRepeated,
			fmt.Sprintf("this replaces --%s=%s of line %d", use.Long, earlier.Value, r.lineOf[use.Long]), fix)
	}
	switch use.Long {
	case "mem", "mem-per-cpu", "mem-per-gpu":
		if n, err := strconv.Atoi(use.Value); err == nil && n > 0 && n < leastMegabytes {
			r.add(line, Warning, ruleMemoryUnit, fmt.Sprintf("--%s=%d is %[2]d megabytes", use.Long, n),
				fmt.Sprintf("write %dG for gigabytes, or %[1]dM if you mean it", n))
		}
	case "container-image", "job-name", "output", "error", "chdir":
		if _, after, cut := strings.Cut(r.line(line), use.Value+"#"); cut && len(strings.Fields("#"+after)) == 1 && after != "" {
			r.add(line, Warning, ruleComment, fmt.Sprintf("# begins a comment, so the value is only %q", use.Value), "put the value in quotes")
		}
	case "mail-type":
		_, accepted := option.ParseMailType(use.Value)
		for event := range strings.SplitSeq(use.Value, ",") {
			if _, known := option.ParseMailType(event); accepted && !known && event != "" {
				r.add(line, Warning, ruleMailEvent, fmt.Sprintf("%q is no event, and is dropped", event), "choose among "+strings.Join(use.Choices, ", "))
			}
		}
	}
}

// addRefusal reports a refusal of the options as a whole, at the last line that it names.
func (r *review) addRefusal(err error) {
	line := 1
	for word := range strings.FieldsFuncSeq(err.Error(), func(c rune) bool { return c != '-' && (c < 'a' || c > 'z') }) {
		if long, ok := strings.CutPrefix(word, "--"); ok {
			line = max(line, r.lineOf[long])
		}
	}
	if line == 1 {
		line = cmp.Or(r.lineOfAny("cpus-per-gpu", "mem-per-gpu", "gres", "gpus", "nodes", "ntasks"), line)
	}
	r.add(line, Error, ruleOption, oneLine(err), "change or remove one of the options concerned")
}

// lineOfAny is the line of the first of the options that the script gives, or 0.
func (r *review) lineOfAny(longs ...string) int {
	for _, long := range longs {
		if line := r.lineOf[long]; line != 0 {
			return line
		}
	}
	return 0
}
