package unit

import (
	"math"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Forever is the span that "UNLIMITED", "INFINITE" and "-1" stand for.
const Forever job.Span = math.MaxInt64

// ParseSpan reads MM, MM:SS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS, or a word for Forever.
func ParseSpan(text string) (span job.Span, ok bool) {
	span, ok = parseAnySpan(text)
	return span, ok && (span == Forever || span <= longestSpan)
}

// longestSpan is 68 years, as Slurm counts the seconds in an int.
const longestSpan = math.MaxInt32 * job.Second

func parseAnySpan(text string) (span job.Span, ok bool) {
	if text == "-1" || strings.EqualFold(text, "INFINITE") || strings.EqualFold(text, "UNLIMITED") {
		return Forever, true
	}
	days, clock, hasDays := strings.Cut(text, "-")
	if !hasDays {
		clock = text
	}
	parts := strings.Split(clock, ":")
	units := []job.Span{job.Hour, job.Minute, job.Second}
	switch {
	case len(parts) > len(units):
		return 0, false
	case hasDays && clock == "":
		parts, units = []string{days}, []job.Span{job.Day}
	case hasDays:
		parts, units = append([]string{days}, parts...), append([]job.Span{job.Day}, units...)
	case len(parts) < len(units):
		units = units[1:]
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil {
			return 0, false
		}
		span += job.Span(n) * units[i]
	}
	return span, true
}

// ParseMinutes is ParseSpan, rounded up to whole minutes. "0" gives 0.
func ParseMinutes(text string) (minutes job.Minutes, ok bool) {
	span, ok := ParseSpan(text)
	if span == Forever {
		return job.Unlimited, ok
	}
	return job.Minutes((span + job.Minute - 1) / job.Minute), ok
}

// ParseLimit reads a job's time limit, where 0 is no limit. Nor is one so long that Slurm would wrap it around.
func ParseLimit(text string) (limit job.Minutes, ok bool) {
	if span, ok := parseAnySpan(text); ok && (span == 0 || span > longestSpan) {
		return job.Unlimited, true
	}
	return ParseMinutes(text)
}

// AppendSpan writes [D-]HH:MM:SS, as scontrol and sacct do.
func AppendSpan(b []byte, span job.Span) []byte {
	switch {
	case span == Forever:
		return append(b, "UNLIMITED"...)
	case span < 0:
		return append(b, "INVALID"...)
	case span >= job.Day:
		b = append(strconv.AppendInt(b, int64(span/job.Day), 10), '-')
	}
	b = append(appendTwo(b, int(span%job.Day/job.Hour)), ':')
	b = append(appendTwo(b, int(span%job.Hour/job.Minute)), ':')
	return appendTwo(b, int(span%job.Minute/job.Second))
}

// AppendShortSpan writes M:SS, H:MM:SS or D-HH:MM:SS, as squeue and sinfo do.
func AppendShortSpan(b []byte, span job.Span) []byte {
	start := len(b)
	b = AppendSpan(b, span)
	if span < 0 || span >= job.Day {
		return b
	}
	skip := 0
	if span < job.Hour {
		skip = len("00:")
	}
	if b[start+skip] == '0' {
		skip++
	}
	return append(b[:start], b[start+skip:]...)
}

// AppendCPUTime writes MM:SS.mmm below an hour, and is AppendSpan otherwise, as in sacct's TotalCPU.
func AppendCPUTime(b []byte, span job.Span) []byte {
	if span <= 0 || span >= job.Hour {
		return AppendSpan(b, span)
	}
	b = append(appendTwo(b, int(span/job.Minute)), ':')
	b = append(appendTwo(b, int(span%job.Minute/job.Second)), '.', byte('0'+span%job.Second/100))
	return appendTwo(b, int(span%100))
}

// LimitSpan converts a limit, of which job.Unlimited becomes Forever.
func LimitSpan(limit job.Minutes) job.Span {
	if limit == job.Unlimited {
		return Forever
	}
	return limit.Span()
}

// Span is AppendSpan as a string.
func Span(span job.Span) string { return string(AppendSpan(nil, span)) }

// Limit shows a time limit as [D-]HH:MM:SS or UNLIMITED.
func Limit(limit job.Minutes) string { return Span(LimitSpan(limit)) }

func appendTwo(b []byte, n int) []byte { return append(b, byte('0'+n/10), byte('0'+n%10)) }
