package tree_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"sloop/compat/tree"
)

func document(syntax tree.Syntax, fill func(*tree.Writer)) []byte {
	var text bytes.Buffer
	out := bufio.NewWriter(&text)
	tree.Write(out, syntax, fill)
	out.Flush()
	return text.Bytes()
}

func TestLayout(t *testing.T) {
	fill := func(w *tree.Writer) {
		tree.Each(w, "jobs", []string{"/tmp"}, func(dir string) {
			w.Int("time.used.seconds", 3)
			w.Real("time.limit", 2)
			w.Text("dir", dir)
		})
		w.Words("errors")
	}
	for syntax, want := range map[tree.Syntax]string{
		tree.JSON: `{
  "jobs": [
    {
      "time": {
        "used": {
          "seconds": 3
        },
        "limit": 2.0
      },
      "dir": "\/tmp"
    }
  ],
  "errors": []
}
`,
		tree.CompactJSON: `{"jobs":[{"time":{"used":{"seconds":3},"limit":2.0},"dir":"\/tmp"}],"errors":[]}` + "\n",
		tree.YAML: `%YAML 1.1
--- !!map
!!str jobs: !!seq
- !!map
  !!str time: !!map
    !!str used: !!map
      !!str seconds: !!int 3
    !!str limit: !!float 2.000000
  !!str dir: !!str /tmp
!!str errors: !!seq []
...

`,
	} {
		if got := string(document(syntax, fill)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

// FuzzText checks that other parsers read any text back as it was.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"", "true", "a: b", "- x", "say \"hi\"\n\\", "x #y", "\x00\x7f\u0085\u2028\ufeff", "\xff", "😀", "a:",
		strings.Repeat("a long  line ", 20) + "x", strings.Repeat("it's: ", 30) + "\n\nend\n", strings.Repeat("é  ", 40),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fill := func(w *tree.Writer) {
			w.Text("one", text)
			w.Words("many", text, text)
		}
		var fromJSON, fromYAML struct {
			One  string
			Many []string
		}
		if err := json.Unmarshal(document(tree.JSON, fill), &fromJSON); err != nil {
			t.Fatal(err)
		}
		if err := yaml.Unmarshal(document(tree.YAML, fill), &fromYAML); err != nil {
			t.Fatal(err)
		}
		for _, got := range []string{fromJSON.One, fromJSON.Many[1], fromYAML.One, fromYAML.Many[1]} {
			if want := string([]rune(text)); got != want {
				t.Fatalf("%q came back as %q", want, got)
			}
		}
	})
}
