package cluster

import (
	"slices"
	"sort"
	"strings"
)

// line finds the line on which v begins. The TOML library keeps no positions for
// repeated tables, so this seeks the shortest start of the file that holds v.
func (v *value) line() int {
	root := v
	for root.parent != nil {
		root = root.parent
	}
	type cut struct{ line, offset int }
	var cuts []cut // before each line that may begin a key or a table
	next := cut{line: 1}
	for line := range strings.Lines(root.text) {
		if code := strings.TrimSpace(line); !strings.HasPrefix(code, "#") && (strings.HasPrefix(code, "[") || strings.Contains(code, "=")) {
			cuts = append(cuts, next)
		}
		next = cut{next.line + 1, next.offset + len(line)}
	}
	cuts = append(cuts, next)
	return cuts[sort.Search(len(cuts)-1, func(i int) bool {
		for _, end := range cuts[i+1:] {
			if start, err := decode(root.text[:end.offset]); err == nil {
				return v.twinIn(start) != nil
			}
		}
		return true
	})].line
}

// twinIn returns what stands in another document where v does in its own, or nil.
func (v *value) twinIn(root *value) *value {
	if v.parent == nil {
		return root
	}
	parent := v.parent.twinIn(root)
	if parent == nil {
		return nil
	}
	i := slices.IndexFunc(parent.items, func(item *value) bool { return item.name == v.name })
	if parent.shape == listShape {
		i = slices.Index(v.parent.items, v)
	}
	if i < 0 || i >= len(parent.items) {
		return nil
	}
	return parent.items[i]
}
