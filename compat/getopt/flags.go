package getopt

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// pflag walks the command line: it tells options from values and operands, splits
// clusters of letters, and honours "--". It cannot word a mistake as glibc does, and it
// misreads a value that is attached to a letter (-koff, -t=5). So such a word gets a mark
// at that place, followed by the word as typed, and pflag hands it back as the value of
// one more flag.

// mark is no part of any argument. Its first byte is that flag's letter. It is also the
// value of an option that was given none.
const mark = "\x00\xff\x00"

// flagSet is a pflag.FlagSet for one command line. Only the rows that the line
// mentions are defined in it, which keeps a long table cheap.
type flagSet[T any] struct {
	*pflag.FlagSet
	table []Option[T]
	// rest has what each marked word means from its mark on.
	rest map[string]meaning
}

// meaning is a row, or the mistake for which there is none. It serves as a pflag.Value.
type meaning struct {
	row int
	// name is the whole of a long name, and value is what is attached to a letter.
	name, value string
	mistake     string
}

func (meaning) String() string   { return "" }
func (meaning) Set(string) error { return nil }
func (meaning) Type() string     { return "" }

// Scan is Parse for a caller that sets the options itself: visit gets each one's
// index in the table, and its value.
func Scan[T any](table []Option[T], order Order, args []string, visit func(row int, value string) error) ([]string, error) {
	f := flagSet[T]{pflag.NewFlagSet("", pflag.ContinueOnError), table, map[string]meaning{}}
	f.SetInterspersed(order == Permute)
	f.AddFlag(&pflag.Flag{Name: mark, Shorthand: mark[:1], Value: meaning{}})
	words := slices.Clone(args)
	for i, word := range args {
		switch {
		case word == "--":
		case strings.HasPrefix(word, "--"):
			words[i] = f.defineLong(word)
		case strings.HasPrefix(word, "-"):
			words[i] = f.defineLetters(word)
		}
	}
	err := f.ParseAll(words, func(flag *pflag.Flag, value string) error {
		if flag.Name != mark {
			return visit(flag.Value.(meaning).row, asTyped(value))
		}
		word := value[len(mark)-1:]
		m := f.rest[word]
		if m.mistake != "" {
			return &SyntaxError{word, m.mistake}
		}
		return visit(m.row, m.value)
	})
	if lacking, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		message := "option '--" + lacking.GetFlag().Value.(meaning).name + "' requires an argument"
		if letter := lacking.GetFlag().Shorthand; letter != "" {
			message = "option requires an argument -- '" + letter + "'"
		}
		err = &SyntaxError{args[len(args)-1], message}
	}
	operands := f.Args()
	for i, operand := range operands {
		operands[i] = asTyped(operand)
	}
	return operands, err
}

func (f *flagSet[T]) marked(word string, at int, rest meaning) string {
	f.rest[word] = rest
	return word[:at] + mark + word
}

// asTyped undoes the marking of a word that has turned out to be a value or an operand.
func asTyped(text string) string {
	if _, word, found := strings.Cut(text, mark); found {
		return word
	}
	return text
}

func (f *flagSet[T]) define(name, letter string, m meaning) {
	if f.Lookup(name) != nil {
		return
	}
	flag := &pflag.Flag{Name: name, Shorthand: letter, Value: m}
	if o := &f.table[m.row]; o.Arg == "" || o.Optional {
		flag.NoOptDefVal = mark
	}
	f.AddFlag(flag)
}

// defineLong defines the name in a word, and returns the word for pflag.
func (f *flagSet[T]) defineLong(word string) string {
	prefix, _, hasValue := strings.Cut(word[2:], "=")
	m := f.resolve(prefix, word)
	if m.mistake == "" && hasValue && f.table[m.row].Arg == "" {
		m.mistake = "option '--" + m.name + "' doesn't allow an argument"
	}
	if m.mistake == "" && prefix == "" {
		m.mistake = "unrecognized option '" + word + "'"
	}
	if m.mistake != "" {
		return f.marked(word, 1, m)
	}
	f.define(prefix, "", m)
	return word
}

// defineLetters defines those of a cluster, and returns the word for pflag.
func (f *flagSet[T]) defineLetters(word string) string {
	for i := 1; i < len(word); i++ {
		letter, row := word[i:i+1], f.findLetter(word[i])
		switch {
		case row < 0:
			return f.marked(word, i, meaning{mistake: "invalid option -- '" + letter + "'"})
		case f.table[row].Arg != "" && i+1 < len(word):
			return f.marked(word, i, meaning{row: row, value: word[i+1:]})
		}
		f.define("-"+letter, letter, meaning{row: row})
	}
	return word
}

func (f *flagSet[T]) findLetter(letter byte) int {
	for row := range f.table {
		if letter != 0 && f.table[row].Short == letter {
			return row
		}
	}
	return -1
}

// resolve finds the long name that prefix is, or else the only one that it begins.
func (f *flagSet[T]) resolve(prefix, word string) meaning {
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
		return meaning{mistake: "unrecognized option '" + word + "'"}
	}
	if i := slices.IndexFunc(matches, func(m meaning) bool { return m.name == prefix }); i >= 0 {
		return matches[i]
	}
	first, others := matches[0], ""
	for _, other := range matches[1:] {
		if other.row != first.row {
			others += " '--" + other.name + "'"
		}
	}
	if others != "" {
		first.mistake = "option '" + word + "' is ambiguous; possibilities: '--" + first.name + "'" + others
	}
	return first
}
