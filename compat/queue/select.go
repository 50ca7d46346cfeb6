package queue

import (
	"slices"

	"sloop/compat/job"
	"sloop/compat/report"
)

// Select returns the rows of the listing, in order. The waiting tasks of an
// array are one row, even under EachTask.
func (q *Query) Select(layout *Layout, jobs []*job.Job, site Site) ([]Row, error) {
	if err := q.check(jobs, site); err != nil {
		return nil, err
	}
	v, m := q.view(site), q.matcher(&site)
	rows := make([]Row, 0, len(jobs))
	for _, j := range jobs {
		j = m.picked(j)
		if j != nil && q.OnlyState {
			j = onlyState(j)
		}
		switch {
		case j == nil || !m.visible(j):
		case q.Steps:
			rows = m.appendSteps(rows, Row{Job: j, view: v})
		case !m.admitsJob(j):
		case q.EachPartition && len(j.Partitions) > 1:
			rows = m.appendPartitions(rows, Row{Job: j, view: v})
		default:
			rows = append(rows, Row{Job: j, view: v})
		}
	}
	if !q.EachTask && !q.Steps {
		rows = fold(rows)
	}
	sortRows(rows, make([]Row, len(rows)), layout.order)
	return rows, nil
}

// appendSteps adds a row for each of the job's steps that m admits.
func (m *matcher) appendSteps(rows []Row, r Row) []Row {
	for _, r.Step = range r.Steps {
		if m.admitsStep(r.Job, r.Step) {
			rows = append(rows, r)
		}
	}
	return rows
}

// appendPartitions adds a row for each of the job's partitions that m admits.
func (m *matcher) appendPartitions(rows []Row, r Row) []Row {
	for i, name := range r.Partitions {
		if m.partitions.admits(name) {
			within := r.Clone()
			within.Partitions = r.Partitions[i : i+1]
			rows = append(rows, Row{Job: within, view: r.view, partition: i})
		}
	}
	return rows
}

// check refuses a node that does not exist, and a lone job that does not.
func (q *Query) check(jobs []*job.Job, site Site) error {
	for _, name := range q.Nodes {
		if !site.HasNode(name) {
			return job.Code("Invalid node name " + name)
		}
	}
	if len(q.Picks) == 1 && !q.Steps && !q.OnlyState && !slices.ContainsFunc(jobs, job.Ref{ID: q.Picks[0].ID}.Matches) {
		return job.ErrInvalidJobID
	}
	return nil
}

// onlyState is all that Slurm sends under --only-job-state. Filters see no more.
func onlyState(j *job.Job) *job.Job {
	return &job.Job{
		ID: j.ID, ArrayID: j.ArrayID, ArrayTasks: j.ArrayTasks, Unsplit: j.Unsplit, HetID: j.HetID, HetSize: j.HetSize,
		State: j.State, Completing: j.Completing, SpecialExit: j.SpecialExit, Stopped: j.Stopped,
		Request: job.Request{Name: report.Null}, Owner: job.Owner{User: "root", Group: "root"},
	}
}
