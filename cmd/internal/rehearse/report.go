package rehearse

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/message"
	"sloop/compat/unit"
	"sloop/spool/oldlog"
)

const (
	// foldAbove is the most tasks of an array that get a line each if they end alike.
	foldAbove = 10
	// mostExplained bounds the failures whose logs are shown. The JUnit report has all.
	mostExplained = 10
)

func (r *rehearsal) report(v *verdict) (err error) {
	wanted := !r.quiet || r.status(v) != 0
	if wanted && (len(v.jobs)+len(v.own) > 0 || v.dry != nil) {
		rows := fold(v.jobs)
		r.printFirstCause(v)
		err = r.printTable(rows)
		r.printAdaptations(rows)
		r.printFailures(v)
		r.printRemarks(v)
		if v.dry != nil {
			r.printDryRun(v.dry)
		}
		r.call.Printf("\n")
	}
	if onGitHub() {
		err = errors.Join(err, r.tellGitHub(v))
	}
	if wanted {
		if v.dry == nil {
			r.printLeftFiles()
		}
		if r.status(v) != 0 && r.commandFailure(v) == "" && !r.submits {
			r.call.Infof("the command itself succeeded; if it expects jobs to fail, give --judge=command")
		}
		r.call.Infof("%s", message.Printable(r.summary(v)))
	}
	return errors.Join(err, r.writeFiles(v))
}

func (r *rehearsal) writeFiles(v *verdict) (err error) {
	if r.junit != "" {
		err = r.writeJUnit(v)
	}
	if r.json != "" {
		err = errors.Join(err, r.writeJSON(v))
	}
	return err
}

// short names a file in the run's directory by its path from there.
func (r *rehearsal) short(path string) string {
	if rest, err := filepath.Rel(r.dir, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(rest) {
		return rest
	}
	return path
}

func (r *rehearsal) describe(f job.Finding) string {
	f.File = r.short(f.File)
	return finding.Describe(f)
}

// printLine keeps the user's text from acting on a terminal, or as a command to GitHub.
func (r *rehearsal) printLine(format string, texts ...any) {
	line := message.Printable(strings.ReplaceAll(fmt.Sprintf(format, texts...), "\n", " "))
	if onGitHub() {
		line = strings.ReplaceAll(line, "##[", "## [")
	}
	r.call.Printf("%s\n", line)
}

func (r *rehearsal) printFirstCause(v *verdict) {
	causes := v.causes()
	if len(causes) == 0 || r.status(v) == 0 || r.interruption != nil && v.counts[failed] == 0 && causes[0].Kind == "" {
		return
	}
	r.call.Printf("\n")
	r.printLine("First cause, in %s: %s.", causes[0].who, r.describe(causes[0].Finding))
	if fix := causes[0].Fix; fix != "" {
		r.printLine("  fix: %s", fix)
	}
}

// printLeftFiles tells where the run has put files that the user may not expect.
func (r *rehearsal) printLeftFiles() {
	if kept := oldlog.Open(r.spool).Kept(); len(kept) == 1 {
		r.call.Infof("an earlier log was in the way, and is now %s", message.Printable(r.short(kept[0])))
	} else if len(kept) > 1 {
		r.call.Infof("%d earlier logs were in the way, and now have names such as %s", len(kept), message.Printable(r.short(kept[0])))
	}
	if r.scratch != "" {
		r.call.Infof("the jobs have left files in their scratch, %s", r.scratch)
	}
}

// row is one job, or many tasks of an array with the longest time and the highest peak among them.
type row struct {
	judged
	time job.Span
	peak int64
}

func fold(jobs []judged) []row {
	type likeness struct {
		array   job.ID
		state   job.State
		outcome outcome
		exit    job.Exit
	}
	of := func(f judged) likeness { return likeness{f.ArrayID, f.State, f.outcome, f.Exit} }
	tasks := map[likeness][]uint32{}
	for _, f := range jobs {
		if f.ArrayID != 0 && !f.Unsplit {
			tasks[of(f)] = append(tasks[of(f)], f.ArrayTasks.First())
		}
	}
	var rows []row
	folded := map[likeness]int{}
	for _, f := range jobs {
		alike := tasks[of(f)]
		if f.Unsplit || len(alike) <= foldAbove {
			rows = append(rows, row{f, f.runTime(), f.peakMemory()})
			continue
		}
		if _, ok := folded[of(f)]; !ok {
			all := f
			all.Job = f.Clone()
			all.ArrayTasks, all.Unsplit, all.Array = job.IndicesOf(alike), true, &job.Array{}
			folded[of(f)], rows = len(rows), append(rows, row{judged: all})
		}
		all := &rows[folded[of(f)]]
		all.time, all.peak = max(all.time, f.runTime()), max(all.peak, f.peakMemory())
	}
	return rows
}

var columns = []string{"JOB", "NAME", "STATE", "EXIT", "TIME", "MEMORY", "ADAPTED"}

func (r *rehearsal) printTable(rows []row) error {
	if len(rows) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(r.call.Out, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\n", strings.Join(columns, "\t"), "\n")
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row.cells(), "\t"))
	}
	return table.Flush()
}

