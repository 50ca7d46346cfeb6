package sinfo

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/report"
)

// allFields is what "%all" stands for.
const allFields = "%a|%b|%c|%d|%e|%f|%g|%h|%i|%l|%m|%n|%o|%p|%r|%s|%t|%u|%v|%w|%z|" +
	"%A |%B |%C |%D |%E |%F |%G |%H |%I |%L |%M |%N |%O |%P |%R |%S |%T |%U |%V |%X |%Y |%Z "

// readyMade is the format that the options call for. Its "#" columns grow to fit.
func (s *settings) readyMade() string {
	switch {
	case s.summary:
		return "%#P %.5a %.10l %.16F %N"
	case s.perNode && s.long:
		return "%#N %.6D %.#P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E"
	case s.perNode:
		return "%#N %.6D %.#P %6t"
	case s.reasons && s.long:
		return "%20E %12U %19H %6t %N"
	case s.reasons:
		return "%20E %9u %19H %N"
	case s.long:
		return "%#P %.5a %.10l %.10s %.4r %.8h %.10g %.6D %.11T %.11i %N"
	}
	return "%#P %.5a %.10l %.6D %.6t %N"
}

// template parses the format. An unknown field is reported, and the rest is shown.
func (s *settings) template(call *cli.Call, table report.Table[*row]) *report.Template[*row] {
	format := s.format
	if value, set := os.LookupEnv("SINFO_FORMAT"); set && format == nil && !s.summary && !s.perNode && !s.reasons {
		format = &value
	}
	switch {
	case format == nil:
		template, _ := table.ParseLetters(s.readyMade(), report.AutoWidths)
		return template
	case s.named && strings.EqualFold(*format, "all"):
		call.Errorf("Invalid job format specification: %s", *format)
		fallthrough
	case !s.named && strings.EqualFold(*format, "%all"):
		template, _ := table.ParseLetters(allFields, report.FixedWidths)
		return template
	case s.named:
		template, unknown := table.ParseNames(*format, report.FixedWidths)
		for _, name := range unknown {
			call.Errorf("Invalid job format specification: %s", name)
		}
		return template
	}
	template, unknown := table.ParseLetters(*format, report.FixedWidths)
	for _, letter := range unknown {
		call.Sayf("Invalid node format specification: %s", cmp.Or(letter, "\x00"))
	}
	return template
}

// leastAutoWidth is the narrowest that a ready-made column of names gets.
const leastAutoWidth = 9

func fit(template *report.Template[*row], rows []*row) {
	template.Measure(rows)
	for i := range template.Columns {
		if column := &template.Columns[i]; column.Auto {
			column.Width = max(column.Width, leastAutoWidth)
		} else if column.Field != nil && column.Field.Name == "Partition" && column.Width > 0 {
			// A name that is cut keeps its star.
			cut := *column.Field
			cut.Value = ofPartition(func(p *partition) string { return starredName(p, column.Width) })
			column.Field = &cut
		}
	}
}

// order sorts the rows. "#P" is the partitions' order in the cluster's description.
func (s *settings) order(rows []*row, table report.Table[*row], template *report.Template[*row]) {
	const byRank = "#"
	keys := byRank + ",-t"
	switch {
	case s.sort != nil:
		keys = strings.NewReplacer("-#P", byRank, "#P", byRank, "#R", byRank, "#", "").Replace(*s.sort)
	case s.perNode:
		keys = "N"
	}
	table = append(slices.Clone(table), field{Letter: byRank[0], Compare: report.By(func(r *row) int { return r.rank })})
	for i, f := range table {
		// Slurm gathers a row's host names and addresses only to show them.
		if (f.Name == "NodeHost" || f.Name == "NodeAddr") && !template.Uses(f.Name) {
			table[i].Compare = compareNameless
		}
	}
	for i, r := range rows {
		r.position = i
	}
	order, _ := table.ParseOrder(keys)
	slices.SortStableFunc(rows, order.Compare)
}
