// Package setting is the language of scontrol's arguments: keywords that may be
// shortened, Key=value settings, and tables that apply them.
package setting

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// Setting is one "Key=value", "Key+=value" or "Key-=value" of a command.
type Setting struct {
	Text, Key, Value string
	// Sign is 1 for "+=", -1 for "-=" and otherwise 0.
	Sign int
	// Bare is set for a word without a value.
	Bare bool
}

func Parse(args []string) []Setting {
	settings := make([]Setting, len(args))
	for i, text := range args {
		key, value, found := strings.Cut(text, "=")
		v := Setting{Text: text, Key: key, Value: value, Bare: !found}
		if name, ok := strings.CutSuffix(key, "+"); ok {
			v.Key, v.Sign = name, 1
		} else if name, ok := strings.CutSuffix(key, "-"); ok {
			v.Key, v.Sign = name, -1
		}
		settings[i] = v
	}
	// "job 12" is "job=12".
	if len(args) > 1 && settings[0].Bare && settings[1].Bare {
		return append(Parse([]string{args[0] + "=" + args[1]}), settings[2:]...)
	}
	return settings
}

// Unquoted is the value of one of the few keys from which Slurm strips double quotes.
func (v Setting) Unquoted() string {
	if text := v.Value; len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return v.Value
}

// Count reads a whole number, up to the 32 bits that Slurm has for one.
func (v Setting) Count() (int, bool) {
	n, rest, ok := unit.LeadingInt(v.Value)
	return int(n), ok && rest == "" && n >= 0 && n <= math.MaxInt32
}

func (v Setting) YesOrNo() (yes, ok bool) {
	yes = Keyword{"yes", 1}.Matches(v.Value)
	return yes, yes || Keyword{"no", 1}.Matches(v.Value)
}

// SwitchedOn reads yes, no, or a number of which 0 is no.
func (v Setting) SwitchedOn() (on, ok bool) {
	if n, ok := v.Count(); ok {
		return n != 0, true
	}
	return v.YesOrNo()
}

// ScaledCount is count, with a suffix such as k allowed.
func (v Setting) ScaledCount() (int, bool) {
	n, ok := unit.ParseCount(v.Value)
	if !ok || n > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}

func (v Setting) Unlimited() bool {
	return strings.EqualFold(v.Value, "UNLIMITED") || strings.EqualFold(v.Value, "INFINITE")
}

func (v Setting) Invalid(name string) error { return fmt.Errorf("Invalid %s value: %s", name, v.Value) }

func NotNumeric(v Setting, name string) error {
	return fmt.Errorf("Invalid numeric value \"%s\" for %s.", v.Value, name)
}

func (v Setting) List() []string {
	return strings.FieldsFunc(v.Value, func(r rune) bool { return r == ',' })
}

// Edited is what becomes of a list that items replace, join or leave.
func Edited(list []string, sign int, items []string) []string {
	if sign == 0 {
		return items
	}
	named := make(map[string]bool, len(items))
	for _, item := range items {
		named[item] = true
	}
	list = slices.DeleteFunc(slices.Clone(list), func(item string) bool { return named[item] })
	if sign > 0 {
		list = append(list, items...)
	}
	return list
}

// CutSign takes a plus or a minus from the front of a text.
func CutSign(text string) (sign int, rest string) {
	if rest, ok := strings.CutPrefix(text, "+"); ok {
		return 1, rest
	}
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return -1, rest
	}
	return 0, text
}

// Key is a setting that can be applied to a T.
type Key[T any] struct {
	Keyword
	Set func(*T, Setting) error
}

func KeyNames[T any](table func() []Key[T]) func() []string {
	return func() []string {
		var names []string
		for _, k := range table() {
			names = append(names, k.Name+"=")
		}
		return names
	}
}

// UnknownKey is an error that each kind of thing words anew.
type UnknownKey struct{ Setting }

func (e UnknownKey) Error() string {
	if e.Bare {
		return "Invalid input: " + e.Text
	}
	return "Update of this parameter is not supported: " + e.Text
}

// needNoValue are the keys that may stand alone.
var needNoValue = [...]string{"Nice", "ResetAccrueTime", "Skip"}

// Apply makes each setting in turn, and stops at the first that cannot be read. A
// refusal is left until all have been read, since Slurm's come from its controller.
func Apply[T any](table []Key[T], settings []Setting, into *T) (refusal error) {
	for _, v := range settings {
		k, ok := Find(table, v.Key)
		if !ok || v.Bare && !slices.Contains(needNoValue[:], k.Name) {
			return UnknownKey{v}
		}
		err := k.Set(into, v)
		if err != nil && !IsRefusal(err) {
			return err
		}
		refusal = cmp.Or(refusal, err)
	}
	return refusal
}

// PassedOver is a mistake that Slurm reports, and then goes on as if it were not there.
type PassedOver struct{ Err error }

func (p PassedOver) Error() string { return p.Err.Error() }

// IsRefusal tells the errors that leave the other settings standing.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[job.Code](err)
	_, passed := errors.AsType[PassedOver](err)
	return refused || passed
}

// Aborted words an unknown key as the updates of jobs and nodes do.
func Aborted(err error) error {
	if _, unknown := errors.AsType[UnknownKey](err); unknown {
		return Complainf("%v\nRequest aborted", err)
	}
	return err
}

// Keyword is a name, and the fewest of its letters that stand for it.
type Keyword struct {
	Name     string
	Shortest int
}

// Word makes a Keyword.
func Word(name string, shortest int) Keyword { return Keyword{name, shortest} }

// Matches reports whether word stands for k, in any case.
func (k Keyword) Matches(word string) bool {
	return len(word) >= k.Shortest && len(word) <= len(k.Name) && strings.EqualFold(word, k.Name[:len(word)])
}

// Find returns the first row of a table that word stands for.
func Find[Row interface{ Matches(string) bool }](table []Row, word string) (row Row, ok bool) {
	for _, row := range table {
		if row.Matches(word) {
			return row, true
		}
	}
	return row, false
}

// Complaint is one of the many errors that scontrol prints without its name.
type Complaint string

func (e Complaint) Error() string { return string(e) }

// Complainf makes a Complaint.
func Complainf(format string, args ...any) error { return Complaint(fmt.Sprintf(format, args...)) }
