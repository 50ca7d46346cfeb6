package cluster

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// slot ties a key of the file to the field that it fills.
type slot struct {
	// kind names the type of value, for the reference.
	kind string
	read func(*value) error
	// write renders the field as TOML.
	write func() string
}

// scalar is a slot for one number or string. Quotes around a number do no harm.
func scalar[T any](kind string, field *T, parse func(string) (T, error), format func(T) string) slot {
	return slot{kind, func(v *value) (err error) {
		if v.shape != scalarShape {
			return fmt.Errorf("expected one value (%s), not a list or a table", kind)
		}
		*field, err = parse(strings.TrimSpace(v.text))
		return err
	}, func() string { return format(*field) }}
}

// quote renders text as a TOML string.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

func textSlot(field *string) slot {
	return scalar("text", field, func(text string) (string, error) { return text, nil }, quote)
}

func programSlot(field *string) slot {
	return scalar("path", field, parseAbsolute, quote)
}

func parseAbsolute(path string) (string, error) {
	if path != "" && !strings.HasPrefix(path, "/") {
		return "", fmt.Errorf("%q is not an absolute path", path)
	}
	return path, nil
}

// parseName accepts what can stand in Slurm's lists and key=value output.
func parseName(name string) (string, error) {
	bad := func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar || strings.ContainsRune(`,=|"'#\`, r)
	}
	if name == "" || strings.ContainsFunc(name, bad) {
		return "", fmt.Errorf(`%q is not a name: it must not be empty, or hold a space, a quote or any of , = | # \`, name)
	}
	return name, nil
}

// parseFolded reads the name of an account or a QOS, which Slurm keeps in lower case.
func parseFolded(name string) (string, error) { return parseName(strings.ToLower(name)) }

func nameSlot(field *string) slot   { return scalar("name", field, parseName, quote) }
func foldedSlot(field *string) slot { return scalar("name", field, parseFolded, quote) }

func flagSlot(field *bool) slot {
	return scalar("true or false", field, func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes":
			return true, nil
		case "false", "no":
			return false, nil
		}
		return false, fmt.Errorf("%q is neither true nor false", text)
	}, strconv.FormatBool)
}

// oppositeSlot is for a key that is true unless the file says otherwise.
func oppositeSlot(field *bool) slot {
	key := !*field
	flag := flagSlot(&key)
	return slot{flag.kind, func(v *value) error {
		err := flag.read(v)
		*field = !key
		return err
	}, func() string { return strconv.FormatBool(!*field) }}
}

// option is one of the words that a choice takes, and what it means.
type option[T comparable] struct {
	word    string
	meaning T
}

func choiceSlot[T comparable](field *T, options ...option[T]) slot {
	words := make([]string, len(options))
	for i, o := range options {
		words[i] = quote(o.word)
	}
	kind := strings.Join(words, ", ")
	return scalar(kind, field, func(text string) (none T, err error) {
		for _, o := range options {
			if strings.EqualFold(o.word, text) {
				return o.meaning, nil
			}
		}
		return none, fmt.Errorf("%q is not one of %s", text, kind)
	}, func(meaning T) string {
		return words[max(0, slices.IndexFunc(options, func(o option[T]) bool { return o.meaning == meaning }))]
	})
}

// wordSlot is a choice among words that stand for themselves, or the empty one.
func wordSlot[T ~string](field *T, empty string, words ...T) slot {
	options := []option[T]{{word: empty}}
	for _, word := range words {
		options = append(options, option[T]{string(word), word})
	}
	return choiceSlot(field, options...)
}

func parseInteger(text string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%q is not a whole number from %d to %d", text, least, most)
	}
	return n, nil
}

func rangeSlot[T int | uint32](field *T, least, most int64) slot {
	return scalar("number", field, func(text string) (T, error) {
		n, err := parseInteger(text, least, most)
		return T(n), err
	}, func(n T) string { return strconv.FormatInt(int64(n), 10) })
}

func countSlot[T int | uint32](field *T) slot { return rangeSlot(field, 0, math.MaxInt32) }

// optionalSlot is for a value whose zero differs from none.
func optionalSlot[T any](field **T, plain func(*T) slot) slot {
	return slot{plain(new(T)).kind, func(v *value) error {
		*field = new(T)
		return plain(*field).read(v)
	}, func() string {
		if *field == nil {
			return ""
		}
		return plain(*field).write()
	}}
}

func limitSlot(field **int) slot { return optionalSlot(field, countSlot[int]) }

func optionalFactorSlot(field **float64, least float64) slot {
	return optionalSlot(field, func(f *float64) slot { return factorSlot(f, least) })
}

func factorSlot(field *float64, least float64) slot {
	const most = 1e6
	return scalar("number", field, func(text string) (float64, error) {
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || !(f >= least && f <= most) {
			return 0, fmt.Errorf("%q is not a number from %g to %.0f", text, least, most)
		}
		return f, nil
	}, func(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) })
}

// eachText visits the strings of an array, or one string that stands alone.
func eachText(v *value, visit func(string) error) error {
	items := v.items
	if v.shape != listShape {
		items = []*value{v}
	}
	for _, item := range items {
		if item.shape != scalarShape {
			return errors.New(`expected a list of strings, as in ["a", "b"]`)
		}
		if err := visit(strings.TrimSpace(item.text)); err != nil {
			return err
		}
	}
	return nil
}

// listSlot takes an array, or items that commas separate as in slurm.conf.
func listSlot[T any](kind string, field *[]T, parse func(string) (T, error), format func(T) string) slot {
	return slot{kind, func(v *value) error {
		*field = nil
		return eachText(v, func(text string) error {
			for word := range strings.SplitSeq(text, ",") {
				item, err := parse(strings.TrimSpace(word))
				if err != nil {
					return err
				}
				*field = append(*field, item)
			}
			return nil
		})
	}, func() string {
		items := make([]string, len(*field))
		for i, item := range *field {
			items[i] = quote(format(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}}
}

func namesSlot(field *[]string, parse func(string) (string, error)) slot {
	return listSlot("list of names", field, parse, func(name string) string { return name })
}

// mapSlot is a table whose keys are the user's own.
func mapSlot[M ~map[string]V, V any](kind string, field *M, element func(name string, field *V) slot) slot {
	return slot{kind, func(v *value) error {
		if v.shape != tableShape {
			return errors.New("expected a table, as in { name = value }")
		}
		*field = M{}
		for _, item := range v.items {
			var content V
			if _, err := parseName(item.name); err != nil {
				return item.blame(err)
			}
			if err := element(item.name, &content).read(item); err != nil {
				return item.blame(err)
			}
			(*field)[item.name] = content
		}
		return nil
	}, func() string {
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(*field)) {
			content := (*field)[name]
			pairs = append(pairs, bareKey(name)+" = "+element(name, &content).write())
		}
		return "{ " + strings.Join(pairs, ", ") + " }"
	}}
}

func bareKey(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == "" {
		return name
	}
	return quote(name)
}
