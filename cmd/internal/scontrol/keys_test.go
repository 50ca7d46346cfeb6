package scontrol

import (
	"bufio"
	"io"
	"slices"
	"testing"

	"sloop/cmd/internal/cli"
	"sloop/compat/setting"
)

func TestSplitWordsKeepsQuotedBlanks(t *testing.T) {
	got := splitWords("update  node=n1 reason=\"a 'b' c\"\r")
	if want := []string{"update", "node=n1", `reason="a 'b' c"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// checkReachable fails if an earlier row takes the full name of a later one.
func checkReachable(t *testing.T, names []setting.Keyword) {
	t.Helper()
	for _, k := range names {
		if found, _ := setting.Find(names, k.Name); found != k {
			t.Errorf("%s is taken for %s", k.Name, found.Name)
		}
	}
}

func keywordsOf[T any](table []setting.Key[T]) []setting.Keyword {
	var names []setting.Keyword
	for _, k := range table {
		names = append(names, k.Keyword)
	}
	return names
}

func TestEveryKeywordCanBeTyped(t *testing.T) {
	checkReachable(t, keywordsOf(jobKeys()))
	for _, table := range [][]command{commands(), entities()} {
		var names []setting.Keyword
		for _, c := range table {
			names = append(names, c.Keyword)
		}
		checkReachable(t, names)
	}
}

// FuzzSettings checks that no line makes a parser panic, or gives a job a limit in two ways.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"TimeLimit+=1-0 NumNodes=1-2 Gres=gpu:2", "nice extra=x"} {
		f.Add(seed)
	}
	s := &session{call: &cli.Call{Out: bufio.NewWriter(io.Discard), Err: io.Discard}}
	f.Fuzz(func(t *testing.T, line string) {
		settings := setting.Parse(splitWords(line))
		if change, err := s.readJobChange(settings); err == nil && change.TimeLimit != nil && (*change.TimeLimit == 0 || change.moreMinutes != 0) {
			t.Errorf("%q gives the time limit %d, and %d more", line, *change.TimeLimit, change.moreMinutes)
		}
	})
}
