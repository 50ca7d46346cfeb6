package check

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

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
}

// Severity tells what Slurm does about a mistake.
type Severity string

// The severities.
const (
	// Error is a mistake for which Slurm refuses the job.
	Error Severity = "error"
	// Warning is one with which the job runs, but not as it was meant to.
	Warning Severity = "warning"
)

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
)

// review is the check of one script.
type review struct {
	name string
	// text has had its faults of format mended, so that they hide no others.
	text     []byte
	lines    []string
	cluster  *cluster.Cluster
	findings []Finding
	// lineOf has the last line that gives an option, by its long name.
	lineOf map[string]int
}

// Script returns the mistakes in a script that is meant for a cluster, in the order of their lines.
func Script(name string, text []byte, target *cluster.Cluster) []Finding {
	r := &review{name: name, text: text, cluster: target, lineOf: map[string]int{}}
	if r.checkFormat() {
		body := r.checkLayout()
		r.checkOwnPath(body)
		if components := r.checkDirectives(); components != nil {
			r.checkRequest(components, body)
		}
	}
	slices.SortStableFunc(r.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return r.findings
}

func (r *review) add(line int, severity Severity, rule Rule, message, fix string) {
	r.findings = append(r.findings, Finding{r.name, line, severity, rule, message, fix})
}

// lineAt is the number of the line that holds the first occurrence of part.
func (r *review) lineAt(part string) int {
	before, _, _ := bytes.Cut(r.text, []byte(part))
	return 1 + bytes.Count(before, []byte("\n"))
}

// line is the text of a line, without its end.
func (r *review) line(number int) string {
	if r.lines == nil {
		r.lines = strings.Split(string(r.text), "\n")
	}
	return r.lines[number-1]
}
