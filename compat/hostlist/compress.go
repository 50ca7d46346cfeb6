package hostlist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// maxDigits is the longest number that is sure to fit an integer.
const maxDigits = 18

// Compress folds neighbours into ranges, and keeps their order and repeats.
func Compress(names []string) string {
	var text strings.Builder
	for len(names) > 0 {
		if text.Len() > 0 {
			text.WriteByte(',')
		}
		prefix, count := leadingGroup(names)
		if count < 2 {
			text.WriteString(names[0])
			names = names[1:]
			continue
		}
		text.WriteString(prefix + "[" + ranges(prefix, names[:count]) + "]")
		names = names[count:]
	}
	return text.String()
}

// CompressSorted sorts the names and compresses them. The order is that of Compare,
// except that among padded numbers a range such as 9-11 stays together: Slurm sorts
// ranges, and merges only those that are written alike.
func CompressSorted(names []string) string {
	runs := runsOf(names)
	slices.SortStableFunc(runs, func(a, b []string) int { return Compare(a[0], b[0]) })
	sorted := make([]string, 0, len(names))
	start := 0
	for i, run := range runs {
		sorted = append(sorted, run...)
		if i+1 == len(runs) || !writtenAlike(run[0], runs[i+1][0]) {
			slices.SortFunc(sorted[start:], Compare)
			start = len(sorted)
		}
	}
	return Compress(sorted)
}

// runsOf cuts names into ranges, in which each is the next after the one before.
func runsOf(names []string) [][]string {
	var runs [][]string
	start := 0
	for i, name := range names {
		prefix, number := split(name)
		if i+1 < len(names) {
			if nextPrefix, next := split(names[i+1]); nextPrefix == prefix && follows(number, next) {
				continue
			}
		}
		runs, start = append(runs, names[start:i+1]), i+1
	}
	return runs
}

// writtenAlike reports whether the numbers of two names have one width, or no padding.
func writtenAlike(a, b string) bool {
	_, x := split(a)
	_, y := split(b)
	isPadded := func(number string) bool { return len(number) > 1 && number[0] == '0' }
	return len(x) == len(y) || !isPadded(x) && !isPadded(y)
}

// follows reports whether number is the next after previous, in the same padding.
func follows(previous, number string) bool {
	value, err := strconv.ParseUint(previous, 10, 64)
	return err == nil && number == padded(value+1, len(previous))
}

// leadingGroup returns how many of the first names differ in their numbers alone.
func leadingGroup(names []string) (prefix string, count int) {
	prefix, _ = split(names[0])
	for _, name := range names {
		if other, number := split(name); other != prefix || number == "" {
			break
		}
		count++
	}
	return prefix, count
}

// ranges lists the numbers of names that share a prefix.
func ranges(prefix string, names []string) string {
	var parts []string
	for _, run := range runsOf(names) {
		part := run[0][len(prefix):]
		if len(run) > 1 {
			part += "-" + run[len(run)-1][len(prefix):]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}

// split takes the number off the end of a name.
func split(name string) (prefix, number string) {
	prefix = strings.TrimRightFunc(name, isDigit)
	if len(name)-len(prefix) > maxDigits {
		return name, ""
	}
	return prefix, name[len(prefix):]
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// Compare orders names as Slurm lists nodes: by what precedes the final number,
// in natural order, then by that number's width, then by its value.
func Compare(a, b string) int {
	prefixA, numberA := split(a)
	prefixB, numberB := split(b)
	return cmp.Or(Natural(prefixA, prefixB), cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
}

// Natural orders texts byte by byte, but runs of digits by their value, so that
// "a9" precedes "a10". A run with a leading zero counts as a fraction.
func Natural(a, b string) int {
	for a != "" && b != "" {
		runA, runB := leadingDigits(a), leadingDigits(b)
		if runA == "" || runB == "" {
			runA, runB = a[:1], b[:1]
		} else if runA[0] != '0' && runB[0] != '0' && len(runA) != len(runB) {
			return cmp.Compare(len(runA), len(runB))
		}
		if runA != runB {
			return cmp.Compare(runA, runB)
		}
		a, b = a[len(runA):], b[len(runB):]
	}
	return cmp.Compare(len(a), len(b))
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isDigit))]
}
