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
		prefix, numbers := leadingGroup(names)
		if len(numbers) < 2 {
			text.WriteString(names[0])
			names = names[1:]
			continue
		}
		text.WriteString(prefix + "[" + ranges(numbers) + "]")
		names = names[len(numbers):]
	}
	return text.String()
}

// CompressSorted sorts the names and compresses them. The order is that of
// Compare, except that among padded numbers a range such as 9-11 stays together.
func CompressSorted(names []string) string {
	type entry struct {
		name, prefix, number string
		// width and padded are those of the first number of the name's range.
		width  int
		padded bool
	}
	entries := make([]entry, len(names))
	for i, name := range names {
		prefix, number := split(name)
		entries[i] = entry{name, prefix, number, len(number), len(number) > 1 && number[0] == '0'}
		if i > 0 && entries[i-1].prefix == prefix && follows(entries[i-1].number, number) {
			entries[i].width, entries[i].padded = entries[i-1].width, entries[i-1].padded
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.prefix == b.prefix && a.width != b.width && (a.padded || b.padded) {
			return cmp.Compare(a.width, b.width)
		}
		return Compare(a.name, b.name)
	})
	sorted := make([]string, len(entries))
	for i, e := range entries {
		sorted[i] = e.name
	}
	return Compress(sorted)
}

// follows reports whether number is the next after previous, in the same padding.
func follows(previous, number string) bool {
	value, err := strconv.ParseUint(previous, 10, 64)
	return err == nil && number == padded(value+1, len(previous))
}

// leadingGroup returns the numbers of the first names that differ in nothing else.
func leadingGroup(names []string) (prefix string, numbers []string) {
	prefix, _ = split(names[0])
	for _, name := range names {
		other, number := split(name)
		if other != prefix || number == "" {
			break
		}
		numbers = append(numbers, number)
	}
	return prefix, numbers
}

func ranges(numbers []string) string {
	var parts []string
	for len(numbers) > 0 {
		part := numbers[0]
		length := 1
		for length < len(numbers) && follows(numbers[length-1], numbers[length]) {
			length++
		}
		if length > 1 {
			part += "-" + numbers[length-1]
		}
		parts, numbers = append(parts, part), numbers[length:]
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
