package unit

import (
	"fmt"
	"math"
	"strings"
	"time"

	"sloop/compat/job"
)

// Direction tells which way from now a date that lacks its day or year lies.
type Direction uint8

// The directions: --begin looks to the future, and sacct to the past.
const (
	Future Direction = iota
	Past
)

// DateError is a date that cannot be read. Slurm prints its text on a line of
// its own, without a prefix, ahead of the command's own message.
type DateError struct {
	Text     string
	Position int
}

func (e *DateError) Error() string {
	return fmt.Sprintf("Invalid time specification (pos=%d): %s", e.Position, e.Text)
}

// FirstUTS is the least number that can follow "uts".
const FirstUTS = 1000000

// ParseDate reads a moment in now's zone: YYYY-MM-DD, MM/DD[/YY], MM.DD[.YY],
// MMDD[YY], today or tomorrow; HH:MM[:SS] [AM|PM], midnight, elevenses, noon, fika
// or teatime; both of those; now[{+|-}COUNT[UNIT]]; or utsSECONDS.
// A text that names nothing gives zero and no error.
func ParseDate(text string, now time.Time, direction Direction) (job.Time, error) {
	p := dateParser{text: text, now: now}
	if p.word("uts") {
		seconds, rest, _ := LeadingInt(text[p.at:])
		if seconds < FirstUTS || seconds > math.MaxInt64/1000 || rest != "" {
			return 0, &DateError{Text: text}
		}
		return job.Time(seconds * 1000), nil
	}
	for p.at < len(text) && text[p.at] != '\n' {
		if !p.token() {
			return 0, &DateError{Text: text, Position: p.at}
		}
	}
	if p.month == 0 && !p.hasClock {
		return 0, nil
	}
	return job.TimeOf(p.complete(direction)), nil
}

// dateParser collects the parts of a date. After a failure, at is where it lies.
type dateParser struct {
	text string
	at   int
	now  time.Time

	year, day            int
	month                time.Month
	hour, minute, second int
	hasClock             bool
}

func (p *dateParser) peek(ahead int) byte {
	if i := p.at + ahead; i < len(p.text) {
		return p.text[i]
	}
	return 0
}

// word skips word, in any case, if it comes next.
func (p *dateParser) word(word string) bool {
	end := p.at + len(word)
	if end > len(p.text) || !strings.EqualFold(p.text[p.at:end], word) {
		return false
	}
	p.at = end
	return true
}

func (p *dateParser) skipBlanks() {
	for p.word(" ") || p.word("\t") {
	}
}

// number reads fewest to most digits, whose value must be from low to high.
func (p *dateParser) number(into *int, fewest, most, low, high int) bool {
	n, digits := 0, 0
	for ; digits < most && isDigit(p.peek(0)); digits++ {
		n = n*10 + int(p.peek(0)-'0')
		p.at++
	}
	if digits < fewest {
		return false
	}
	if n < low || n > high {
		p.at -= 2
		return false
	}
	*into = n
	return true
}

func (p *dateParser) token() bool {
	switch c := p.peek(0); {
	case c == ' ' || c == '\t' || c == '-' || c == 'T':
		p.at++
	case p.word("today"):
		p.year, p.month, p.day = p.now.Date()
	case p.word("tomorrow"):
		p.year, p.month, p.day = p.now.Add(24 * time.Hour).Date()
	case p.word("now"):
		return p.offset()
	case !isDigit(c):
		return p.namedHour()
	case p.peek(1) == ':' || p.peek(2) == ':':
		return p.clock()
	default:
		return p.date()
	}
	return true
}

func (p *dateParser) namedHour() bool {
	for _, named := range [...]struct {
		name string
		hour int
	}{{"midnight", 0}, {"elevenses", 11}, {"noon", 12}, {"fika", 15}, {"teatime", 16}} {
		if p.word(named.name) {
			p.hour, p.minute, p.second, p.hasClock = named.hour, 0, 0, true
			return true
		}
	}
	return false
}

