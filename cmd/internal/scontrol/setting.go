package scontrol

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/compat/unit"
)

// setting is one "Key=value", "Key+=value" or "Key-=value" of a command.
type setting struct {
	text, key, value string
	// sign is 1 for "+=", -1 for "-=" and otherwise 0.
	sign int
	// bare is set for a word without a value.
	bare bool
}

func parseSettings(args []string) []setting {
	settings := make([]setting, len(args))
	for i, text := range args {
		key, value, found := strings.Cut(text, "=")
		v := setting{text: text, key: key, value: value, bare: !found}
		if name, ok := strings.CutSuffix(key, "+"); ok {
			v.key, v.sign = name, 1
		} else if name, ok := strings.CutSuffix(key, "-"); ok {
			v.key, v.sign = name, -1
		}
		settings[i] = v
	}
	// "job 12" is "job=12".
	if len(args) > 1 && settings[0].bare && settings[1].bare {
		return append(parseSettings([]string{args[0] + "=" + args[1]}), settings[2:]...)
	}
	return settings
}

// unquoted is the value of one of the few keys from which Slurm strips double quotes.
func (v setting) unquoted() string {
	if text := v.value; len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return v.value
}

// count reads a whole number, up to the 32 bits that Slurm has for one.
func (v setting) count() (int, bool) {
	n, rest, ok := unit.LeadingInt(v.value)
	return int(n), ok && rest == "" && n >= 0 && n <= math.MaxInt32
}

func (v setting) yesOrNo() (yes, ok bool) {
	yes = keyword{"yes", 1}.matches(v.value)
	return yes, yes || keyword{"no", 1}.matches(v.value)
}

// switchedOn reads yes, no, or a number of which 0 is no.
func (v setting) switchedOn() (on, ok bool) {
	if n, ok := v.count(); ok {
		return n != 0, true
	}
	return v.yesOrNo()
}

// scaledCount is count, with a suffix such as k allowed.
func (v setting) scaledCount() (int, bool) {
	n, ok := unit.ParseCount(v.value)
	if !ok || n > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}

func (v setting) unlimited() bool {
	return strings.EqualFold(v.value, "UNLIMITED") || strings.EqualFold(v.value, "INFINITE")
}

func (v setting) invalid(name string) error { return fmt.Errorf("Invalid %s value: %s", name, v.value) }

func notNumeric(v setting, name string) error {
	return fmt.Errorf("Invalid numeric value \"%s\" for %s.", v.value, name)
}

func (v setting) list() []string {
	return lookup.Items(v.value)
}

// edited is what becomes of a list that items replace, join or leave.
func edited(list []string, sign int, items []string) []string {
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

// cutSign takes a plus or a minus from the front of a text.
func cutSign(text string) (sign int, rest string) {
	if rest, ok := strings.CutPrefix(text, "+"); ok {
		return 1, rest
	}
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return -1, rest
	}
	return 0, text
}
