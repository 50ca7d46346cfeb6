// Package unit owns how Slurm reads and writes quantities: time limits,
// durations, dates, sizes, counts and signals.
package unit

import (
	"math"
	"strconv"
	"strings"

	"sloop/compat/job"
)

const blanks = " \t\n\v\f\r"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// LeadingInt reads a decimal number as C's strtol does: after blanks and a sign,
// up to the first other character, and stopping at the ends of the range. Without
// a digit it returns 0, text and false.
func LeadingInt(text string) (n int64, rest string, ok bool) {
	number := strings.TrimLeft(text, blanks)
	start := 0
	if number != "" && (number[0] == '-' || number[0] == '+') {
		start = 1
	}
	end := start
	for end < len(number) && isDigit(number[end]) {
		end++
	}
	if end == start {
		return 0, text, false
	}
	n, _ = strconv.ParseInt(number[:end], 10, 64) // Out of range, it returns the nearest end.
	return n, number[end:], true
}

// ParseMegabytes reads a size such as "512", "4G" or "100KB". Kilobytes are rounded up.
func ParseMegabytes(text string) (size job.Megabytes, ok bool) {
	n, suffix, ok := LeadingInt(text)
	if !ok || n < 0 || n == math.MaxInt64 {
		return 0, false
	}
	switch strings.ToUpper(suffix) {
	case "K", "KB":
		return job.Megabytes(n/1024 + min(n%1024, 1)), true
	case "", "M", "MB":
		return job.Megabytes(n), true
	case "G", "GB":
		n, ok = multiply(n, 1<<10)
	case "T", "TB":
		n, ok = multiply(n, 1<<20)
	default:
		ok = false
	}
	return job.Megabytes(n), ok
}

// ParseCount reads a count such as "3", "2k" (2048) or "2kb" (2000).
func ParseCount(text string) (count int64, ok bool) {
	n, suffix, ok := LeadingInt(text)
	if !ok || n < 0 || suffix == "" {
		return n, ok && n >= 0
	}
	scale, ok := ParseScale(suffix[:1])
	base := int64(1024)
	switch strings.ToLower(suffix[1:]) {
	case "", "ib":
	case "b":
		base = 1000
	default:
		ok = false
	}
	for ; ok && scale > One; scale-- {
		n, ok = multiply(n, base)
	}
	return n, ok
}

func multiply(n, factor int64) (product int64, ok bool) {
	if n > math.MaxInt64/factor {
		return 0, false
	}
	return n * factor, true
}

// Scale is a power of 1024.
type Scale uint8

// The scales.
const (
	One Scale = iota
	Kilo
	Mega
	Giga
	Tera
	Peta
)

const scaleLetters = "KMGTP"

// ParseScale reads the first letter of text, in either case, as --units does.
func ParseScale(text string) (scale Scale, ok bool) {
	if text == "" {
		return One, false
	}
	i := strings.IndexByte(scaleLetters, text[0]&^('a'-'A'))
	return Scale(i + 1), i >= 0
}

// AppendScaled writes n, which is in units of scale, as it stands: "2048M", "1.50G", "0".
func AppendScaled(b []byte, n float64, scale Scale) []byte {
	switch {
	case n == 0:
		return append(b, '0')
	case n == math.Trunc(n):
		b = strconv.AppendUint(b, uint64(n), 10)
	default:
		b = strconv.AppendFloat(b, n, 'f', 2, 64)
	}
	switch {
	case scale > Peta:
		return append(b, '?')
	case scale > One:
		return append(b, scaleLetters[scale-1])
	}
	return b
}

// AppendExact writes n in the largest unit that loses nothing: "2G", "1.50G", "1500M".
func AppendExact(b []byte, n float64, scale Scale) []byte {
	for ; n >= 1024 && uint64(n)%512 == 0; scale++ {
		n /= 1024
	}
	return AppendScaled(b, n, scale)
}

// AppendRounded writes n in the largest unit that it fills: "1.46G".
func AppendRounded(b []byte, n float64, scale Scale) []byte {
	for ; n >= 1024; scale++ {
		n /= 1024
	}
	return AppendScaled(b, n, scale)
}

// AppendIn writes n, which is in units of from, in units of to.
func AppendIn(b []byte, n float64, from, to Scale) []byte {
	if int64(n) == 0 {
		return append(b, '0')
	}
	return AppendScaled(b, math.Ldexp(n, 10*(int(from)-int(to))), to)
}

// Memory shows a size as scontrol and squeue do.
func Memory(size job.Megabytes) string { return string(AppendExact(nil, float64(size), Mega)) }

// WholeMemory shows a size in the largest unit that keeps it whole: "2G", "1536M".
func WholeMemory(size job.Megabytes) string {
	scale := Mega
	for ; size != 0 && size%1024 == 0 && scale < Peta; scale++ {
		size /= 1024
	}
	return string(AppendScaled(nil, float64(size), scale))
}
