package slurmconf

import (
	"slices"
	"strings"

	"sloop/compat/clause"
)

// listing is the heading of one of sacctmgr's tables.
type listing struct {
	headers []string
	// widths is nil for a parsable table.
	widths []int
}

// listingAt returns the heading that lines begin with, if any, and its number of lines.
func listingAt(lines []string) (*listing, int) {
	heading, taken := &listing{headers: strings.Split(lines[0], "|")}, 1
	if len(lines) > 1 && strings.HasPrefix(lines[1], "--") && strings.Trim(lines[1], "- ") == "" {
		for dashes := range strings.FieldsSeq(lines[1]) {
			heading.widths = append(heading.widths, len(dashes))
		}
		heading.headers, taken = heading.cells(lines[0]), 2
	}
	if len(heading.headers) < 2 || !slices.ContainsFunc(heading.headers, func(h string) bool { return isAny(strings.TrimSpace(h), "Name", "Account", "User") }) {
		return nil, 0
	}
	return heading, taken
}

func (l *listing) cells(line string) (cells []string) {
	if l.widths == nil {
		return strings.Split(line, "|")
	}
	for _, width := range l.widths {
		cell := line[:min(width+1, len(line))]
		cells, line = append(cells, cell), line[len(cell):]
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// row returns a line's cells under their headers, if it belongs to the table.
func (l *listing) row(line string) (pairs []clause.Clause, ok bool) {
	key, _, _ := strings.Cut(line, "=")
	if l == nil || strings.TrimSpace(line) == "" || startsEntry(key) || strings.HasPrefix(line, "Configuration data") {
		return nil, false
	}
	cells := l.cells(line)
	if len(cells) != len(l.headers) {
		return nil, false
	}
	for i, header := range l.headers {
		header = strings.TrimSpace(header)
		if header != "" {
			pairs = append(pairs, pairOf(header, strings.TrimSpace(cells[i])))
		}
	}
	return pairs, true
}
