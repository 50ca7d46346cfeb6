package rehearse

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/message"
)

// mostAnnotations is how many errors GitHub shows for a step.
const mostAnnotations = 10

func onGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// tellGitHub marks each cause at its line, and adds the table to the step's summary.
func (r *rehearsal) tellGitHub(v *verdict) error {
	level := "error"
	if r.status(v) == 0 {
		level = "warning"
	}
	var marks []string
	for _, c := range v.causes() {
		mark := annotation(level, c.Finding)
		if len(marks) < mostAnnotations && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
			r.call.Printf("%s\n", mark)
		}
	}
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(r.real(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(r.stepSummary(v))
	return errors.Join(err, file.Close())
}

// annotation is a workflow command, in which no text of the user's can begin another.
func annotation(level string, f job.Finding) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := func(text string) string {
		return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data.Replace(text))
	}
	place := ""
	if file, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), f.File); err == nil && filepath.IsAbs(f.File) && filepath.IsLocal(file) {
		place = "file=" + property(file) + ","
	} else if file, err := filepath.Rel(workDir(), f.File); err == nil && filepath.IsLocal(file) {
		place = "file=" + property(file) + ","
	}
	if place != "" && f.Line > 0 {
		place += fmt.Sprintf("line=%d,", f.Line)
	}
	text := f.Text
	if f.Fix != "" {
		text += "\nfix: " + f.Fix
	}
	return "::" + level + " " + place + "title=sloop run::" + data.Replace(text)
}

// stepSummary is HTML on single lines, which Markdown leaves alone.
func (r *rehearsal) stepSummary(v *verdict) string {
	const mostRows = 200
	text := func(text string) string {
		return html.EscapeString(message.Printable(strings.ReplaceAll(text, "\n", " ")))
	}
	var out strings.Builder
	fmt.Fprintf(&out, "<h3>sloop run: %s</h3>\n<ul>\n", text(r.summary(v)))
	causes := v.causes()
	for _, c := range causes[:min(len(causes), mostAnnotations)] {
		fmt.Fprintf(&out, "<li>%s: %s", text(c.who), text(r.describe(c.Finding)))
		if c.Fix != "" {
			fmt.Fprintf(&out, "<br>fix: %s", text(c.Fix))
		}
		out.WriteString("</li>\n")
	}
	out.WriteString("</ul>\n<table>\n<tr><th>" + strings.Join(columns, "</th><th>") + "</th></tr>\n")
	rows := fold(v.jobs)
	for _, row := range rows[:min(len(rows), mostRows)] {
		out.WriteString("<tr>")
		for _, cell := range row.cells() {
			out.WriteString("<td>" + text(cell) + "</td>")
		}
		out.WriteString("</tr>\n")
	}
	return out.String() + "</table>\n\n"
}
