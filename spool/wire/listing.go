package wire

import (
	"sloop/compat/accounting"
	"sloop/compat/job"
	"sloop/compat/queue"
)

// The tables of squeue and sacct are printed where the jobs are, which is several
// times faster than sending the jobs.
var (
	Listing    = Text[queue.Query]{"listing"}
	Accounting = Text[accounting.Query]{"accounting"}
)

// SourceOf narrows history to the records that may have rows in a report.
func SourceOf(q *accounting.Query) *HistoryFilter {
	return &HistoryFilter{
		Refs: q.Refs, UIDs: q.Users, Names: q.Names, Since: max(0, q.Window.Start-1), Until: q.Window.End.Add(job.Second),
		Duplicates: q.Duplicates, Search: new(q.Search()), Steps: true, Accounted: true,
	}
}
