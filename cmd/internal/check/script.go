package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sloop/compat/directive"
	"sloop/compat/finding"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

// Finding is one mistake in a script.
type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix"`
	// Versions names the releases of Slurm in which it is a mistake, where the cluster's is not known and that matters.
	Versions string `json:"versions,omitempty"`
}

// Severity tells what Slurm does about a mistake.
type Severity string

// The severities.
const (
	// Error is a mistake for which Slurm refuses the job or a step, or the shell a command.
	Error Severity = "error"
	// Warning is one with which the job runs, but not as it was meant to.
	Warning Severity = "warning"
	// Note is what is a mistake at some sites or with some command lines, and right with others.
	Note Severity = "note"
)

// severities runs from the least to the gravest.
var severities = []Severity{Note, Warning, Error}

// AtLeast keeps the findings that are as grave as least, or graver.
func AtLeast(least Severity, findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return slices.Index(severities, f.Severity) < slices.Index(severities, least) })
}

// Rule names a kind of mistake.
type Rule string

const (
	ruleEncoding     Rule = "encoding"
	ruleShebang      Rule = "shebang"
	ruleLineEnds     Rule = "line-ends"
	ruleSize         Rule = "size"
	ruleLate         Rule = "late-directive"
	ruleIndented     Rule = "indented-directive"
	ruleMisspelt     Rule = "misspelt-directive"
	ruleTypography   Rule = "typography"
	ruleExpansion    Rule = "no-expansion"
	ruleComment      Rule = "comment"
	ruleOption       Rule = "option"
	ruleRepeated     Rule = "repeated-option"
	ruleMemoryUnit   Rule = "memory-unit"
	ruleMailEvent    Rule = "mail-event"
	ruleSharedOutput Rule = "shared-output"
	ruleNoLauncher   Rule = "no-launcher"
	ruleOwnPath      Rule = "own-path"
	ruleCluster      Rule = "cluster"
	ruleExportComma  Rule = "export-comma"
	ruleSyntax       Rule = "syntax"
	ruleNotBash      Rule = "not-bash"
	ruleNoProgram    Rule = "not-a-program"
	ruleStepSize     Rule = "step-size"
	ruleCopies       Rule = "task-count"
	ruleUnset        Rule = "unset-variable"
	ruleRank         Rule = "early-rank"
	ruleLocalFile    Rule = "node-local-file"
	ruleNoWait       Rule = "no-wait"
	rulePipe         Rule = "hidden-failure"
	ruleLoopInput    Rule = "loop-input"
	ruleConda        Rule = "conda-activate"
	ruleSignal       Rule = "signal"
	ruleStepCPUs     Rule = "step-cpus"
	ruleLogDirectory Rule = "log-directory"
	ruleLateTrap     Rule = "late-trap"
)

// review is the check of one script.
type review struct {
	name string
	// text has had its faults of format mended, so that they hide no others.
	text      []byte
	lines     []string
	cluster   *cluster.Cluster
	variables []string
	findings  []Finding
	seen      map[Finding]bool
	found     map[Rule]bool
	// spacedDirectives counts the lines that begin with "# SBATCH".
	spacedDirectives int
	// mentioned is filled by mentions.
	mentioned map[string]bool
	// excuses spares most scripts the search for a comment, which goes up through the comments above each finding.
	excuses bool
	// spans has the first and last lines of the command that each line is a part of, where those differ.
	spans map[int][2]int
	// lineOf has the last line that gives an option, by its long name.
	lineOf map[string]int
}

func newReview(name string, text []byte, target *cluster.Cluster) *review {
	return &review{name: name, text: text, cluster: target, lineOf: map[string]int{}, seen: map[Finding]bool{}, found: map[Rule]bool{}}
}

// Script returns the mistakes in a script that is meant for a cluster, in the order of their lines.
// The variables, as NAME=value, are those that the site sets.
func Script(name string, text []byte, target *cluster.Cluster, variables ...string) []Finding {
	if target.Slurm != 0 {
		return checkScript(name, text, target, variables)
	}
	return acrossReleases(func(v release.Version) []Finding { return checkScript(name, text, under(v, target), variables) })
}

// under is the cluster with that version of Slurm.
func under(v release.Version, c *cluster.Cluster) *cluster.Cluster {
	c = new(*c)
	c.Slurm = v
	return c
}

func checkScript(name string, text []byte, target *cluster.Cluster, variables []string) []Finding {
	r := newReview(name, text, target)
	r.variables = variables
	if r.checkFormat() {
		r.readExcuses()
		components := r.checkDirectives()
		r.checkLayout()
		if components != nil {
			r.checkRequest(components)
		}
		r.checkBody(components)
	}
	slices.SortStableFunc(r.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return r.findings
}

func (r *review) add(line int, severity Severity, rule Rule, message, fix string) {
	// The body of a function is looked at for each call.
	f := Finding{r.name, line, severity, rule, message, fix, ""}
	if !r.seen[f] && !r.excused(line) {
		r.seen[f], r.found[rule] = true, true
		r.findings = append(r.findings, f)
	}
}

// warnOnce is for a mistake that one change mends throughout the script.
func (r *review) warnOnce(line int, rule Rule, message, fix string) {
	if !r.found[rule] {
		r.add(line, Warning, rule, message, fix)
	}
}

func (r *review) readExcuses() {
	r.excuses = bytes.Contains(bytes.ToLower(r.text), []byte("sloop"))
	r.lines = strings.Split(string(r.text), "\n")
}

// excused reports whether a comment excuses the command or the directive that a line is a part of.
func (r *review) excused(line int) bool {
	span := cmp.Or(r.spans[line], [2]int{line, line})
	return r.excuses && finding.Excused(r.lines, span[0], span[1])
}

// lineAt is the number of the line that holds the first occurrence of part.
func (r *review) lineAt(part string) int {
	before, _, _ := bytes.Cut(r.text, []byte(part))
	return 1 + bytes.Count(before, []byte("\n"))
}

// line is the text of a line, without its end.
func (r *review) line(number int) string { return r.lines[number-1] }

// IgnoredDirectives returns the lines of a script that were meant for directives, and that sbatch passes over.
func IgnoredDirectives(name string, text []byte, target *cluster.Cluster) []Finding {
	r := newReview(name, text, target)
	r.readExcuses()
	lines, _ := directive.Read(text) // sbatch has taken the script.
	for _, line := range lines {
		o, _ := newParser(r.cluster.Slurm).ReadDirective(line.Words)
		for _, use := range o.Uses() {
			r.lineOf[use.Long] = line.Number
		}
	}
	r.checkLayout()
	return AtLeast(Warning, r.findings)
}
