package sinfo

import (
	"cmp"
	"fmt"
	"strconv"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
)

// The makers of fields that differ only in the value that they fetch.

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

// compareNames orders rows by their first nodes, and puts those that have none last.
func compareNames(a, b *row) int {
	if len(a.nodes)+len(b.nodes) == 0 {
		return compareNameless(a, b)
	}
	if len(a.nodes) == 0 || len(b.nodes) == 0 {
		return cmp.Compare(len(b.nodes), len(a.nodes))
	}
	return hostlist.Natural(a.names()[0], b.names()[0])
}

// compareNameless turns round the rows that have no names to be sorted by, as Slurm does.
func compareNameless(a, b *row) int { return cmp.Compare(b.position, a.position) }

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