func (row row) cells() []string {
	state, exit, elapsed, memory := string(row.State), "-", "-", "-"
	switch row.outcome {
	case unneeded:
		state = "NOT_NEEDED"
	case blocked:
		state = "BLOCKED"
	case handled:
		state += " (handled)"
	}
	if row.Restarts > 0 {
		state += " (run " + strconv.Itoa(row.Restarts+1) + ")"
	}
	if faults := len(row.Findings.Faults()); faults > 0 && row.State == job.Completed {
		state += " (" + count(faults, "finding") + ")"
	}
	if row.Allocation != nil {
		exit, elapsed = string(jobtext.AppendExit(nil, row.Exit)), length(row.time)
	}
	if row.peak > 0 {
		memory = unit.Memory(job.Megabytes((row.peak + 1<<20 - 1) >> 20))
	}
	var rules []string
	for _, rule := range row.rules() {
		rules = append(rules, string(rule))
	}
	name := message.Printable(strings.NewReplacer("\t", " ", "\n", " ").Replace(row.Name))
	return []string{row.label(), name, state, exit, elapsed, memory, cmp.Or(strings.Join(rules, ","), "-")}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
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
		r.printLine("  %s: %s", who, text)
	}
}

func (r *rehearsal) printFailures(v *verdict) {
	if len(v.own) > 1 {
		r.call.Printf("\nIn the command:\n")
		r.printFindings(v.own)
	}
	bad := v.failures()
	for _, f := range bad[:min(len(bad), mostExplained)] {
		verb := f.outcome.String()
		if f.outcome == interrupted {
			verb = "was " + verb
		}
		r.call.Printf("\n")
		r.printLine("Job %s (%s) %s: %s.", f.label(), f.Name, verb, f.why)
		r.printFindings(f.Findings.Faults())
		if f.Findings != nil && f.Findings.More > 0 {
			r.printLine("  And %s.", count(f.Findings.More, "more finding"))
		}
		for _, tail := range tails(f.Job) {
			r.printLine("  The end of %s:", tail.path)
			for _, line := range tail.lines {
				r.printLine("  | %s", line)
			}
		}
	}
	if more := len(bad) - mostExplained; more > 0 {
		r.call.Printf("\nAnd %d more.\n", more)
	}
}

func (r *rehearsal) printFindings(findings []job.Finding) {
	for _, f := range findings {
		r.printLine("  - %s", r.describe(f))
	}
}

// printRemarks says each once.
func (r *rehearsal) printRemarks(v *verdict) {
	var remarks []job.Finding
	for _, j := range v.jobs {
		for _, f := range j.Findings.All() {
			if f.Remark && len(remarks) < mostExplained && !slices.Contains(remarks, f) {
				remarks = append(remarks, f)
			}
		}
	}
	if remarks != nil {
		r.call.Printf("\nRemarks:\n")
		r.printFindings(remarks)
	}
}

// commandFailure is what went wrong besides the jobs, if anything did.
func (r *rehearsal) commandFailure(v *verdict) string {
	switch {
	case r.interruption != nil:
		return r.interruption.cause
	case v.stoppedByGuard():
		return "the guard stopped the command"
	case r.exit != 0:
		return fmt.Sprintf("the command exited with status %d", r.exit)
	case r.submits && len(v.jobs) == 0:
		return "the script led to no job"
	case r.submits && r.judgeCommand && v.firstFailed():
		return "the script's own job did not complete"
	}
	return r.missedInjection()
}

func (r *rehearsal) summary(v *verdict) string {
	var parts []string
	for o, n := range v.counts {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, outcome(o)))
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "no jobs")
	if len(v.own) > 0 {
		text += "; " + count(len(v.own), "finding") + " in the command"
	}
	if r.judgeCommand && v.failed() {
		text += "; only the command is judged"
	}
	if failure := r.commandFailure(v); failure != "" {
		text = failure + "; " + text
	}
	word := "passed"
	if r.status(v) != 0 {
		word = "FAILED"
	}
	if v.dry != nil {
		word = "dry run " + word + " with " + count(v.dry.standIns, "stand-in")
	}
	return fmt.Sprintf("%s in %s: %s", word, length(job.SpanOf(time.Since(r.began))), text)
}
