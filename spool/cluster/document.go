package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

type shape uint8

const (
	scalarShape shape = iota
	listShape
	tableShape
)

// value is a TOML value that can tell where it was written.
type value struct {
	shape shape
	// name is the value's key. An element has that of its list.
	name string
	// text is a scalar. For the top table, which has no parent, it is the whole file.
	text string
	// items are a list's elements or a table's values, in the file's order.
	items  []*value
	parent *value
}

// mistake is something wrong at one place in the file.
type mistake struct {
	line int
	key  string
	err  error
}

func (m *mistake) Error() string {
	if m.key == "" {
		return fmt.Sprintf("%d: %v", m.line, m.err)
	}
	return fmt.Sprintf("%d: %s: %v", m.line, m.key, m.err)
}

// blame places err at v, unless it has a more exact place already.
func (v *value) blame(err error) error {
	if _, placed := errors.AsType[*mistake](err); placed || err == nil {
		return err
	}
	return &mistake{v.line(), v.name, err}
}

func repeated(first *value) error { return fmt.Errorf("already given on line %d", first.line()) }

// at returns the table's value for one of our keys, or else the table itself.
func (v *value) at(key string) *value {
	for _, item := range v.items {
		if canonical(item.name) == key {
			return item
		}
	}
	return v
}

// canonical forgives a key its case, and hyphens for underscores.
func canonical(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func readDocument(raw []byte) (*value, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, &mistake{line: 1, err: err}
	}
	if err := checkNesting(string(text)); err != nil {
		return nil, err
	}
	root, err := decode(string(text))
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, explain(syntax, string(text))
	}
	return root, err
}

// checkNesting refuses keys and values that are nested far deeper than any of
// ours, on which the TOML library would take quadratic time and memory.
func checkNesting(text string) error {
	const deepest = 32
	number, depth := 0, 0
	for line := range strings.Lines(text) {
		number++
		dots, quote := 0, rune(0)
		for _, r := range line {
			switch {
			case r == quote:
				quote = 0
			case quote != 0:
			case r == '"' || r == '\'':
				quote = r
			case r == '#':
				quote = '\n'
			case r == '[' || r == '{':
				depth++
			case r == ']' || r == '}':
				depth = max(0, depth-1)
			case r == '.':
				dots++
			case r == '=' || r == ',':
				dots = 0
			}
			if depth+dots > deepest {
				return &mistake{line: number, err: fmt.Errorf("nested more than %d deep", deepest)}
			}
		}
	}
	return nil
}

// explain names the cause of a syntax error where it is an editor's doing.
func explain(syntax toml.ParseError, text string) error {
	offset := min(max(syntax.Position.Start, 0), len(text))
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	message := syntax.Message
	line = strings.TrimSuffix(line, "\r")
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		message = `curly quotes are not TOML: write " instead`
	case strings.ContainsRune(line, '\u00a0'):
		message = "a no-break space is not TOML: write a plain space"
	case strings.ContainsRune(line, '\r'):
		message = "lines must end in LF or CRLF, not in CR alone"
	case strings.ContainsRune(line, '=') && !strings.ContainsAny(line, `"'`) && !strings.Contains(message, "already"):
		message += " (text needs quotes)"
	}
	return &mistake{line: strings.Count(text[:offset], "\n") + 1, err: fmt.Errorf("%s, in %.80q", message, strings.TrimSpace(line))}
}

func decode(text string) (*value, error) {
	var content map[string]any
	meta, err := toml.Decode(text, &content)
	if err != nil {
		return nil, err
	}
	order := map[string]int{}
	for i, key := range slices.Backward(meta.Keys()) {
		order[key[len(key)-1]] = i
	}
	root := &value{text: text}
	root.fill(content, order)
	return root, nil
}

// fill gives v the content that the TOML library decoded.
func (v *value) fill(content any, order map[string]int) {
	add := func(name string, content any) {
		item := &value{name: name, parent: v}
		item.fill(content, order)
		v.items = append(v.items, item)
	}
	switch content := content.(type) {
	case map[string]any:
		v.shape = tableShape
		for name, item := range content {
			add(name, item)
		}
		slices.SortFunc(v.items, func(a, b *value) int {
			return cmp.Or(cmp.Compare(order[a.name], order[b.name]), cmp.Compare(a.name, b.name))
		})
	case []map[string]any:
		v.shape = listShape
		for _, item := range content {
			add(v.name, item)
		}
	case []any:
		v.shape = listShape
		for _, item := range content {
			add(v.name, item)
		}
	case time.Time:
		v.text = content.Format(timeLayout(content))
	case float64:
		v.text = strconv.FormatFloat(content, 'f', -1, 64)
	default:
		v.text = fmt.Sprint(content)
	}
}

// timeLayout shows an unquoted time as it was written.
func timeLayout(t time.Time) string {
	switch {
	case t.Year() == 0:
		return time.TimeOnly
	case strings.HasSuffix(t.Location().String(), "-local"):
		return time.DateTime
	}
	return time.RFC3339
}
