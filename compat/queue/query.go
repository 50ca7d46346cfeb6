// Package queue owns squeue's listing: which jobs and steps it shows, in what
// order, and each field of them.
//
// A listing is a pure function of a Query and the jobs, so that it can be made
// in the dispatcher, where the jobs are. Nothing in a Query names a file, and
// the memory for a listing grows only with the Query and the number of records.
package queue

import (
	"bufio"
	"fmt"
	"slices"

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
	// CountRecords begins the listing with the number of records behind it.
	CountRecords bool

	// Format is in the language of -O if ByName is set, and else of -o.
	Format         string
	ByName         bool
	NoHeader       bool
	Unconverted    bool
	ExpandPatterns bool
	// Terminal escapes the control characters in values.
	Terminal bool
	// TaskLimit shortens the lists of waiting tasks. Without it, ids are cut too.
	TaskLimit  *jobtext.TaskLimit
	TimeFormat string
	Zone       unit.Zone
}

// Roots names the jobs that the query can match, or is nil for any.
func (q *Query) Roots() []job.Ref {
	if q.CountRecords && (q.Steps || len(q.Picks) != 1) {
		return nil
	}
	var refs []job.Ref
	for _, pick := range q.Picks {
		refs = append(refs, job.Ref{ID: pick.ID})
	}
	return refs
}

// OnlyUnfinished reports whether jobs that are over make no difference.
func (q *Query) OnlyUnfinished() bool {
	return !q.AllStates && q.States == nil && len(q.Picks) != 1 && !q.CountRecords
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
	layout.Terminal = q.Terminal
	if q.CountRecords && !q.OnlyState {
		q.writeCount(out, jobs, site.Now)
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

// writeCount counts what Slurm's squeue would have fetched: all of the queue, with
// its time, unless it could ask for one job or one user's.
func (q *Query) writeCount(out *bufio.Writer, jobs []*job.Job, now job.Time) {
	oneUser := len(q.Users) == 1 && q.Users[0] != 0 && len(q.Picks) != 1
	records := 0
	for _, j := range jobs {
		switch {
		case q.Steps:
			records += len(slices.DeleteFunc(slices.Clone(j.Steps), func(s *job.Step) bool { return s.State.Ended() }))
		case !oneUser || j.UID == q.Users[0]:
			records++
		}
	}
	if !q.Steps && (oneUser || len(q.Picks) == 1) {
		now = 0
	}
	fmt.Fprintf(out, "last_update_time=%d records=%d\n", now.Unix(), records)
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
