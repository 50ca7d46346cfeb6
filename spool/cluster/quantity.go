package cluster

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

const megabyte = 1 << 20

// cutNumber splits "1.5 G" into 1.5 and "g".
func cutNumber(text string) (number float64, suffix string, ok bool) {
	suffix = strings.TrimLeft(text, "0123456789._")
	number, err := strconv.ParseFloat(strings.ReplaceAll(text[:len(text)-len(suffix)], "_", ""), 64)
	return number, strings.ToLower(strings.TrimSpace(suffix)), err == nil
}

// parseAmount reads a number with an optional binary suffix: "16G", "1.5 GiB".
// One without a suffix counts in units of bare.
func parseAmount(text string, bare float64) (int64, error) {
	number, suffix, ok := cutNumber(text)
	letter := strings.TrimSuffix(strings.TrimSuffix(suffix, "b"), "i")
	switch power := strings.Index("kmgtp", letter); {
	case suffix == "":
		number *= bare
	case len(letter) == 1 && power >= 0:
		number = math.Ldexp(number, 10*(power+1))
	default:
		ok = false
	}
	if !ok || number >= 1<<60 || suffix == "" && strings.Contains(text, ".") {
		return 0, fmt.Errorf(`%q is not an amount such as "512M" or "16G"`, text)
	}
	return int64(number), nil
}

// formatAmount uses the largest suffix that loses nothing.
func formatAmount(n int64) string {
	suffix := ""
	for _, next := range "KMGTP" {
		if n == 0 || n%1024 != 0 {
			break
		}
		n, suffix = n/1024, string(next)
	}
	return strconv.FormatInt(n, 10) + suffix
}

func sizeSlot[T ~int64](field *T, bytesEach int64) slot {
	return scalar("size", field, func(text string) (T, error) {
		bytes, err := parseAmount(text, megabyte)
		return T((bytes + bytesEach - 1) / bytesEach), err
	}, func(size T) string { return quote(formatAmount(int64(size) * bytesEach)) })
}

func memorySlot(field *job.Megabytes) slot { return sizeSlot(field, megabyte) }

type spanUnit struct {
	suffix string
	length job.Span
}

var spanUnits = [...]spanUnit{{"d", job.Day}, {"h", job.Hour}, {"m", job.Minute}, {"min", job.Minute}, {"s", job.Second}, {"ms", 1}}

// parseSpan reads "90s", "7d" or one of Slurm's forms, such as "1-12:00:00". A
// bare number is refused: Slurm reads it as seconds in some keys and minutes in others.
func parseSpan(text string) (job.Span, error) {
	const longest = 100 * 365 * job.Day
	number, suffix, ok := cutNumber(text)
	if ok && number == 0 && suffix == "" {
		return 0, nil
	}
	for _, u := range spanUnits {
		if span := number * float64(u.length); ok && suffix == u.suffix && span <= float64(longest) {
			return job.Span(span), nil
		}
	}
	if span, ok := unit.ParseSpan(text); ok && span <= longest && strings.ContainsAny(text, ":-") {
		return span, nil
	}
	return 0, fmt.Errorf(`%q is not a duration such as "30s", "5m", "12h", "7d" or "1-12:00:00"`, text)
}

func formatSpan(span job.Span) string {
	i := slices.IndexFunc(spanUnits[:], func(u spanUnit) bool { return span%u.length == 0 })
	return strconv.FormatInt(int64(span/spanUnits[i].length), 10) + spanUnits[i].suffix
}

func spanSlot(field *job.Span) slot {
	return scalar("duration", field, parseSpan, func(span job.Span) string { return quote(formatSpan(span)) })
}

// minutesSlot is a time limit. The field takes none for "unlimited".
func minutesSlot(field *job.Minutes, none job.Minutes) slot {
	return scalar("time limit", field, func(text string) (job.Minutes, error) {
		if isUnlimited(text) {
			return none, nil
		}
		if _, suffix, ok := cutNumber(text); ok && suffix == "" {
			text += "m"
		}
		span, err := parseSpan(text)
		if span == 0 {
			return none, err
		}
		return job.Minutes((span + job.Minute - 1) / job.Minute), nil
	}, func(limit job.Minutes) string {
		if !limit.Finite() {
			return quote("unlimited")
		}
		return quote(formatSpan(limit.Span()))
	})
}

// wallSlot is a time limit that may be NoWall.
func wallSlot(field *job.Minutes) slot {
	const never = "never"
	s := minutesSlot(field, 0)
	return slot{s.kind, func(v *value) error {
		if strings.EqualFold(v.text, never) {
			*field = NoWall
			return nil
		}
		return s.read(v)
	}, func() string {
		if *field == NoWall {
			return quote(never)
		}
		return s.write()
	}}
}

// budgetSlot is a number of minutes, of which zero allows nothing.
func budgetSlot(field *job.Minutes) slot {
	s := minutesSlot(field, 0)
	return slot{s.kind, func(v *value) error {
		if isUnlimited(strings.TrimSpace(v.text)) {
			return errors.New("leave out what has no limit")
		}
		return s.read(v)
	}, func() string { return quote(formatSpan(field.Span())) }}
}

func isUnlimited(text string) bool {
	return strings.EqualFold(text, "unlimited") || strings.EqualFold(text, "infinite")
}

func momentSlot(field *job.Time) slot {
	const local = "2006-01-02T15:04:05"
	return scalar("date and time", field, func(text string) (job.Time, error) {
		for _, layout := range []string{time.RFC3339, local, "2006-01-02T15:04", time.DateOnly} {
			if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local); err == nil {
				return job.TimeOf(t), nil
			}
		}
		return 0, fmt.Errorf(`%q is not a date and time such as "2030-01-31T09:00"`, text)
	}, func(t job.Time) string { return quote(t.Time().Format(local)) })
}

// maxNodes bounds the nodes of a cluster.
const maxNodes = 1 << 16

func hostsSlot(field *[]string) slot {
	return slot{"host list", func(v *value) error {
		*field = []string{}
		return eachText(v, func(text string) error {
			names, err := hostlist.Expand(text)
			*field = append(*field, names...)
			if err != nil || len(*field) > maxNodes {
				return fmt.Errorf(`%q is not a host list such as "node[1-4]", of at most %d names`, text, maxNodes)
			}
			return nil
		})
	}, func() string { return quote(hostlist.Compress(*field)) }}
}

func licensesSlot(field *[]job.License) slot {
	counts := map[string]int{}
	for _, license := range *field {
		counts[license.Name] = license.Count
	}
	table := mapSlot("table of counts", &counts, func(_ string, count *int) slot { return countSlot(count) })
	return slot{table.kind, func(v *value) error {
		if err := table.read(v); err != nil {
			return err
		}
		for _, item := range v.items {
			*field = append(*field, job.License{Name: item.name, Count: counts[item.name]})
		}
		return nil
	}, table.write}
}
