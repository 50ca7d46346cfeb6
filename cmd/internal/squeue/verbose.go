package squeue

import (
	"cmp"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/hostlist"
	"sloop/compat/report"
)

// printSettings prints what -v shows ahead of the listing.
func (s *settings) printSettings(call *cli.Call) {
	text := func(value *string) string { return *cmp.Or(value, new(report.Null)) }
	bit := func(set bool) int {
		if set {
			return 1
		}
		return 0
	}
	format := s.letters
	if s.start && !s.Steps {
		format = cmp.Or(format, new(startFormat))
	}
	rule := strings.Repeat("-", 29)
	call.Printf("%s\n", rule)
	for _, setting := range []struct {
		name  string
		value any
	}{
		{"all", s.Hidden}, {"array", s.EachTask}, {"federation", s.federation}, {"format", text(format)},
		{"iterate", s.interval.Seconds()}, {"job_flag", bit(s.listsJobs)}, {"jobs", text(s.jobs)},
		{"licenses", text(s.licenses)}, {"local", s.local}, {"names", text(s.names)},
		{"nodes", hostlist.CompressSorted(s.Nodes)}, {"only_job_state", s.OnlyState}, {"partitions", text(s.partitions)},
		{"priority", s.EachPartition}, {"reservation", text(s.reserved)}, {"sibling     ", s.sibling}, {"sort", text(s.sort)},
		{"start_flag", bit(s.start)}, {"states", text(s.states)}, {"step_flag", bit(s.Steps)}, {"steps", text(s.steps)},
		{"users", text(s.users)}, {"verbose", s.verbosity},
	} {
		call.Printf("%-11s = %v\n", setting.name, setting.value)
	}
	call.Printf("%s\n\n\n", rule)
}
