package option

import (
	"math"
	"strconv"
	"strings"
	"time"

	"sloop/compat/filename"
	"sloop/compat/job"
	"sloop/compat/unit"
)

// commaList splits text at its commas, and drops the empty items.
func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// parseInt reads a number of at least least, for the option that Slurm calls what.
func parseInt(text, what string, least int64) (int, error) {
	n, rest, ok := unit.LeadingInt(text)
	switch {
	case !ok && text != "" || strings.TrimSpace(rest) != "" || n < least:
		return 0, failed("Invalid numeric value \"%s\" for %s.", text, what)
	case n >= math.MaxInt32:
		return 0, failed("Numeric argument (%d) too large for %s.", n, what)
	}
	return int(n), nil
}

func parseSize(text, long string) (job.Megabytes, error) {
	size, ok := unit.ParseMegabytes(text)
	if !ok {
		return 0, invalid(long)
	}
	return size, nil
}

func isNumber(text string) bool {
	_, err := strconv.ParseUint(text, 10, 32)
	return err == nil
}

// among reports whether text is one of the space-separated words, in any case.
func among(text, words string) bool {
	return spelled(text, words) != ""
}

// spelled returns the one of the space-separated words that text is in any case, or "".
func spelled(text, words string) string {
	for word := range strings.FieldsSeq(words) {
		if strings.EqualFold(word, text) {
			return word
		}
	}
	return ""
}

func parseLimit(text, long string) (job.Minutes, error) {
	limit, ok := unit.ParseLimit(text)
	return limit, require(ok, long)
}

func parseDate(text, long string, now time.Time) (job.Time, error) {
	date, err := unit.ParseDate(text, now, unit.Future)
	if err != nil {
		return 0, invalid(long).after(Bare, "%v", err)
	}
	return date, require(date != 0, long)
}

func streamPattern(text string) string {
	if strings.EqualFold(text, "none") {
		return filename.Null
	}
	return text
}

func require(ok bool, long string) error {
	if !ok {
		return invalid(long)
	}
	return nil
}

func checkNumber(text, what string, least int64) error {
	_, err := parseInt(text, what, least)
	return err
}
