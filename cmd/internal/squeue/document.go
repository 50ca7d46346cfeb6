package squeue

import (
	"cmp"
	"slices"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/lookup"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/queue"
	"sloop/spool/wire"
)

// printDocument prints JSON or YAML, for which the command needs the records.
// As in Slurm, they are filtered but not sorted.
func (s *settings) printDocument(call *cli.Call, client *wire.Client, layout *queue.Layout) error {
	s.EachTask = true // so that no record is folded into another
	s.EachPartition, s.AllStates = false, s.AllStates || s.OnlyState && s.States == nil
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return err
	}
	all, err := wire.Jobs.All(client, &wire.JobFilter{
		Refs: s.Roots(), UIDs: s.Users, Unfinished: s.OnlyUnfinished(), Steps: true, Estimates: !s.OnlyState,
	})
	if err != nil {
		return err
	}
	rows, err := s.Select(layout, all, state.Cluster.QueueSite(job.TimeOf(time.Now()), lookup.Me() == 0))
	if err != nil {
		return err
	}
	places := recordPlaces(all)
	slices.SortStableFunc(rows, func(a, b queue.Row) int {
		switch {
		case a.ID == b.ID && s.Steps:
			return jobtext.CompareSteps(a.Step, b.Step)
		case len(s.Picks) == 1 && !s.Steps && !s.OnlyState && a.ArrayID != 0:
			// Of one array, Slurm sends its own record, and then the newest task first.
			return cmp.Compare(b.ID-b.ArrayID-1, a.ID-a.ArrayID-1) // The own record's wraps round.
		}
		return cmp.Compare(cmp.Or(places[a.ID], a.ID), cmp.Or(places[b.ID], b.ID))
	})
	jobs, steps := make([]*job.Job, len(rows)), make([]dump.Step, len(rows))
	for i, row := range rows {
		jobs[i], steps[i] = row.Job, dump.Step{Job: row.Job, Step: row.Step}
	}
	s.dump.Print(call, &state.Cluster, func(d *dump.Document) {
		switch {
		case s.Steps:
			d.Steps(steps)
		case s.OnlyState:
			d.JobStates(jobs)
		default:
			d.Jobs(jobs)
		}
	})
	return nil
}

// recordPlaces says where an array's records, among jobs that come by id, stand in
// Slurm's list. A task that starts takes over its array's record, and the
// array gets a new one at the end.
func recordPlaces(jobs []*job.Job) map[job.ID]job.ID {
	places := map[job.ID]job.ID{}
	for _, j := range jobs {
		if j.ArrayID != 0 && j.ID != j.ArrayID && (j.Allocation != nil || j.Restarts > 0) {
			places[j.ID], places[j.ArrayID] = cmp.Or(places[j.ArrayID], j.ArrayID), j.ID
		}
	}
	return places
}
