// Package sprio is the command that shows the parts of pending jobs' priorities.
package sprio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

// Command is sprio.
var Command = &cli.Command{Name: "sprio", Summary: "show the parts of pending jobs' priorities", Manual: manual, Run: run}

func run(call *cli.Call) int {
	var s settings
	if err := s.read(call); err != nil {
		return syntax.Report(call, err)
	}
	if s.listFields {
		const inSlurmsOrder, width, perLine = "%a %A %b %B %c %f %F %i %j %J %n %N %o %p %P %r %S %q %Q %s %u %y %Y %t %T", 6, 8
		report.WriteNames(call.Out, strings.Fields(inSlurmsOrder), width, perLine, "")
		return 0
	}
	if err := s.show(call); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

const errBasic cli.Verbatim = "You are not running a supported priority plugin\n(priority/basic).\nOnly 'priority/multifactor' is supported."

func (s *settings) show(call *cli.Call) error {
	filter, err := s.filter(call)
	if err != nil {
		return err
	}
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	if err := call.CheckClusters(client, s.clusters); err != nil {
		return err
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return err
	}
	weights := state.Cluster.Priority
	if weights.FIFO {
		return errBasic
	}
	template, unknown := fields().ParseLetters(cmp.Or(s.format, s.usualFormat(weights)), report.FixedWidths)
	for _, letter := range unknown {
		call.Errorf("Invalid job format specification: %s", letter)
	}
	if unknown != nil { // sprio drops such a piece of the format, which squeue prints
		template.Columns = slices.DeleteFunc(template.Columns, func(c report.Column[row]) bool { return c.Field == nil })
	}
	template.Terminal = call.OnTerminal()
	call.AllowControls()
	if !s.noHeader {
		template.WriteHeader(call.Out)
	}
	if s.weights {
		return template.WriteRow(call.Out, weightsRow(weights))
	}
	rows, err := s.rows(client, filter)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = template.WriteRow(call.Out, rows[i])
	}
	return err
}

func (s *settings) filter(call *cli.Call) (*wire.JobFilter, error) {
	filter := &wire.JobFilter{Unfinished: true}
	for _, text := range job.SplitRefs(s.jobs) {
		ref, err := job.ParseRef(text)
		if err == nil {
			filter.Refs = append(filter.Refs, job.Ref{ID: ref.ID})
		} else if s.jobs != "" {
			return nil, fmt.Errorf("Invalid job id: %s", text)
		}
	}
	for _, name := range lookup.Items(s.users) {
		if uid, ok := lookup.User(name); ok {
			filter.UIDs = append(filter.UIDs, uid)
		} else {
			call.Errorf("Invalid user: %s\n", name)
		}
	}
	return filter, nil
}

func (s *settings) rows(client *wire.Client, filter *wire.JobFilter) ([]row, error) {
	order, unknown := fields().ParseOrder(s.sort)
	if len(unknown) > 0 {
		return nil, errors.New("Invalid sort specification: " + unknown[0])
	}
	if s.users != "" && filter.UIDs == nil {
		return nil, nil
	}
	partitions := lookup.Items(s.partitions)
	var rows []row
	err := wire.Priorities.Each(client, filter, func(p *wire.Priority) error {
		if len(partitions) == 0 || slices.Contains(partitions, p.Partition) {
			rows = append(rows, row{Priority: p})
		}
		return nil
	})
	slices.SortStableFunc(rows, order.Compare)
	return rows, err
}

func weightsRow(w cluster.Priority) row {
	weighing := func(weight uint32) sched.Factor { return sched.Factor{Weight: weight} }
	return row{weights: true, Priority: &wire.Priority{Factors: sched.Factors{
		Age: weighing(w.AgeWeight), Association: weighing(w.AssociationWeight), FairShare: weighing(w.FairShareWeight), Size: weighing(w.SizeWeight),
		Partition: weighing(w.PartitionWeight), QOS: weighing(w.QOSWeight),
	}}}
}

// usualFormat shows the factors that have a weight, or with --long all of them.
func (s *settings) usualFormat(w cluster.Priority) string {
	switch {
	case s.long && s.normalised:
		return "%.15i %9r %.8u %.8o %10y %10a %10b %10f %10j %10p %10n %10q %20t"
	case s.long:
		return "%.15i %9r %.8u %.8o %.10Y %.10S %.10A %.10B %.10F %.10J %.10P %.10n %.10Q %.11N %.20T"
	}
	format := "%.15i %9r"
	add := func(shown bool, weighted, normalised string) {
		if shown && s.normalised {
			format += normalised
		} else if shown {
			format += weighted
		}
	}
	add(s.users != "", " %.8u", " %.8u")
	add(true, " %.10Y %.10S", " %10y")
	add(w.AgeWeight > 0, " %.10A", " %10a")
	add(w.AssociationWeight > 0, " %.10B", " %10b")
	add(w.FairShareWeight > 0, " %.10F", " %10f")
	add(w.SizeWeight > 0, " %.10J", " %10j")
	add(w.PartitionWeight > 0, " %.10P", " %10p")
	add(w.QOSWeight > 0, " %.10Q", " %10q")
	return format
}
