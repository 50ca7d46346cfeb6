package srun

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/option"
)

const errNoDirectives job.Code = "No directives to start application on any available hetjob components"

// assign gives each component of the command line the components of the job
// that it runs in, as a part for each, in the job's order.
func (s *step) assign(parser *option.Parser, components []*option.Options) error {
	records := s.job.Components
	var texts []option.Part
	if len(records) > 1 {
		texts, _ = parser.Split(s.call.Args) // it has been parsed once already
	}
	var previous *option.Options
	for i, o := range components {
		groups, err := groupsOf(components, i, len(records))
		if err != nil {
			return err
		}
		for _, group := range groups {
			p := &part{Options: o, record: records[group]}
			if len(records) > 1 {
				if slices.ContainsFunc(s.parts, func(other *part) bool { return other.record == p.record }) {
					return fatal("Duplicate het groups in single srun not supported")
				}
				// Each component of the job has variables of its own.
				p.Options, err = parser.Read(previous, &texts[i], group)
				if err != nil {
					return err
				}
			}
			s.parts = append(s.parts, p)
		}
		previous = o
	}
	slices.SortStableFunc(s.parts, func(a, b *part) int { return cmp.Compare(a.record.ID, b.record.ID) })
	return nil
}

// groupsOf returns where the i-th of components runs, in a job that has so many.
func groupsOf(components []*option.Options, i, size int) ([]int, error) {
	switch groups := components[i].HetGroups; {
	case groups != nil && slices.Max(groups) >= size:
		return nil, failuref("Requested het-group offset exceeds highest hetjob index (%d > %d)", slices.Max(groups), size-1)
	case groups != nil && size == 1 && len(components) == 1:
		return nil, errNoDirectives
	case groups != nil:
		return groups, nil
	case size == 1:
		return []int{0}, nil
	case len(components) == 1 && os.Getenv("SLURM_HET_SIZE") == "":
		return nil, errNoDirectives
	case i >= size:
		return nil, failuref("Attempt to run a job step with het group value of %d, but the job allocation has maximum value of %d", i, size-1)
	}
	return []int{i}, nil
}

// dividesJob reports whether the step has several parts, and its job only one component.
func (s *step) dividesJob() bool { return len(s.parts) > 1 && len(s.job.Components) == 1 }

// avoid keeps the parts of a step in an ordinary job on different nodes.
func (p *part) avoid(earlier []*part) error {
	var taken []string
	for _, other := range earlier {
		taken = append(taken, job.NodeNames(other.grant.Shares())...)
	}
	shape := &p.shape
	if !typed(p.Options, "nodes") {
		shape.MinNodes, shape.MaxNodes = 1, 1
	}
	if all := len(p.record.Allocation.Shares); len(taken)+shape.MinNodes > all {
		return failuref("Allocation failure of %d nodes: job size of %d, already allocated %d nodes to previous components.",
			shape.MinNodes, all, len(taken))
	}
	if shape.Exclude != "" {
		taken = append(taken, shape.Exclude)
	}
	shape.Exclude = strings.Join(taken, ",")
	return nil
}
