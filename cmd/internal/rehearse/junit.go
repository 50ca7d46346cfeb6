package rehearse

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"sloop/compat/job"
)

// testCase is an entry of a JUnit report.
type testCase struct {
	class, name string
	time        job.Span
	// element is empty for a case that passed.
	element         element
	message, detail string
	notes           []string
}

// element names the child of a test case that says why it did not pass.
type element string

const (
	failureElement element = "failure"
	skippedElement element = "skipped"
)

func (r *rehearsal) writeJUnit(v *verdict) error {
	total := job.SpanOf(time.Since(r.began))
	cases := []testCase{{class: "command", name: strings.Join(r.argv, " "), time: total, message: r.commandFailure(v)}}
	for _, f := range v.own {
		cases[0].detail += r.describe(f) + "\n"
		if !r.judgeCommand {
			cases[0].message = cmp.Or(cases[0].message, r.describe(f))
		}
	}
	if cases[0].message != "" {
		cases[0].element = failureElement
	}
	for _, f := range v.jobs {
		cases = append(cases, r.caseOf(f))
	}
	var body strings.Builder
	counts := map[element]int{}
	for _, c := range cases {
		counts[c.element]++
		c.write(&body)
	}
	suite := fmt.Sprintf(`name="sloop run" tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"`,
		len(cases), counts[failureElement], counts[skippedElement], total.Duration().Seconds())
	text := `<?xml version="1.0" encoding="UTF-8"?>` + "\n<testsuites>\n<testsuite " + suite + ">\n" + body.String() + "</testsuite>\n</testsuites>\n"
	return writeReport(r.real(r.junit), []byte(text))
}

func (r *rehearsal) caseOf(f judged) testCase {
	c := testCase{class: f.Name, name: f.Name + " (job " + f.label() + ")", time: f.runTime(), message: f.why}
	for _, adaptation := range f.Adaptations {
		c.notes = append(c.notes, "adapted: "+adaptation.Text)
	}
	switch {
	case f.outcome.bad() && !r.judgeCommand:
		c.element = failureElement
		for i, fault := range f.Findings.Faults() {
			if i == 0 {
				c.message = r.describe(fault)
			}
			c.detail += r.describe(fault) + "\n  fix: " + fault.Fix + "\n"
		}
		for _, tail := range tails(f.Job) {
			c.detail += "The end of " + tail.path + ":\n" + strings.Join(tail.lines, "\n") + "\n"
		}
	case f.outcome != passed:
		c.element = skippedElement
	}
	return c
}

func (c *testCase) write(out *strings.Builder) {
	fmt.Fprintf(out, `<testcase classname="%s" name="%s" time="%.3f">`, escape(c.class), escape(c.name), c.time.Duration().Seconds())
	if c.element != "" {
		fmt.Fprintf(out, `<%s message="%s">%s</%[1]s>`, c.element, escape(c.message), escape(c.detail))
	}
	if c.notes != nil {
		fmt.Fprintf(out, "<system-out>%s</system-out>", escape(strings.Join(c.notes, "\n")))
	}
	out.WriteString("</testcase>\n")
}

// escape makes any bytes into XML text. encoding/xml would slow every command's start.
func escape(text string) string {
	var out strings.Builder
	for _, c := range text {
		switch {
		case strings.ContainsRune("<>&\"\t\n\r", c):
			fmt.Fprintf(&out, "&#%d;", c)
		case c < ' ' || c == 0xfffe || c == 0xffff:
			out.WriteByte('?')
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}
