// Package hostlist owns Slurm's notation for lists of hosts, as in
// "node[1-3,7],gpu1", and the order in which Slurm sorts their names.
package hostlist

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	// maxRange is Slurm's limit on the hosts of one range.
	maxRange = 1 << 16
	// MaxNames and maxBytes bound what a whole list may expand to.
	MaxNames = 1 << 20
	maxBytes = 64 << 20
)

// Error is a list that cannot be read.
type Error struct {
	List string
	// Detail is the line that Slurm logs ahead of its own complaint, if any.
	Detail string
}

func (e *Error) Error() string { return "Invalid hostlist: " + e.List }

// span is a range of numbers, padded with zeros to a width.
type span struct {
	low, high uint64
	width     int
}

// pattern is one item of a list: texts[0], brackets[0], texts[1], and so on.
type pattern struct {
	texts    []string
	brackets [][]span
}

// Expand lists the names in text, in order and with repeats. Its error is an
// *Error. A list that is too long is refused before any of it is expanded.
func Expand(text string) ([]string, error) {
	var patterns []pattern
	var count, bytes float64
	for _, item := range Items(text) {
		p, err := parsePattern(item)
		if err != nil {
			err.List = text
			return nil, err
		}
		patterns = append(patterns, p)
		count += p.count()
		bytes += p.count() * float64(p.longest())
	}
	if count > MaxNames || bytes > maxBytes {
		return nil, &Error{text, fmt.Sprintf("Too many hosts in list (the limit is %d)", MaxNames)}
	}
	names := make([]string, 0, int(count))
	for _, p := range patterns {
		names = p.appendNames(names)
	}
	return names, nil
}

// Set is Expand for a caller that only asks which names are in the list.
func Set(text string) (map[string]bool, error) {
	names, err := Expand(text)
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set, err
}

// Items splits text at the commas and blanks that stand outside brackets.
func Items(text string) []string {
	depth := 0
	var found []string
	start := 0
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || depth == 0 && strings.IndexByte(", \t\n", text[i]) >= 0:
			if i > start {
				found = append(found, text[start:i])
			}
			start = i + 1
		case text[i] == '[':
			depth++
		case text[i] == ']':
			depth--
		}
	}
	return found
}

// parsePattern reads brackets from the right, as Slurm does.
func parsePattern(item string) (pattern, *Error) {
	open := strings.LastIndexByte(item, '[')
	if open < 0 {
		return pattern{texts: []string{item}}, nil
	}
	inside, after, closed := strings.Cut(item[open+1:], "]")
	if !closed {
		return pattern{}, &Error{}
	}
	var spans []span
	for text := range strings.SplitSeq(inside, ",") {
		s, err := parseSpan(text)
		if err != nil {
			return pattern{}, err
		}
		spans = append(spans, s)
	}
	p, err := parsePattern(item[:open])
	return pattern{append(p.texts, after), append(p.brackets, spans)}, err
}

func parseSpan(text string) (span, *Error) {
	lowText, highText, _ := strings.Cut(text, "-")
	if highText == "" {
		highText = lowText
	}
	low, lowErr := parseBound(lowText)
	high, highErr := parseBound(highText)
	switch {
	case lowErr != nil || highErr != nil || low > high:
		return span{}, &Error{Detail: "_parse_single_range: Invalid range: `" + text + "'"}
	case high-low >= maxRange:
		return span{}, &Error{Detail: "_parse_single_range: Too many hosts in range `" + text + "'"}
	}
	return span{low, high, len(lowText)}, nil
}

func parseBound(text string) (uint64, error) {
	return strconv.ParseUint(strings.TrimPrefix(strings.TrimLeft(text, " \t"), "+"), 10, 63)
}

// count is a float so that a product of many brackets cannot overflow.
func (p pattern) count() float64 {
	product := 1.0
	for _, spans := range p.brackets {
		var sum uint64
		for _, s := range spans {
			sum += s.high - s.low + 1
		}
		product *= float64(sum)
	}
	return product
}

// longest bounds the length of a name.
func (p pattern) longest() int {
	length := 0
	for _, text := range p.texts {
		length += len(text)
	}
	for _, spans := range p.brackets {
		widest := 0
		for _, s := range spans {
			widest = max(widest, s.width, len(strconv.FormatUint(s.high, 10)))
		}
		length += widest
	}
	return length
}

// appendNames follows Slurm's order: the last bracket turns fastest, and after
// it the first, then the second, and so on.
func (p pattern) appendNames(names []string) []string {
	if len(p.brackets) == 0 {
		return append(names, p.texts[0])
	}
	last := len(p.brackets) - 1
	prefixes := []string{p.texts[0]}
	for i, spans := range p.brackets[:last] {
		var longer []string
		for _, number := range numbers(spans) {
			for _, prefix := range prefixes {
				longer = append(longer, prefix+number+p.texts[i+1])
			}
		}
		prefixes = longer
	}
	endings := numbers(p.brackets[last])
	for _, prefix := range prefixes {
		for _, number := range endings {
			names = append(names, prefix+number+p.texts[last+1])
		}
	}
	return names
}

func numbers(spans []span) []string {
	var texts []string
	for _, s := range spans {
		for n := s.low; n <= s.high; n++ {
			texts = append(texts, padded(n, s.width))
		}
	}
	return texts
}

func padded(n uint64, width int) string {
	digits := strconv.FormatUint(n, 10)
	return strings.Repeat("0", max(0, width-len(digits))) + digits
}

// DetailLine is the Detail of an *Error with a newline after it, or empty.
func DetailLine(err error) string {
	if bad, ok := errors.AsType[*Error](err); ok && bad.Detail != "" {
		return bad.Detail + "\n"
	}
	return ""
}
