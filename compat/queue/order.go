package queue

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
)

// compare orders two rows by the keys. Slurm sorts by one key after another, from
// the last, and its comparisons of missing values do not agree with themselves.
// So rows that have no start come last in either direction, and those that lack a
// start or nodes come in the reverse of the order that the later keys give.
func compare(keys report.Order[Row], a, b Row) int {
	for i, key := range keys {
		switch letter := key.Field.Letter; {
		case a.Step != nil:
		case letter == 'S' && startOf(a) == 0 && startOf(b) == 0,
			letter == 'N' && !key.Descending && a.Allocation == nil && b.Allocation == nil:
			return -compare(keys[i+1:], a, b)
		case letter == 'S' && (startOf(a) == 0 || startOf(b) == 0):
			return cmp.Compare(startOf(b), startOf(a))
		}
		if order := keys[i:i+1].Compare(a, b); order != 0 {
			return order
		}
	}
	return breakTie(a, b)
}

// breakTie puts the latest start first, and then the jobs that have no start,
// newest first.
func breakTie(a, b Row) int {
	if a.Step != nil {
		return cmp.Or(cmp.Compare(a.ID, b.ID), jobtext.CompareSteps(a.Step, b.Step))
	}
	startA, startB := tieStart(a), tieStart(b)
	switch {
	case startA != startB:
		return cmp.Compare(startB, startA)
	case a.ID == b.ID:
		return cmp.Compare(b.partition, a.partition)
	case startA == 0 || startA == a.view.next():
		return cmp.Or(cmp.Compare(origin(b.Job), origin(a.Job)), compareIDs(b, a))
	}
	return compareIDs(a, b)
}

// tieStart does without estimates, which are costly. A job that only waits for its
// turn has one in Slurm, so it counts as starting next.
func tieStart(r Row) job.Time {
	switch {
	case r.State != job.Pending || r.Begin > r.view.Now:
		return startOf(r).Whole()
	case r.Reason == job.ReasonResources || r.Reason == job.ReasonPriority:
		return r.view.next()
	}
	return 0
}

// next is a moment after every start so far, and unlike any whole second to come.
func (v *view) next() job.Time { return v.Now.Whole() + 1 }

func compareIDs(a, b Row) int {
	if a.Family() != b.Family() {
		return cmp.Compare(a.Family(), b.Family())
	}
	return cmp.Or(cmp.Compare(place(a.Job), place(b.Job)), cmp.Compare(a.ID, b.ID))
}

// origin is the id that dates a job's record. A task that has started has its array's.
func origin(j *job.Job) job.ID {
	if j.State == job.Pending {
		return j.ID
	}
	return j.Family()
}

// place is a task's index. The waiting tasks come last.
func place(j *job.Job) uint32 {
	if index, ok := j.ArrayTask(); ok {
		return index
	}
	return 1<<32 - 1
}

// alike stands for the keys that Slurm accepts but does not sort by.
func alike(_, _ Row) int { return 0 }

func comparePartitions(a, b Row) int { return slices.Compare(a.Partitions, b.Partitions) }

func compareStateCodes(a, b Row) int {
	if a.ShownState() == b.ShownState() {
		return 0
	}
	return strings.Compare(a.ShownState().Code(), b.ShownState().Code())
}

// comparePriorities ranks jobs as the scheduler does: by their partitions' tiers first.
func comparePriorities(a, b Row) int {
	if len(a.Partitions) > 0 && len(b.Partitions) > 0 && a.Partitions[0] != b.Partitions[0] {
		if order := cmp.Compare(a.view.Tier(a.Partitions[0]), a.view.Tier(b.Partitions[0])); order != 0 {
			return order
		}
	}
	return cmp.Compare(priority(a), priority(b))
}

// compareNodes orders by the first node, and puts rows without one last.
func compareNodes(a, b []job.Share) int {
	if len(a) == 0 || len(b) == 0 {
		return cmp.Compare(len(b), len(a))
	}
	return hostlist.Compare(a[0].Node, b[0].Node)
}

// byConstraint puts the jobs that do not have the constraint last.
func byConstraint(count func(Row) int) func(a, b Row) int {
	return report.By(func(r Row) int { return cmp.Or(count(r), math.MaxInt) })
}

func compareTopology(a, b Row) int {
	return cmp.Or(byConstraint(sockets)(a, b), byConstraint(cores)(a, b), byConstraint(threads)(a, b))
}
