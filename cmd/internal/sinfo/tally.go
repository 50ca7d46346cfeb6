package sinfo

import (
	"fmt"
)

// tally counts nodes or CPUs by what they are doing.
type tally struct{ used, idle, other int }

func (t tally) append(b []byte) []byte {
	return fmt.Appendf(b, "%d/%d/%d/%d", t.used, t.idle, t.other, t.used+t.idle+t.other)
}

func (t *tally) add(n *node, used, free int) {
	t.used += used
	if n.State.Unavailable() {
		t.other += free
	} else {
		t.idle += free
	}
}

func (r *row) countNodes() (t tally) {
	for _, n := range r.nodes {
		if n.State.Busy() {
			t.add(n, 1, 0)
		} else {
			t.add(n, 0, 1)
		}
	}
	return t
}

func (r *row) countCPUs() (t tally) {
	for _, n := range r.nodes {
		t.add(n, n.UsedCPUs(), n.CPUs-n.UsedCPUs())
	}
	return t
}
