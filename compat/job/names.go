package job

import (
	"slices"
	"strings"
)

// Names is a list of names whose case does not matter.
type Names []string

// Has reports whether name is in the list.
func (n Names) Has(name string) bool {
	return slices.ContainsFunc(n, func(other string) bool { return strings.EqualFold(name, other) })
}

// Admits is Has for a filter, which lets every name through if it is nil.
func (n Names) Admits(name string) bool { return n == nil || n.Has(name) }
