package sinfo

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sloop/cmd/internal/nodeview"
	"sloop/compat/report"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// TestRowsOfAPartitionHoldEachNodeOnce tries random clusters with random columns.
func TestRowsOfAPartitionHoldEachNodeOnce(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 2)), fields(unit.DateFormat{})
	for range 200 {
		state := &wire.ClusterState{Cluster: cluster.Cluster{Partitions: []cluster.Partition{{Name: "a"}, {Name: "b"}, {Name: "c"}}}}
		c := &state.Cluster
		for i := range 12 {
			n := cluster.Node{Name: fmt.Sprint("n", i), CPUs: 1 + random.IntN(3), Drain: random.IntN(4) == 0, Down: random.IntN(6) == 0}
			c.Nodes = append(c.Nodes, n)
			for p := range c.Partitions {
				if random.IntN(2) == 0 {
					c.Partitions[p].Nodes = append(c.Partitions[p].Nodes, n.Name)
				}
			}
		}
		format := "Partition," + table[random.IntN(len(table))].Name + "," + table[random.IntN(len(table))].Name
		template, _ := table.ParseNames(format, report.FixedWidths)
		s := settings{exact: random.IntN(2) == 0}
		counted := map[string]int{}
		for _, r := range s.group(c, nodeview.Of(state, 0), template) {
			tally := r.countNodes()
			counted[r.partition.Name] += tally.used + tally.idle + tally.other
		}
		for _, p := range c.Partitions {
			if count, shown := counted[p.Name]; !shown || count != len(p.Nodes) {
				t.Fatalf("with %s, the rows of %v count %d nodes", format, p.Nodes, count)
			}
		}
	}
}

func FuzzStates(f *testing.F) {
	for _, seed := range []string{"idle,mix", "~drain&alloc", "all", "~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		filter, err := parseStates(list)
		if err != nil {
			return
		}
		for _, term := range filter.terms {
			if _, ok := stateNamed(term.name); !ok {
				t.Errorf("%q gave the unknown state %q", list, term.name)
			}
		}
	})
}
