package job

import (
	"cmp"
	"slices"
)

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
