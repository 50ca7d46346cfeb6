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

// CompressSorted is Compress of the names in the order of Compare.
func CompressSorted(names []string) string {
	return Compress(slices.SortedFunc(slices.Values(names), Compare))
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
		low, _ := strconv.ParseUint(part, 10, 64)
		length := 1
		for length < len(numbers) && numbers[length] == padded(low+uint64(length), len(part)) {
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
