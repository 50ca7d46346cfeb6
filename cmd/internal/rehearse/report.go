package rehearse

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/message"
	"sloop/compat/unit"
)

const (
	// foldAbove is the most tasks of an array that get a line each if they end alike.
	foldAbove = 10
	// mostExplained bounds the failures whose logs are shown. The JUnit report has all.
	mostExplained = 10
)

func (r *rehearsal) report(v *verdict) error {
	wanted := !r.quiet || r.status(v) != 0
	if wanted && len(v.findings) > 0 {
		rows := fold(v.findings)
		if err := r.printTable(rows); err != nil {
			return err
		}
		r.printAdaptations(rows)
		r.printFailures(v.findings)
		r.call.Printf("\n")
	}
	if wanted {
		r.call.Infof("%s", r.summary(v))
	}
	if r.junit == "" {
		return nil
	}
	return r.writeJUnit(v)
}

// row is one job, or many tasks of an array with the longest time and the highest peak among them.
type row struct {
	finding
	time job.Span
	peak int64
}

func fold(findings []finding) []row {
	type likeness struct {
		array   job.ID
		state   job.State
		outcome outcome
		exit    job.Exit
	}
	of := func(f finding) likeness { return likeness{f.ArrayID, f.State, f.outcome, f.Exit} }
	tasks := map[likeness][]uint32{}
	for _, f := range findings {
		if f.ArrayID != 0 && !f.Unsplit {
			tasks[of(f)] = append(tasks[of(f)], f.ArrayTasks.First())
		}
	}
	var rows []row
	folded := map[likeness]int{}
	for _, f := range findings {
		alike := tasks[of(f)]
		if f.Unsplit || len(alike) <= foldAbove {
			rows = append(rows, row{f, f.runTime(), f.peakMemory()})
			continue
		}
		if _, ok := folded[of(f)]; !ok {
			all := f
			all.Job = f.Clone()
			all.ArrayTasks, all.Unsplit, all.Array = job.IndicesOf(alike), true, &job.Array{}
			folded[of(f)], rows = len(rows), append(rows, row{finding: all})
		}
		all := &rows[folded[of(f)]]
		all.time, all.peak = max(all.time, f.runTime()), max(all.peak, f.peakMemory())
	}
	return rows
}

func (r *rehearsal) printTable(rows []row) error {
	table := tabwriter.NewWriter(r.call.Out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nJOB\tNAME\tSTATE\tEXIT\tTIME\tMEMORY\tADAPTED\n")
	for _, row := range rows {
		state, exit, elapsed, memory := string(row.State), "-", "-", "-"
		switch row.outcome {
		case unneeded:
			state = "NOT_NEEDED"
		case blocked:
			state = "BLOCKED"
		}
		if row.Restarts > 0 {
			state += " (run " + strconv.Itoa(row.Restarts+1) + ")"
		}
		if row.Allocation != nil {
			exit, elapsed = string(jobtext.AppendExit(nil, row.Exit)), length(row.time)
		}
		if row.peak > 0 {
			memory = unit.Memory(job.Megabytes((row.peak + 1<<20 - 1) >> 20))
		}
		var rules []string
		for _, adaptation := range row.Adaptations {
			rules = append(rules, string(adaptation.Rule))
		}
		slices.Sort(rules)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", row.label(), message.Printable(strings.ReplaceAll(row.Name, "\t", " ")),
			state, exit, elapsed, memory, cmp.Or(strings.Join(slices.Compact(rules), ","), "-"))
	}
	return table.Flush()
}

func length(span job.Span) string {
	if span < job.Minute {
		return fmt.Sprintf("%.1fs", span.Duration().Seconds())
	}
	return span.Duration().Round(time.Second).String()
}

// printAdaptations says each once, with the first job that it was made for.
func (r *rehearsal) printAdaptations(rows []row) {
	var texts []string
	jobs := map[string][]string{}
	for _, row := range rows {
		for _, adaptation := range row.Adaptations {
			if jobs[adaptation.Text] == nil {
				texts = append(texts, adaptation.Text)
			}
			jobs[adaptation.Text] = append(jobs[adaptation.Text], row.label())
		}
	}
	if texts != nil {
		r.call.Printf("\nAdapted to this machine:\n")
	}
	for _, text := range texts {
		who := "job " + jobs[text][0]
		if others := len(jobs[text]) - 1; others > 0 {
			who += fmt.Sprintf(" and %d more", others)
		}
		r.call.Printf("  %s: %s\n", who, message.Printable(text))
	}
}

func (r *rehearsal) printFailures(findings []finding) {
	bad := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return !f.outcome.bad() })
	// What failed comes ahead of what that held up.
	slices.SortStableFunc(bad, func(a, b finding) int { return cmp.Compare(a.outcome, b.outcome) })
	for _, f := range bad[:min(len(bad), mostExplained)] {
		verb := f.outcome.String()
		if f.outcome == interrupted {
			verb = "was " + verb
		}
		r.call.Printf("\nJob %s (%s) %s: %s.\n", f.label(), message.Printable(f.Name), verb, message.Printable(f.why))
		for _, tail := range tails(f.Job) {
			r.call.Printf("  The end of %s:\n", message.Printable(tail.path))
			for _, line := range tail.lines {
				r.call.Printf("  | %s\n", message.Printable(line))
			}
		}
	}
	if more := len(bad) - mostExplained; more > 0 {
		r.call.Printf("\nAnd %d more.\n", more)
	}
}

// commandFailure is what went wrong besides the jobs, if anything did.
func (r *rehearsal) commandFailure() string {
	switch {
	case r.interruption != nil:
		return r.interruption.cause
	case r.exit != 0:
		return fmt.Sprintf("the command exited with status %d", r.exit)
	}
	return ""
}

func (r *rehearsal) summary(v *verdict) string {
	var parts []string
	for o, count := range v.counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, outcome(o)))
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "no jobs")
	if failure := r.commandFailure(); failure != "" {
		text = failure + "; " + text
	}
	word := "passed"
	if r.status(v) != 0 {
		word = "FAILED"
	}
	return fmt.Sprintf("%s in %s: %s", word, length(job.SpanOf(time.Since(r.began))), text)
}
