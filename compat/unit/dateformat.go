package unit

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"sloop/compat/job"
)

// TimeFormatVariable chooses how the commands show dates.
const TimeFormatVariable = "SLURM_TIME_FORMAT"

// DateFormat shows moments. Its zero value writes YYYY-MM-DDThh:mm:ss in the local zone.
type DateFormat struct {
	// pattern is for strftime, or is empty or "relative".
	pattern string
	now     time.Time
}

// NewDateFormat returns the format that a value of SLURM_TIME_FORMAT names, in
// now's zone. With an error, which Slurm only reports, it returns the standard format.
func NewDateFormat(setting string, now time.Time) (DateFormat, error) {
	const longest = 31
	switch {
	case setting == "" || setting == "standard":
		return DateFormat{now: now}, nil
	case setting != "relative" && (!strings.Contains(setting, "%") || len(setting) > longest):
		return DateFormat{now: now}, fmt.Errorf("invalid %s = '%s'", TimeFormatVariable, setting)
	}
	return DateFormat{pattern: setting, now: now}, nil
}

// Append writes moment, or "Unknown" for zero.
func (f DateFormat) Append(b []byte, moment job.Time) []byte {
	if moment == 0 {
		return append(b, "Unknown"...)
	}
	t := moment.Time()
	if !f.now.IsZero() {
		t = t.In(f.now.Location())
	}
	switch f.pattern {
	case "":
		return appendStandard(b, t)
	case "relative":
		return Strftime(b, relativePattern(t, f.now), t)
	}
	return Strftime(b, f.pattern, t)
}

// Format is Append as a string.
func (f DateFormat) Format(moment job.Time) string { return string(f.Append(nil, moment)) }

func appendStandard(b []byte, t time.Time) []byte {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	b = append(strconv.AppendInt(b, int64(year), 10), '-')
	b = append(appendTwo(b, int(month)), '-')
	b = append(appendTwo(b, day), 'T')
	b = append(appendTwo(b, hour), ':')
	b = append(appendTwo(b, minute), ':')
	return appendTwo(b, second)
}

func relativePattern(t, now time.Time) string {
	// Slurm counts a year as a thousand days, so any other year is far away.
	switch days := 1000*(t.Year()-now.Year()) + t.YearDay() - now.YearDay(); {
	case days == -1:
		return "Ystday %H:%M"
	case days == 0:
		return "%H:%M:%S"
	case days == 1:
		return "Tomorr %H:%M"
	case days < -365 || days > 365:
		return "%-d %b %Y"
	case days < -1 || days > 6:
		return "%-d %b %H:%M"
	}
	return "%a %H:%M"
}

// Strftime writes t as glibc's strftime does in the C locale.
func Strftime(b []byte, pattern string, t time.Time) []byte {
	for {
		literal, rest, found := strings.Cut(pattern, "%")
		b = append(b, literal...)
		if !found {
			return b
		}
		verb := strings.TrimLeft(rest, "_-^#0123456789EO")
		if verb == "" {
			return append(append(b, '%'), rest...)
		}
		b = appendConversion(b, rest[:len(rest)-len(verb)], verb[0], t)
		pattern = verb[1:]
	}
}

func appendConversion(b []byte, modifiers string, verb byte, t time.Time) []byte {
	var text string
	width, pad := 0, " "
	if n, digits, filler := numericConversion(verb, t); digits > 0 {
		text, width, pad = strconv.FormatInt(n, 10), digits, filler
	} else {
		text = textConversion(verb, t)
	}
	if text == "" {
		return append(append(append(b, '%'), modifiers...), verb)
	}
	afterFlags := strings.TrimLeft(modifiers, "_-^#0")
	for _, flag := range modifiers[:len(modifiers)-len(afterFlags)] {
		switch flag {
		case '_':
			pad = " "
		case '0':
			pad = "0"
		case '-':
			width, pad = 0, " "
		default:
			text = strings.ToUpper(text)
		}
	}
	const widest = 256
	asked, _, _ := LeadingInt(afterFlags)
	width = max(width, int(min(asked, widest)))
	return append(append(b, strings.Repeat(pad, max(width-len(text), 0))...), text...)
}

// numericConversion returns no digits for a verb that is not a number's.
func numericConversion(verb byte, t time.Time) (n int64, digits int, pad string) {
	isoYear, isoWeek := t.ISOWeek()
	fromSunday, fromMonday := int(t.Weekday()), (int(t.Weekday())+6)%7
	clockHour := (t.Hour()+11)%12 + 1
	for _, c := range [...]struct {
		verb      byte
		n, digits int
		pad       string
	}{
		{'s', int(t.Unix()), 1, " "},
		{'Y', t.Year(), 1, "0"}, {'C', t.Year() / 100, 2, "0"}, {'y', t.Year() % 100, 2, "0"},
		{'G', isoYear, 1, "0"}, {'g', isoYear % 100, 2, "0"}, {'V', isoWeek, 2, "0"},
		{'m', int(t.Month()), 2, "0"}, {'d', t.Day(), 2, "0"}, {'e', t.Day(), 2, " "}, {'j', t.YearDay(), 3, "0"},
		{'H', t.Hour(), 2, "0"}, {'k', t.Hour(), 2, " "}, {'I', clockHour, 2, "0"}, {'l', clockHour, 2, " "},
		{'M', t.Minute(), 2, "0"}, {'S', t.Second(), 2, "0"},
		{'w', fromSunday, 1, "0"}, {'u', fromMonday + 1, 1, "0"},
		{'U', (t.YearDay() + 6 - fromSunday) / 7, 2, "0"}, {'W', (t.YearDay() + 6 - fromMonday) / 7, 2, "0"},
	} {
		if c.verb == verb {
			return int64(c.n), c.digits, c.pad
		}
	}
	return 0, 0, ""
}

// textConversion returns "" for a verb that it does not know.
func textConversion(verb byte, t time.Time) string {
	layouts := [...]string{
		'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC,
		'D': "01/02/06", 'x': "01/02/06", 'F': time.DateOnly, 'T': time.TimeOnly, 'X': time.TimeOnly,
		'R': "15:04", 'r': "03:04:05 PM", 'p': "PM", 'P': "pm", 'z': "-0700", 'Z': "MST",
		'n': "\n", 't': "\t", '%': "%",
	}
	if int(verb) >= len(layouts) {
		return ""
	}
	return t.Format(layouts[verb])
}
