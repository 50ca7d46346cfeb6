package scontrol

import (
	"bufio"
	"io"
	"slices"
	"testing"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/option"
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

// FuzzSettings checks that no line makes a parser panic, and that no patch changes the request that it is applied to a copy of.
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
		_ = (&booking{within: c}).read(settings, "")
		patch, err := s.parsePatch(settings)
		if err != nil {
			return
		}
		gpu := job.GRESRequest{Name: job.GPU, Count: 1, Per: job.PerNode}
		original := job.Request{Notes: map[job.Note]string{}, Resources: job.Resources{GRES: []job.GRESRequest{gpu}, Topology: &job.Topology{}}}
		request := original
		_ = option.ApplyPatch(&patch, &request)
		if len(original.Notes) > 0 || original.GRES[0] != gpu || *original.Topology != (job.Topology{}) {
			t.Errorf("%q wrote through to %+v", line, original)
		}
	})
}
