package multiprog

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sloop/compat/job"
)

func commands(text string, tasks int) ([][]string, error) {
	file, err := Parse("f", text)
	if err != nil {
		return nil, err
	}
	return file.Commands(tasks)
}

func TestCommands(t *testing.T) {
	want := [][]string{{"lead", "two words", "%t", ""}, {"work", "1", "0"}, {"rest", "a b"}, {"work", "3", "1"}}
	const plain = "# roles\n0 lead 'two words' '%t' ''\n\n1,3\twork \\\n%t %o\n* rest a\\ b\n"
	for name, text := range map[string]string{
		"plain":         plain,
		"from Windows":  "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"no last break": strings.TrimSuffix(plain, "\n"),
	} {
		got, err := commands(text, 4)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"0\n":          "Line 1 of configuration file f invalid",
		"1-0 a\n":      "Invalid task range, 1-0",
		"* a\n1 b\n":   "Task range specification with asterisk must be last",
		"0,,1 a\n":     "Invalid task range specification ()",
		"0-99999 a\n":  "Invalid task id, 99999 >= ntasks",
		"0 a\n0-1 b\n": "Duplicate record for task 0",
		"1 a\n":        "no record for task id 0",

		strings.Repeat("#", MaxBytes+1): "too large",
	} {
		_, err := commands(text, 2)
		refusal, ok := errors.AsType[*job.Refusal](err)
		if !ok || !strings.Contains(strings.Join(append(refusal.Details, err.Error()), "\n"), want) {
			t.Errorf("%.20q gave %#v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("0-1 echo 'a b' %t\n* x \\\n y\n")
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := commands(text, 3)
		for rank, command := range got {
			if len(command) == 0 || strings.Contains(strings.Join(command, ""), "\x00") {
				t.Errorf("rank %d runs %q", rank, command)
			}
		}
	})
}