// offset reads what follows "now".
func (p *dateParser) offset() bool {
	var seconds int64
	p.skipBlanks()
	if sign := p.peek(0); sign == '+' || sign == '-' {
		var ok bool
		seconds, ok = p.seconds()
		if !ok {
			return false
		}
		if sign == '-' {
			seconds = -seconds
		}
	} else if sign != 0 && sign != '\n' {
		return false
	}
	then := time.Unix(p.now.Unix()+seconds, 0).In(p.now.Location())
	p.year, p.month, p.day = then.Date()
	p.hour, p.minute, p.second = then.Clock()
	p.hasClock = true
	return true
}

// seconds reads a sign, a count and perhaps a unit.
func (p *dateParser) seconds() (seconds int64, ok bool) {
	sign := p.at
	p.at++
	for p.skipBlanks(); isDigit(p.peek(0)) && seconds < math.MaxInt32; p.skipBlanks() {
		seconds, ok = seconds*10+int64(p.peek(0)-'0'), true
		p.at++
	}
	factor, hasUnit := p.timeUnit()
	if !hasUnit && p.peek(0) != 0 && p.peek(0) != '\n' {
		p.at--
		return 0, false
	}
	if !ok {
		p.at = sign
	}
	return seconds * factor, ok
}

func (p *dateParser) timeUnit() (seconds int64, ok bool) {
	for _, unit := range [...]struct {
		name string
		span job.Span
	}{{"second", job.Second}, {"minute", job.Minute}, {"hour", job.Hour}, {"day", job.Day}, {"week", 7 * job.Day}} {
		if p.word(unit.name+"s") || p.word(unit.name) {
			return unit.span.Seconds(), true
		}
	}
	return 1, false
}

func (p *dateParser) clock() bool {
	p.second, p.hasClock = 0, true
	if !p.number(&p.hour, 1, 2, 0, 23) || !p.word(":") || !p.number(&p.minute, 2, 2, 0, 59) {
		return false
	}
	if p.word(":") && !p.number(&p.second, 2, 2, 0, 59) {
		return false
	}
	p.skipBlanks()
	afternoon := p.word("pm")
	if !afternoon && !p.word("am") {
		return true
	}
	if p.hour > 12 {
		p.at -= 2
		return false
	}
	p.hour %= 12
	if afternoon {
		p.hour += 12
	}
	return true
}

func (p *dateParser) date() bool {
	iso := p.peek(4) == '-' && p.peek(7) == '-'
	if iso && (!p.number(&p.year, 4, 4, 0, 9999) || !p.word("-")) {
		return false
	}
	var month int
	if !p.number(&month, 1, 2, 1, 12) {
		return false
	}
	p.month = time.Month(month)
	if iso {
		p.at++
		return p.number(&p.day, 1, 2, 1, 31)
	}
	p.skipSeparator()
	if !p.number(&p.day, 1, 2, 1, 31) {
		return false
	}
	p.skipSeparator()
	var year int
	if isDigit(p.peek(0)) && !p.number(&year, 2, 2, 0, 99) {
		return false
	}
	if year != 0 {
		p.year = 2000 + year
	}
	return true
}

func (p *dateParser) skipSeparator() {
	if c := p.peek(0); c == '/' || c == '.' {
		p.at++
	}
}

// complete supplies the day or the year that was left out.
func (p *dateParser) complete(direction Direction) time.Time {
	on := func(year int, month time.Month, day int) time.Time {
		return time.Date(year, month, day, p.hour, p.minute, p.second, 0, p.now.Location())
	}
	// Slurm looks no closer than the minute.
	passed := func(t time.Time) bool { return !t.Truncate(time.Minute).After(p.now) }
	year := p.now.Year()
	switch {
	case p.month == 0:
		if today := on(p.now.Date()); direction == Past || !passed(today) {
			return today
		}
		return on(p.now.Add(24 * time.Hour).Date())
	case p.year != 0:
		year = p.year
	case direction == Past && p.month > p.now.Month():
		year--
	case direction == Future && passed(on(year, p.month, p.day)):
		year++
	}
	return on(year, p.month, p.day)
}
