package accounting

import (
	"bufio"
	"slices"
	"strings"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/compat/unit"
)

// Query is one run of sacct. Like a listing of the queue, its table is a pure
// function of the Query and the records, which the dispatcher works out.
type Query struct {
	Filter
	// Duplicates adds the earlier attempts at requeued jobs.
	Duplicates bool

	Format         string
	Style          report.Style
	Units          jobtext.Units
	Tasks          jobtext.TaskLimit
	ExpandPatterns bool
	// Truncate clips times to the window.
	Truncate   bool
	TimeFormat string
	Zone       unit.Zone
}

// View returns what the rows of the report share.
func (q *Query) View(now time.Time, site *Site) *View {
	view := &View{Now: job.TimeOf(now), Units: q.Units, Tasks: q.Tasks, ExpandPatterns: q.ExpandPatterns, Site: site}
	view.Stepless = q.stepless()
	if q.Truncate {
		view.Truncate = &q.Window
	}
	// The command has reported a format that is not valid.
	view.Dates, _ = unit.NewDateFormat(q.TimeFormat, now.In(q.Zone.Location()))
	return view
}

// Grid parses the format.
func (q *Query) Grid() (*report.Grid[Row], error) {
	table := Fields()
	columns, err := table.ParseColumns(spellOutAll(q.Format, table))
	return &report.Grid[Row]{Columns: columns, Style: q.Style}, err
}

// spellOutAll puts every field's name in place of "ALL", or the beginning of that word.
func spellOutAll(format string, table report.Table[Row]) string {
	var items []string
	for item := range strings.SplitSeq(format, ",") {
		item = strings.TrimLeft(item, " \t\n")
		name, _, _ := strings.Cut(item, "%")
		if item == "" || !strings.HasPrefix("all", strings.ToLower(name)) {
			items = append(items, item)
			continue
		}
		for _, field := range table {
			items = append(items, field.Name+item[len(name):])
		}
	}
	return strings.Join(items, ",")
}

// TrimFormat ends a format at its first empty item, as sacct and sstat do.
func TrimFormat(format string) string {
	format, _, _ = strings.Cut(","+format, ",,")
	return format
}

// ShowsDates reports whether a table needs the user's time zone.
func ShowsDates(grid *report.Grid[Row]) bool {
	return slices.ContainsFunc(grid.Columns, func(c report.Column[Row]) bool { return c.Field.Fit == report.Blot })
}

// Write prints the table of the records that each visits.
func (q *Query) Write(out *bufio.Writer, view *View, each func(visit func(*job.Job) error) error) error {
	grid, err := q.Grid()
	if err != nil {
		return err
	}
	grid.WriteHeader(out)
	return each(func(j *job.Job) error {
		for row := range q.Rows(j, view) {
			if err := grid.WriteRow(out, row); err != nil {
				return err
			}
		}
		return nil
	})
}
