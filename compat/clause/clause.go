// Package clause owns the command language that sacctmgr and sreport share:
// keywords that may be shortened, NAME=VALUE clauses, and lines typed at a prompt.
package clause

import (
	"slices"
	"strings"
	"unicode"
)

// Keyword holds the spellings of one word, between spaces. In each, what follows
// a bar may be cut short: "MaxW|allDurationPerJob" is matched by "maxwall".
type Keyword string

// Matches reports whether word spells k, in any case.
func (k Keyword) Matches(word string) bool {
	for spelling := range strings.FieldsSeq(string(k)) {
		least, rest, _ := strings.Cut(spelling, "|")
		if full := least + rest; len(word) >= len(least) && len(word) <= len(full) && strings.EqualFold(word, full[:len(word)]) {
			return true
		}
	}
	return false
}

// String is the first spelling, in full.
func (k Keyword) String() string {
	first, _, _ := strings.Cut(string(k), " ")
	return strings.Replace(first, "|", "", 1)
}

// Operator is what stands between a clause's name and its value.
type Operator uint8

// The operators. A Bare clause is only a name.
const (
	Bare Operator = iota
	Assign
	Add
	Remove
)

// Clause is one word of a command, such as "qos+=high".
type Clause struct {
	Name     string
	Operator Operator
	// Value has lost the quotes around it.
	Value string
	// Text is the word as typed.
	Text string
}

// Parse splits a word at its operator.
func Parse(word string) Clause {
	name, value, assigns := strings.Cut(word, "=")
	c := Clause{Name: name, Value: strings.Trim(value, `"'`), Text: word}
	switch {
	case !assigns:
	case strings.HasSuffix(name, "+"):
		c.Name, c.Operator = name[:len(name)-1], Add
	case strings.HasSuffix(name, "-"):
		c.Name, c.Operator = name[:len(name)-1], Remove
	default:
		c.Operator = Assign
	}
	return c
}

// Is reports whether c gives k a value.
func (c Clause) Is(k Keyword) bool { return c.Operator != Bare && k.Matches(c.Name) }

// IsFlag reports whether c is k alone.
func (c Clause) IsFlag(k Keyword) bool { return c.Operator == Bare && k.Matches(c.Name) }

// Items lists what commas separate in the value, or in a bare clause's name.
func (c Clause) Items() []string {
	text := c.Value
	if c.Operator == Bare {
		text = c.Name
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`,"'`, r) })
}

// Names is Items as Slurm keeps names.
func (c Clause) Names() []string { return Distinct(c.Items()) }

// Distinct returns the names in lower case, each only where it comes last. Slurm
// reads every list so, that of a format's fields too.
func Distinct(names []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, name := range slices.Backward(names) {
		name = strings.ToLower(name)
		if !seen[name] {
			seen[name], kept = true, append(kept, name)
		}
	}
	slices.Reverse(kept)
	return kept
}

// Words splits a line at the blanks that are outside quotes, and drops the quotes.
func Words(line string) []string {
	var words []string
	var word strings.Builder
	var quote rune
	for _, r := range line + " " {
		switch {
		case r == quote && quote != 0:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if word.Len() > 0 {
		words = append(words, strings.TrimSpace(word.String()))
	}
	return words
}
