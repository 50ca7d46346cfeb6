package queue

import (
	"slices"
	"strings"

	"sloop/compat/report"
)

// Layout is a Query's format and sort order, parsed.
type Layout struct {
	*report.Template[Row]
	order report.Order[Row]
	// BadFields and BadKeys are what the format and the order name in vain.
	BadFields, BadKeys []string
}

// Layout parses the format and the sort order.
func (q *Query) Layout() *Layout {
	var layout Layout
	fields := JobFields
	if q.Steps {
		fields = StepFields
	}
	table := fields()
	if q.ByName {
		layout.Template, layout.BadFields = table.ParseNames(q.Format, report.FixedWidths)
	} else {
		layout.Template, layout.BadFields = table.ParseLetters(q.Format, report.FixedWidths)
	}
	keys := strings.ReplaceAll(q.Sort, "cluster", "") // the one key that is a word, and the same for every job
	layout.order, layout.BadKeys = table.ParseOrder(keys)
	if q.Steps {
		layout.BadKeys = nil // Slurm passes over the keys that steps do not have.
	}
	return &layout
}

// ShowsDates reports whether the listing needs the user's time zone.
func (l *Layout) ShowsDates() bool {
	return l.usesAny("AccrueTime", "Deadline", "EligibleTime", "EndTime", "LastSchedEval",
		"PreemptTime", "StartTime", "SubmitTime")
}

// NeedsEstimates reports whether the listing depends on when and where waiting
// jobs are expected to start, which takes the scheduler time to work out.
func (l *Layout) NeedsEstimates() bool {
	for _, key := range l.order {
		if key.Field.Letter == 'S' || key.Field.Letter == 'e' {
			return true
		}
	}
	return l.usesAny("StartTime", "EndTime", "SchedNodes")
}

func (l *Layout) usesAny(names ...string) bool {
	return slices.ContainsFunc(names, l.Uses)
}
