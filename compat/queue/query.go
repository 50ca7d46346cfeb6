// Package queue owns squeue's listing: which jobs and steps it shows, in what
// order, and each field of them.
//
// A listing is a pure function of a Query and the jobs, so that it can be made
// in the dispatcher, where the jobs are. Nothing in a Query names a file, and
// the memory for a listing grows only with the Query and the number of records.
package queue

import (
	"bufio"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// Query is one run of squeue.
type Query struct {
	Filter
	// Steps lists steps in place of jobs.
	Steps bool
	// EachTask gives each waiting task of an array a line, and EachPartition each
	// partition that a job waits in.
	EachTask      bool
	EachPartition bool
	// OnlyState hides all of a job but its id and state.
	OnlyState bool
	Sort      string

	// Format is in the language of -O if ByName is set, and else of -o.
	Format         string
	ByName         bool
	NoHeader       bool
	Unconverted    bool
	ExpandPatterns bool
	// TaskLimit shortens the lists of waiting tasks. Without it, ids are cut too.
	TaskLimit  *jobtext.TaskLimit
	TimeFormat string
	Zone       unit.Zone
}

// Site is what a listing needs to know besides the jobs.
type Site struct {
	Now     job.Time
	Cluster string
	// Hidden are the partitions that the user sees only by asking.
	Hidden []string
	// HasNode reports whether a node exists.
	HasNode func(name string) bool
	// Tier is a partition's priority tier.
	Tier func(partition string) int
	// Association numbers the association that a job is charged to.
	Association func(*job.Job) int
}

// view is what all the rows of a listing share.
type view struct {
	Site
	query *Query
	dates unit.DateFormat
	tasks jobtext.TaskLimit
}

func (q *Query) view(site Site) *view {
	v := &view{Site: site, query: q, tasks: jobtext.DefaultTaskLimit}
	if q.TaskLimit != nil {
		v.tasks = *q.TaskLimit
	}
	// The command has reported a format that is not valid.
	v.dates, _ = unit.NewDateFormat(q.TimeFormat, site.Now.Time().In(q.Zone.Location()))
	return v
}

// Row is a line of a listing.
type Row struct {
	*job.Job
	// Step is nil in a listing of jobs.
	Step *job.Step
	view *view
	// partition is the place of the row's among those that the job waits in.
	partition int
}

// Write prints the listing of jobs, which are those that q.Roots names if it
// names any. It writes nothing if it refuses the query.
func (q *Query) Write(out *bufio.Writer, layout *Layout, jobs []*job.Job, site Site) error {
	rows, err := q.Select(layout, jobs, site)
	if err != nil {
		return err
	}
	if !q.NoHeader {
		layout.WriteHeader(out)
	}
	if layout.BadKeys != nil {
		return nil
	}
	for _, row := range rows {
		if q.EachTask && row.Unsplit {
			err = writeTasks(out, layout, row)
		} else {
			err = layout.WriteRow(out, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeTasks(out *bufio.Writer, layout *Layout, row Row) error {
	for task := range jobtext.EachTask(row.Job) {
		row.Job = task
		if err := layout.WriteRow(out, row); err != nil {
			return err
		}
	}
	return nil
}
