package sreport

import (
	"fmt"
	"slices"
	"strconv"

	"sloop/compat/clause"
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

// width is that of a column of amounts, with room for the percentage where both are shown.
func (u timeUnit) width(plain, withPercentage int) int {
	if u.percent && u.seconds != 0 {
		return withPercentage
	}
	return plain
}
