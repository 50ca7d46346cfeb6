package job

import (
	"cmp"
	"strings"
)

// Name is what a step's record calls d, as in "Cyclic" or "BBlock,Pack": of
// several levels, the first has only its initial. A nil d has none.
func (d *Distribution) Name() string {
	if d == nil {
		return ""
	}
	methods, _, _ := strings.Cut(cmp.Or(d.Text, string(d.Nodes)), ",")
	name := ""
	for i, level := range strings.Split(methods, ":") {
		if i == 1 {
			name = name[:min(1, len(name))]
		}
		capitals := min(len(level), 1)
		if level == "fcyclic" {
			capitals = 2
		}
		name += strings.ToUpper(level[:capitals]) + level[capitals:]
	}
	switch d.Pack {
	case Yes:
		name += ",Pack"
	case No:
		name += ",NoPack"
	}
	return name
}
