package sinfo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// The makers of fields that differ only in the value that they fetch.

func inert(name string, letter byte, header, help, value string) field {
	return field{Name: name, Letter: letter, Header: header, Help: help, Inert: true, Value: report.Fixed[*row](value)}
}

func partitionNumber(name string, letter byte, header, help string, get func(*partition) int) field {
	ofRow := func(r *row) int { return get(r.partition) }
	return field{Name: name, Letter: letter, Header: header, Help: help, Value: report.Number(ofRow), Compare: report.By(ofRow)}
}

func partitionText(name string, letter byte, header, help string, get func(*partition) string) field {
	ofRow := func(r *row) string { return get(r.partition) }
	return field{Name: name, Letter: letter, Header: header, Help: help, Value: report.Text(ofRow), Compare: report.By(ofRow)}
}

func size(name string, letter byte, header, help string, get func(*node) int) field {
	return field{Name: name, Letter: letter, Header: header, Help: help,
		Value:   report.Text(func(r *row) string { return r.spread(get) }),
		Compare: report.By(func(r *row) int { return r.least(get) })}
}

func text(name string, letter byte, header, help, missing string, get func(*node) string) field {
	return field{Name: name, Letter: letter, Header: header, Help: help, Value: ofNode(missing, get),
		Compare: report.By(func(r *row) string { return get(r.first()) })}
}

func ofPartition(get func(*partition) string) func([]byte, *row) []byte {
	return report.Text(func(r *row) string { return get(r.partition) })
}

// ofNode shows a text in which a row's nodes agree, or missing if it is empty.
func ofNode(missing string, get func(*node) string) func([]byte, *row) []byte {
	return report.Text(func(r *row) string {
		if len(r.nodes) == 0 {
			return missing
		}
		return cmp.Or(get(r.nodes[0]), missing)
	})
}

// first is the row's first node, or a blank one.
func (r *row) first() *node {
	if len(r.nodes) == 0 {
		return &node{Node: &cluster.Node{}}
	}
	return r.nodes[0]
}

func (r *row) least(get func(*node) int) int {
	least := get(r.first())
	for _, n := range r.nodes {
		least = min(least, get(n))
	}
	return least
}

// spread is the least value, with a plus if some node has more.
func (r *row) spread(get func(*node) int) string {
	least := r.least(get)
	if slices.ContainsFunc(r.nodes, func(n *node) bool { return get(n) > least }) {
		return strconv.Itoa(least) + "+"
	}
	return strconv.Itoa(least)
}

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

func compareFirst(a, b []string) int {
	return slices.CompareFunc(a[:min(1, len(a))], b[:min(1, len(b))], hostlist.Natural)
}

func starredName(p *partition, width int) string {
	if p.Default {
		return p.Name[:min(len(p.Name), width-1)] + "*"
	}
	return p.Name
}

func limit(minutes job.Minutes) string {
	switch minutes {
	case 0:
		return "n/a"
	case job.Unlimited:
		return "infinite"
	}
	return string(unit.AppendShortSpan(nil, minutes.Span()))
}

func jobSize(p *partition) string {
	least := max(1, p.MinNodes)
	switch p.MaxNodes {
	case least:
		return strconv.Itoa(least)
	case 0:
		return strconv.Itoa(least) + "-infinite"
	}
	return fmt.Sprintf("%d-%d", least, p.MaxNodes)
}

func rootOnly(p *partition) string {
	if p.RootOnly {
		return "yes"
	}
	return "no"
}
