// Package cron owns the language of scrontab: its table, and the times of each entry.
package cron

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Schedule has a bit for each minute, hour, day of the month, month and day of the week that it holds.
type Schedule struct {
	sets [5]uint64
	// open marks the fields that were a plain *.
	open [5]bool
}

const (
	minute = iota
	hour
	day
	month
	weekday
)

var bounds = [...]struct {
	first, last int
	names       string
}{
	minute: {0, 59, ""}, hour: {0, 23, ""}, day: {1, 31, ""},
	month: {1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"}, weekday: {0, 7, "sun mon tue wed thu fri sat"},
}

var shorthands = [...][2]string{
	{"@yearly @annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"}, {"@daily @midnight", "0 0 * * *"},
	{"@hourly", "0 0-23 * * *"}, {"@elevenses", "0 11 * * *"}, {"@fika", "0 15 * * *"}, {"@teatime", "0 16 * * *"},
}

// ErrSchedule is for a text that is no schedule, or one that never comes.
var ErrSchedule = errors.New("not a schedule such as \"30 2 * * 1-5\" or @daily, or one that never comes")

// Parse reads five fields, or a word such as @daily.
func Parse(text string) (s Schedule, err error) {
	for _, shorthand := range shorthands {
		if slices.Contains(strings.Fields(shorthand[0]), strings.ToLower(text)) {
			text = shorthand[1]
		}
	}
	fields := strings.Fields(strings.ToLower(text))
	if len(fields) != len(s.sets) {
		return s, ErrSchedule
	}
	for i, field := range fields {
		s.open[i] = field == "*"
		for item := range strings.SplitSeq(field, ",") {
			if !s.add(i, item) {
				return s, ErrSchedule
			}
		}
	}
	const sunday = 1 << 7
	s.sets[weekday] = s.sets[weekday]&^sunday | s.sets[weekday]/sunday
	if s.Next(time.Unix(0, 0).UTC()).IsZero() {
		return s, ErrSchedule
	}
	return s, nil
}

// add reads N, N-M or *, of which the last two may have a /STEP.
func (s *Schedule) add(field int, item string) bool {
	b := bounds[field]
	number := func(text string) int {
		if at := slices.Index(strings.Fields(b.names), text); at >= 0 {
			return b.first + at
		}
		if n, err := strconv.ParseUint(text, 10, 8); err == nil {
			return int(n)
		}
		return -1
	}
	span, stride, stepped := strings.Cut(item, "/")
	from, to, ranged := strings.Cut(span, "-")
	first, last, step := number(from), number(from), 1
	if ranged {
		last = number(to)
	} else if span == "*" {
		first, last, ranged = b.first, b.last, true
	}
	if stepped {
		step = number(stride)
	}
	if first < b.first || last < first || last > b.last || step < 1 || stepped && !ranged {
		return false
	}
	for n := first; n <= last; n += step {
		s.sets[field] |= 1 << n
	}
	return true
}

func (s *Schedule) has(field, n int) bool { return s.sets[field]>>n&1 == 1 }

// onDay takes either kind of day where both are given.
func (s *Schedule) onDay(t time.Time) bool {
	byDate, byWeek := s.has(day, t.Day()), s.has(weekday, int(t.Weekday()))
	return s.has(month, int(t.Month())) && (byDate && byWeek || (byDate || byWeek) && !s.open[day] && !s.open[weekday])
}

// Next is the first of the schedule's times after t, on t's clock. It is zero if there is none.
func (s *Schedule) Next(t time.Time) time.Time {
	const longestGap = 9 // years, between two 29ths of February
	end := t.AddDate(longestGap, 0, 0)
	for t = t.Truncate(time.Minute).Add(time.Minute); t.Before(end); {
		switch {
		case !s.onDay(t) && t.Hour() < 22:
			t = t.Add(time.Duration(22-t.Hour()) * time.Hour) // short of midnight, even on a day of 23 hours
		case !s.onDay(t) || !s.has(hour, t.Hour()):
			t = t.Add(time.Duration(60-t.Minute()) * time.Minute)
		case !s.has(minute, t.Minute()):
			t = t.Add(time.Minute)
		default:
			return t
		}
	}
	return time.Time{}
}

// String is the schedule as scontrol shows it, in numbers and ranges.
func (s Schedule) String() string {
	fields := make([]string, len(s.sets))
	for i := range fields {
		var items []string
		for n := 0; n <= bounds[i].last && !s.open[i]; n++ {
			first := n
			for s.has(i, n) && s.has(i, n+1) {
				n++
			}
			if n > first {
				items = append(items, strconv.Itoa(first)+"-"+strconv.Itoa(n))
			} else if s.has(i, n) {
				items = append(items, strconv.Itoa(n))
			}
		}
		if fields[i] = strings.Join(items, ","); s.open[i] {
			fields[i] = "*"
		}
	}
	return strings.Join(fields, " ")
}
