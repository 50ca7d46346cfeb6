package sreport

import (
	"fmt"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/clause"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
)

// line is one subject's use of one resource. Its amounts are in resource-seconds.
type line struct {
	subject
	tres          string
	used, planned int64
	// capacity is what there was to use, and whole what there would be by the period's end.
	capacity, whole int64
	reservation     *cluster.Reservation
}

// sheet is a report that is being put together.
type sheet struct {
	*reporter
	query
	lines []line
	// fitted marks the fields that are as wide as their values, whatever the format says.
	fitted map[string]bool
}

func (r *reporter) newSheet(q *query) *sheet {
	return &sheet{reporter: r, query: *q, fitted: map[string]bool{}}
}

func (s *sheet) size() cluster.TRES { return cluster.TRESOf(cluster.SizeOf(s.cluster.Nodes...)) }

func (s *sheet) add(who subject, used cluster.TRES) {
	size := s.size()
	for _, name := range s.query.tres {
		s.lines = append(s.lines, line{subject: who, tres: name, used: used[name], capacity: size[name] * s.overlap(s.start, s.end), whole: size[name] * s.end.Sub(s.start).Seconds()})
	}
}

func (s *sheet) period() string {
	dates := s.call.DateFormat()
	return dates.Format(s.start) + " - " + dates.Format(s.end.Add(-job.Second))
}

func (s *sheet) title(name string) string {
	return fmt.Sprintf("%s %s (%d secs)", name, s.period(), s.end.Sub(s.start).Seconds())
}

func (s *sheet) withTRES(format string) string {
	if s.settings.tres != "" {
		format += ",TresName"
	}
	return format
}

func (s *sheet) withUsed(format string) string {
	if s.settings.tres != "" {
		return s.withTRES(format) + ",Used"
	}
	return format + ",Used,Energy"
}

func (s *sheet) writeBanner(title, units string) {
	if rule := strings.Repeat("-", 80); !s.style.NoHeader {
		s.call.Printf("%s\n%s\n%s\n%[1]s\n", rule, title, units)
	}
}

func (s *sheet) write(title, format string, table report.Table[line]) error {
	counted := "CPU "
	if s.unit.seconds == 0 {
		counted = ""
	} else if s.settings.tres != "" || strings.Contains(format, "TresName") {
		counted = "TRES "
	}
	columns := chooseColumns(s, table, format)
	s.writeBanner(title, "Usage reported in "+counted+s.unit.name)
	return writeGrid(s.call, report.Grid[line]{Columns: columns, Style: s.style}, s.lines)
}

// chooseColumns reads the query's format, or else the usual one. As in Slurm, an
// unknown field is a failure, and the others are still shown.
func chooseColumns[Row any](s *sheet, table report.Table[Row], usual string) (columns []report.Column[Row]) {
	if s.format == nil {
		s.format = strings.Split(usual, ",")
	}
	for _, item := range clause.Distinct(s.format) {
		name, _, _ := strings.Cut(item, "%")
		switch field := table.ByPrefix(name); {
		case field == nil:
			s.call.Sayf(" Unknown field '%s'", name)
			s.status = 1
		case s.fitted[field.Name]:
			columns = append(columns, field.Column(name))
		default:
			columns = append(columns, field.Column(item))
		}
	}
	return columns
}

func writeGrid[Row any](call *cli.Call, grid report.Grid[Row], rows []Row) error {
	grid.WriteHeader(call.Out)
	for _, row := range rows {
		if err := grid.WriteRow(call.Out, row); err != nil {
			return err
		}
	}
	return nil
}
