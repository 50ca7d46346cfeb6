package scontrol

import (
	"bufio"
	"io"
	"slices"
	"testing"

	"sloop/cmd/internal/cli"
	"sloop/spool/cluster"
)

func TestSplitWordsKeepsQuotedBlanks(t *testing.T) {
	got := splitWords("update  node=n1 reason=\"a 'b' c\"\r")
	if want := []string{"update", "node=n1", `reason="a 'b' c"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// checkReachable fails if an earlier row takes the full name of a later one.
func checkReachable(t *testing.T, names []keyword) {
	t.Helper()
	for _, k := range names {
		if found, _ := find(names, k.name); found != k {
			t.Errorf("%s is taken for %s", k.name, found.name)
		}
	}
}

func keywordsOf[T any](table []key[T]) []keyword {
	var names []keyword
	for _, k := range table {
		names = append(names, k.keyword)
	}
	return names
}

func TestEveryKeywordCanBeTyped(t *testing.T) {
	checkReachable(t, keywordsOf(jobKeys()))
	checkReachable(t, keywordsOf(nodeKeys()))
	checkReachable(t, keywordsOf(partitionKeys()))
	checkReachable(t, keywordsOf(reservationKeys()))
	for _, table := range [][]command{commands(), entities()} {
		var names []keyword
		for _, c := range table {
			names = append(names, c.keyword)
		}
		checkReachable(t, names)
	}
}

// FuzzSettings checks that no line makes a parser panic, or gives a job a limit in two ways.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"TimeLimit+=1-0 NumNodes=1-2 Gres=gpu:2", "nice extra=x", "nodes+=n[1-2] flags=-maint duration=5", "state=dr"} {
		f.Add(seed)
	}
	s := &session{call: &cli.Call{Out: bufio.NewWriter(io.Discard), Err: io.Discard}}
	c := &cluster.Cluster{Nodes: []cluster.Node{{Name: "n1"}, {Name: "n2"}}}
	f.Fuzz(func(t *testing.T, line string) {
		settings := parseSettings(splitWords(line))
		_ = apply(nodeKeys(), settings, &nodeChange{})
		_, _ = putPartition(c, cluster.Partition{}, settings)
		_ = (&booking{within: c}).read(settings)
		if change, err := s.readJobChange(settings); err == nil && change.TimeLimit != nil && (*change.TimeLimit == 0 || change.moreMinutes != 0) {
			t.Errorf("%q gives the time limit %d, and %d more", line, *change.TimeLimit, change.moreMinutes)
		}
	})
}
