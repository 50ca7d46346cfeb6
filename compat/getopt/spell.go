package getopt

import (
	"slices"
	"strings"
)

// speller rewrites each option as --name=value, which pflag and getopt_long read
// alike. They differ over prefixes, -koff, -n=4, -test.x and every message.
type speller[T any] struct {
	table   []Option[T]
	rest    []string
	spelled []string
	used    []int
}

func (s *speller[T]) spellAll(order Order) error {
	for len(s.rest) > 0 {
		word := s.rest[0]
		operand := len(word) < 2 || word[0] != '-'
		if word == "--" || operand && order == StopAtOperand {
			s.spelled = append(s.spelled, s.rest...)
			return nil
		}
		s.rest = s.rest[1:]
		var mistake string
		switch {
		case operand:
			s.spelled = append(s.spelled, word)
		case word[1] == '-':
			mistake = s.spellLong(word)
		default:
			mistake = s.spellShorts(word[1:])
		}
		if mistake != "" {
			return &SyntaxError{Word: word, Message: mistake}
		}
	}
	return nil
}

func (s *speller[T]) add(row int, value string) {
	s.used = append(s.used, row)
	s.spelled = append(s.spelled, "--"+s.table[row].name()+"="+value)
}

// addWithNext takes the next word as the value, if there is one.
func (s *speller[T]) addWithNext(row int) bool {
	if len(s.rest) == 0 {
		return false
	}
	s.add(row, s.rest[0])
	s.rest = s.rest[1:]
	return true
}

func (s *speller[T]) spellShorts(letters string) (mistake string) {
	for i := range len(letters) {
		letter, attached := letters[i:i+1], letters[i+1:]
		row := s.findShort(letter[0])
		switch {
		case row < 0:
			return "invalid option -- '" + letter + "'"
		case s.table[row].Arg == "":
			s.add(row, "")
			continue
		case attached != "" || s.table[row].Optional:
			s.add(row, attached)
		case !s.addWithNext(row):
			return "option requires an argument -- '" + letter + "'"
		}
		break
	}
	return ""
}

func (s *speller[T]) findShort(letter byte) int {
	for row := range s.table {
		if letter != 0 && s.table[row].Short == letter {
			return row
		}
	}
	return -1
}

func (s *speller[T]) spellLong(word string) (mistake string) {
	prefix, value, attached := strings.Cut(word[2:], "=")
	matches := s.findLong(prefix)
	if len(matches) == 0 {
		return "unrecognized option '" + word + "'"
	}
	row, name := matches[0].row, matches[0].name
	if rivals := slices.DeleteFunc(matches[1:], func(m match) bool { return m.row == row }); len(rivals) > 0 {
		mistake = "option '" + word + "' is ambiguous; possibilities: '--" + name + "'"
		for _, rival := range rivals {
			mistake += " '--" + rival.name + "'"
		}
		return mistake
	}
	switch o := &s.table[row]; {
	case o.Arg == "" && attached:
		return "option '--" + name + "' doesn't allow an argument"
	case o.Arg == "" || attached || o.Optional:
		s.add(row, value)
	case !s.addWithNext(row):
		return "option '--" + name + "' requires an argument"
	}
	return ""
}

type match struct {
	row  int
	name string
}

// findLong returns the name that is prefix, or else all that begin with it.
func (s *speller[T]) findLong(prefix string) []match {
	var matches []match
	for row := range s.table {
		o := &s.table[row]
		if o.Exact && o.Long != prefix {
			continue
		}
		if o.Long != "" && strings.HasPrefix(o.Long, prefix) {
			matches = append(matches, match{row, o.Long})
		}
		for _, alias := range o.Aliases {
			if strings.HasPrefix(alias, prefix) {
				matches = append(matches, match{row, alias})
			}
		}
	}
	if i := slices.IndexFunc(matches, func(m match) bool { return m.name == prefix }); i >= 0 {
		return matches[i : i+1]
	}
	return matches
}
