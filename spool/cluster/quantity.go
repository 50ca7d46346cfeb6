package cluster

import (
	"errors"
	"fmt"
	"maps"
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
		if strings.EqualFold(text, "unlimited") || strings.EqualFold(text, "infinite") {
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
			if *field = append(*field, names...); err != nil || len(*field) > maxNodes {
				return fmt.Errorf(`%q is not a host list such as "node[1-4]", of at most %d names`, text, maxNodes)
			}
			return nil
		})
	}, func() string { return quote(hostlist.Compress(*field)) }}
}

const noConsume = "no_consume"

// ParseGRES reads a node's generic resource: NAME[:TYPE][:no_consume][:COUNT].
func ParseGRES(text string) (GRES, error) {
	parts := strings.Split(text, ":")
	gres := GRES{Name: parts[0], Count: 1}
	if parts = parts[1:]; len(parts) > 0 {
		if count, err := parseAmount(parts[len(parts)-1], 1); err == nil {
			gres.Count, parts = count, parts[:len(parts)-1]
		}
	}
	if i := slices.Index(parts, noConsume); i >= 0 {
		gres.NoConsume, parts = true, slices.Delete(parts, i, i+1)
	}
	if len(parts) == 1 {
		gres.Type = parts[0]
	}
	if _, err := parseName(text); err != nil || gres.Name == "" || len(parts) > 1 || strings.HasPrefix(gres.Type, "-") {
		return GRES{}, fmt.Errorf(`%q is not a resource such as "gpu:2" or "gpu:a100:4"`, text)
	}
	return gres, nil
}

// String is the inverse of ParseGRES.
func (g GRES) String() string {
	text := g.Name
	if g.Type != "" {
		text += ":" + g.Type
	}
	if g.NoConsume {
		text += ":" + noConsume
	}
	return text + ":" + formatAmount(g.Count)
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

// MemoryTRES is the one resource of a TRES that is counted in megabytes.
const MemoryTRES = "mem"

// ParseTRES reads a list such as "cpu=4,mem=8G,gres/gpu=1". An amount of -1,
// with which sacctmgr lifts a limit, is kept.
func ParseTRES(text string) (TRES, error) {
	tres := TRES{}
	for item := range strings.SplitSeq(text, ",") {
		name, amount, found := strings.Cut(item, "=")
		if !found {
			return nil, fmt.Errorf(`%q is not a resource and its amount, such as "cpu=4"`, item)
		}
		if err := tres.set(strings.TrimSpace(name), strings.TrimSpace(amount)); err != nil {
			return nil, err
		}
	}
	return tres, nil
}

func (t TRES) set(name, amount string) (err error) {
	kind, rest, _ := strings.Cut(name, "/")
	switch kind = strings.ToLower(kind); {
	case rest == "" && slices.Contains([]string{"cpu", MemoryTRES, "node", "billing"}, kind):
		name = kind
	case rest != "" && (kind == "gres" || kind == "license"):
		name = kind + "/" + rest
	default:
		return fmt.Errorf(`%q is not a resource: use cpu, mem, node, billing, "gres/NAME" or "license/NAME"`, name)
	}
	switch {
	case amount == "-1":
		t[name] = -1
	case name == MemoryTRES:
		t[name], err = parseAmount(amount, megabyte)
		t[name] = (t[name] + megabyte - 1) / megabyte
	default:
		t[name], err = parseAmount(amount, 1)
	}
	return err
}

// String is the inverse of ParseTRES, in order of name.
func (t TRES) String() string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(t)) {
		amount := strconv.FormatInt(t[name], 10)
		if name == MemoryTRES {
			amount = formatAmount(t[name] * megabyte)
		}
		items = append(items, name+"="+amount)
	}
	return strings.Join(items, ",")
}

func tresSlot(field *TRES) slot {
	return slot{"resources", func(v *value) (err error) {
		text := v.text
		if v.shape == tableShape {
			pairs := make([]string, len(v.items))
			for i, item := range v.items {
				pairs[i] = item.name + "=" + item.text
			}
			text = strings.Join(pairs, ",")
		}
		if *field, err = ParseTRES(text); slices.Contains(slices.Collect(maps.Values(*field)), -1) {
			return errors.New("an amount cannot be negative: leave out what has no limit")
		}
		return err
	}, func() string { return quote(field.String()) }}
}
