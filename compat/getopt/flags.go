package getopt

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// pflag walks the command line: it tells options from values and operands, splits
// clusters of letters, and honours "--". This file tells it of the options that the
// words could name, and puts its mistakes into glibc's words.

// mark is no part of any argument. It is the value of an option that was given none,
// and it keeps pflag from misreading the three forms that it reads otherwise than
// getopt: -koff where the value is optional, -n=4, and -test.x.
const mark = "\x00\xff\x00"

// flagSet is a pflag.FlagSet for one command line. Only the rows that the line
// mentions are defined in it, which keeps a long table cheap.
type flagSet[T any] struct {
	*pflag.FlagSet
	table []Option[T]
	// words are the arguments as pflag gets them.
	words []string
}

// meaning is the pflag.Value of a name as it was typed: a row, or why there is none.
type meaning struct {
	row int
	// name is the whole of a long name.
	name    string
	mistake string
}

func (*meaning) String() string   { return "" }
func (*meaning) Set(string) error { return nil }
func (*meaning) Type() string     { return "" }

func newFlagSet[T any](table []Option[T], order Order, args []string) *flagSet[T] {
	f := &flagSet[T]{pflag.NewFlagSet("", pflag.ContinueOnError), table, slices.Clone(args)}
	f.SetInterspersed(order == Permute)
	for i, word := range args {
		switch {
		case len(word) < 2 || word[0] != '-':
		case word[1] == '-':
			f.defineLong(word)
		default:
			f.words[i] = f.defineShorts(word)
		}
	}
	return f
}

func (f *flagSet[T]) define(name, short string, m *meaning) {
	flag := &pflag.Flag{Name: name, Shorthand: short, Value: m}
	if m.mistake != "" || f.table[m.row].Arg == "" || f.table[m.row].Optional {
		flag.NoOptDefVal = mark
	}
	f.AddFlag(flag)
}

// defineLong defines the name in a word, which may be a prefix.
func (f *flagSet[T]) defineLong(word string) {
	name, _, _ := strings.Cut(word[2:], "=")
	if name != "" && name[0] != '-' && f.Lookup(name) == nil {
		f.define(name, "", f.resolve(word))
	}
}

// defineShorts defines the letters of a cluster, and returns it with a mark before
// an attached value or an unknown letter.
func (f *flagSet[T]) defineShorts(word string) string {
	for i := 1; i < len(word); i++ {
		row := f.findShort(word[i])
		if row < 0 {
			return word[:i] + mark + word[i:]
		}
		if letter := word[i : i+1]; f.ShorthandLookup(letter) == nil {
			f.define("-"+letter, letter, &meaning{row: row})
		}
		if f.table[row].Arg != "" && i+1 < len(word) {
			return word[:i+1] + "=" + mark + word[i+1:]
		}
	}
	return word
}

// unmarked returns a value or an operand as it was typed.
func unmarked(text string) string {
	before, after, _ := strings.Cut(text, mark)
	if len(before) == len(text) {
		return text
	}
	return strings.TrimSuffix(before, "=") + after
}

func (f *flagSet[T]) findShort(letter byte) int {
	for row := range f.table {
		if letter != 0 && f.table[row].Short == letter {
			return row
		}
	}
	return -1
}

// resolve finds the long name that a word is, or else the only one that it begins.
func (f *flagSet[T]) resolve(word string) *meaning {
	prefix, _, _ := strings.Cut(word[2:], "=")
	var matches []meaning
	for row := range f.table {
		o := &f.table[row]
		if o.Exact && o.Long != prefix {
			continue
		}
		if o.Long != "" && strings.HasPrefix(o.Long, prefix) {
			matches = append(matches, meaning{row: row, name: o.Long})
		}
		for _, alias := range o.Aliases {
			if strings.HasPrefix(alias, prefix) {
				matches = append(matches, meaning{row: row, name: alias})
			}
		}
	}
	if len(matches) == 0 {
		return &meaning{mistake: "unrecognized option '" + word + "'"}
	}
	if i := slices.IndexFunc(matches, func(m meaning) bool { return m.name == prefix }); i >= 0 {
		return &matches[i]
	}
	first, rivals := &matches[0], ""
	for _, other := range matches[1:] {
		if other.row != first.row {
			rivals += " '--" + other.name + "'"
		}
	}
	if rivals != "" {
		first.mistake = "option '" + word + "' is ambiguous; possibilities: '--" + first.name + "'" + rivals
	}
	return first
}

// parse visits the options from left to right, up to the first mistake or error.
func (f *flagSet[T]) parse(visit func(row int, value string) error) error {
	var stop error
	err := f.ParseAll(f.words, func(flag *pflag.Flag, value string) error {
		word := "--" + flag.Name
		if value != mark {
			word += "=" + value
		}
		switch m := flag.Value.(*meaning); {
		case m.mistake != "":
			stop = &SyntaxError{word, f.resolve(word).mistake}
		case f.table[m.row].Arg == "" && value != mark:
			stop = &SyntaxError{word, "option '--" + m.name + "' doesn't allow an argument"}
		default:
			stop = visit(m.row, unmarked(value))
		}
		return stop
	})
	if err == nil || stop != nil {
		return stop
	}
	return f.reword(err)
}

func (f *flagSet[T]) reword(err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		rest := unknown.GetSpecifiedShortnames()
		word := f.words[slices.IndexFunc(f.words, func(word string) bool {
			before, ends := strings.CutSuffix(word, rest)
			return ends && !strings.HasSuffix(before, "=")
		})]
		return &SyntaxError{unmarked(word), "invalid option -- '" + rest[len(mark):][:1] + "'"}
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		word := malformed.GetSpecifiedFlag()
		return &SyntaxError{word, cmp.Or(f.resolve(word).mistake, "unrecognized option '"+word+"'")}
	}
	lacking, ok := errors.AsType[*pflag.ValueRequiredError](err)
	if !ok {
		return err
	}
	flag, last := lacking.GetFlag(), f.words[len(f.words)-1]
	if flag.Shorthand != "" {
		return &SyntaxError{last, "option requires an argument -- '" + flag.Shorthand + "'"}
	}
	return &SyntaxError{last, "option '--" + flag.Value.(*meaning).name + "' requires an argument"}
}
