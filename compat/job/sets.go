package job

import (
	"cmp"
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

// PutStep adds step to steps, or replaces its earlier record, in place. Steps
// stand in the order in which Slurm lists them: the named ones, then by number.
func PutStep(steps []*Step, step *Step) []*Step {
	i, found := slices.BinarySearchFunc(steps, step, func(a, b *Step) int {
		// Adding wraps the named steps round to the front.
		const named = ^InteractiveStep + 1
		return cmp.Or(cmp.Compare(a.ID+named, b.ID+named), cmp.Compare(a.HetPart, b.HetPart))
	})
	if found {
		steps[i] = step
		return steps
	}
	return slices.Insert(steps, i, step)
}

// Without is s less one index.
func (s Indices) Without(index uint32) Indices {
	i := slices.IndexFunc(s, func(r Run) bool { return Indices{r}.Contains(index) })
	if i < 0 {
		return s
	}
	var parts Indices
	if run := s[i]; index > run.First {
		parts = append(parts, Run{run.First, index - run.Step, run.Step})
	}
	if run := s[i]; index < run.Last {
		parts = append(parts, Run{index + run.Step, run.Last, run.Step})
	}
	return slices.Concat(s[:i], parts, s[i+1:])
}
