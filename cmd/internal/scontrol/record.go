package scontrol

import (
	"cmp"
	"fmt"
	"strings"

	"sloop/compat/job"
	"sloop/compat/report"
)

// record is the lines that describe one thing.
type record []string

func (r *record) add(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

// addAny adds a line only for a value that is not empty.
func (r *record) addAny(key, value string) {
	if value != "" {
		*r = append(*r, key+"="+value)
	}
}

// addJoined adds the parts, if there are any, as one line.
func (r *record) addJoined(parts record) {
	if len(parts) > 0 {
		*r = append(*r, strings.Join(parts, " "))
	}
}

func (s *session) print(r record) {
	if s.call.OnTerminal() {
		// A newline in someone's text would pass for a line of the record.
		for i, line := range r {
			r[i] = string(report.AppendEscaped(nil, []byte(line), "\t"))
		}
	}
	if s.oneLine {
		s.call.Printf("%s\n", strings.Join(r, " "))
	} else {
		s.call.Printf("%s\n\n", strings.Join(r, "\n   "))
	}
}

func orNull(text string) string { return cmp.Or(text, "(null)") }

func listOr(items []string, missing string) string { return cmp.Or(strings.Join(items, ","), missing) }

func yesNo(yes bool) string { return either(yes, "YES", "NO") }

func bit(set bool) string { return either(set, "1", "0") }

// dateOr shows a moment, or missing where there is none.
func (s *session) dateOr(moment job.Time, missing string) string {
	if moment == 0 {
		return missing
	}
	return s.date(moment)
}

func (s *session) date(moment job.Time) string {
	if s.dates == nil {
		s.dates = new(s.call.DateFormat())
	}
	return s.dates.Format(moment)
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
