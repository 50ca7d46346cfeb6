package sreport

import (
	"cmp"
	"errors"
	"fmt"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/clause"
	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
)

// timeUnit is how resource-seconds are shown.
type timeUnit struct {
	word clause.Keyword
	name string
	// seconds is 0 where only the percentage is shown.
	seconds int64
	percent bool
}

var timeUnits = [...]timeUnit{
	{"M|inutes", "Minutes", 60, false},
	{"S|econds", "Seconds", 1, false},
	{"H|ours", "Hours", 3600, false},
	{"P|ercent", "Percentage of Total", 0, true},
	{"SecP|er", "Seconds/Percentage of Total", 1, true},
	{"MinP|er", "Minutes/Percentage of Total", 60, true},
	{"HourP|er", "Hours/Percentage of Total", 3600, true},
}

func (r *reporter) chooseUnit(name string) {
	i := slices.IndexFunc(timeUnits[:], func(u timeUnit) bool { return u.word.Matches(name) })
	if i < 0 && name != "" {
		fmt.Fprintf(r.call.Err, "unknown time format %s", name) // Slurm does not end the line
	}
	r.unit = timeUnits[max(i, 0)]
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

func percentage(part, whole int64) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}

func (u timeUnit) text(seconds, whole int64) string {
	if u.seconds == 0 {
		return percentage(seconds, whole)
	}
	text := strconv.FormatFloat(float64(seconds)/float64(u.seconds), 'f', 0, 64)
	if u.percent {
		text += "(" + percentage(seconds, whole) + ")"
	}
	return text
}

// line is one subject's use of one resource. Its amounts are in resource-seconds.
type line struct {
	subject
	tres                    string
	used, planned, capacity int64
}

// sheet is a report that is being put together.
type sheet struct {
	reporter
	query
	lines []line
}

func (r *reporter) newSheet(q *query) *sheet { return &sheet{reporter: *r, query: *q} }

func (s *sheet) size() cluster.TRES { return cluster.TRESOf(cluster.SizeOf(s.cluster.Nodes...)) }

func (s *sheet) add(who subject, used cluster.TRES) {
	size := s.size()
	for _, name := range s.query.tres {
		s.lines = append(s.lines, line{subject: who, tres: name, used: used[name], capacity: size[name] * s.overlap(s.start, s.end)})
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

func (s *sheet) write(title, format string) error {
	counted := "CPU "
	if s.unit.seconds == 0 {
		counted = ""
	} else if s.settings.tres != "" {
		counted = "TRES "
	}
	s.writeBanner(title, "Usage reported in "+counted+s.unit.name)
	columns, err := s.table().ParseColumns(cmp.Or(strings.Join(s.format, ","), format))
	if unknown, ok := errors.AsType[report.UnknownFieldError](err); ok {
		return cli.Verbatim(" Unknown field '" + string(unknown) + "'")
	}
	return writeGrid(s.call, report.Grid[line]{Columns: columns, Style: s.style}, s.lines)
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

// amount is a field of resource-seconds. Slurm makes it as wide as the most seconds, whatever the unit.
func (s *sheet) amount(name, header, help string, seconds func(line) int64) report.Field[line] {
	width := 8
	for _, l := range s.lines {
		width = max(width, len(decimal(seconds(l))))
	}
	if s.unit.percent && s.unit.seconds != 0 {
		width += len("(100.00%)")
	}
	return report.Field[line]{Name: name, Header: header, Width: width, Help: help, Value: report.Text(func(l line) string { return s.unit.text(seconds(l), l.capacity) })}
}

// unmeasured is an amount that is always zero.
func (s *sheet) unmeasured(name, header, help string) report.Field[line] {
	field := s.amount(name, header, help, func(line) int64 { return 0 })
	field.Inert = true
	return field
}

func fullName(l line) string {
	entry, err := user.Lookup(l.user)
	if err != nil {
		return ""
	}
	return entry.Name
}

func (s *sheet) table() report.Table[line] {
	accountWidth := 15
	if s.tree {
		accountWidth = -20
	}
	used := func(l line) int64 { return l.used }
	return report.Table[line]{
		{Name: "Accounts", Header: "Account", Width: accountWidth, Help: "the account", Value: report.Text(func(l line) string { return l.account })},
		s.amount("Allocated", "", "what jobs were allocated", used),
		{Name: "Cluster", Width: 9, Help: "the cluster's name", Value: report.Text(func(line) string { return s.cluster.Name })},
		{Name: "Count", Header: "TRES Count", Width: 10, Help: "how much of the resource the cluster has", Value: report.Text(func(l line) string {
			if l.account != "" {
				return ""
			}
			return decimal(s.size()[l.tres])
		})},
		s.unmeasured("Down", "", "the time that nodes were down"),
		s.unmeasured("Energy", "", "the energy used"),
		s.amount("Idle", "", "what was neither allocated nor waited for", func(l line) int64 { return max(0, l.capacity-l.used-l.planned) }),
		{Name: "Login", Width: 9, Help: "the user", Value: report.Text(func(l line) string { return l.user })},
		s.amount("Planned", "", "idle CPU time for which jobs waited", func(l line) int64 { return l.planned }),
		s.unmeasured("PlannedDown", "PLND Down", "the time that nodes were under maintenance"),
		{Name: "Proper", Header: "Proper Name", Width: 15, Help: "the user's full name", Value: report.Text(fullName)},
		{Name: "QOS", Width: 12, Help: "the QOS", Value: report.Text(func(l line) string { return l.qos })},
		s.amount("Reported", "", "all that the cluster had to offer", func(l line) int64 { return l.capacity }),
		{Name: "TresName", Header: "TRES Name", Width: 14, Help: "the resource that the line counts", Value: report.Text(func(l line) string { return l.tres })},
		s.amount("Used", "", "what the jobs were allocated", used),
	}
}
