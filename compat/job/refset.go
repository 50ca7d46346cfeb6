package job

import (
	"slices"
)

// RefSet matches jobs against many references at once.
type RefSet map[ID][]Ref

// NewRefSet indexes refs.
func NewRefSet(refs []Ref) RefSet {
	set := make(RefSet, len(refs))
	for _, ref := range refs {
		set[ref.ID] = append(set[ref.ID], ref)
	}
	return set
}

// Names reports whether a reference begins with id.
func (s RefSet) Names(id ID) bool { return s[id] != nil }

// Matches reports whether any of the references names j.
func (s RefSet) Matches(j *Job) bool {
	matches := func(ref Ref) bool { return ref.Matches(j) }
	return slices.ContainsFunc(s[j.ID], matches) || slices.ContainsFunc(s[j.Family()], matches)
}
