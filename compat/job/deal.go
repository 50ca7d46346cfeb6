package job

import (
	"math"
	"slices"
)

// Counts says how many tasks go to each of nodes that have room for so many.
// Tasks beyond all the room are spread evenly. A nil Distribution is Slurm's
// default, and an arbitrary one is the caller's to lay out.
func (d *Distribution) Counts(tasks int, room []int) []int {
	switch {
	case d == nil:
	case d.Nodes == Plane && d.PlaneSize > 1:
		return fill(tasks, room, d.PlaneSize, d.PlaneSize)
	case d.Nodes == Plane:
		// With planes of one, Slurm pays no heed to the room.
		return spread(make([]int, len(room)), tasks, 1)
	case d.Nodes != Cyclic && d.Pack == Yes:
		return fill(tasks, room, tasks, 1)
	}
	return fill(tasks, room, 1, 1)
}

// Ranks numbers the tasks that Counts laid out, and returns the node of each.
func (d *Distribution) Ranks(counts []int) []int {
	run := math.MaxInt
	if d != nil && d.Nodes == Cyclic {
		run = 1
	} else if d != nil && d.Nodes == Plane {
		run = max(d.PlaneSize, 1)
	}
	var nodes []int
	left := slices.Clone(counts)
	for dealt := true; dealt; {
		dealt = false
		for node := range left {
			for range min(run, left[node]) {
				nodes, dealt = append(nodes, node), true
				left[node]--
			}
		}
	}
	return nodes
}

// fill gives each node one task, then fills them in rounds of so many each. What
// finds no room goes round in runs of overflow.
func fill(tasks int, room []int, round, overflow int) []int {
	counts := make([]int, len(room))
	for level := 1; tasks > 0; level += round - level%round {
		before := tasks
		for node := range counts {
			more := max(0, min(tasks, min(level, max(room[node], 1))-counts[node]))
			counts[node] += more
			tasks -= more
		}
		if tasks == before {
			break
		}
	}
	return spread(counts, tasks, overflow)
}

// spread adds tasks to counts, going round the nodes with so many for each.
func spread(counts []int, tasks, round int) []int {
	if len(counts) == 0 || tasks <= 0 {
		return counts
	}
	laps, rest := tasks/round/len(counts), tasks%(round*len(counts))
	for node := range counts {
		counts[node] += laps*round + max(0, min(round, rest-node*round))
	}
	return counts
}
