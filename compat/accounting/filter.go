package accounting

import (
	"iter"
	"slices"
	"strings"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Filter chooses rows. A job must match each list that is not nil.
type Filter struct {
	// Nothing is set where the options rule out every job.
	Nothing                                           bool
	Refs                                              []job.Ref
	Window                                            Window
	States                                            []job.State
	Users                                             []job.UID
	Groups                                            []job.GID
	Names, Accounts, Partitions, QOS, WCKeys, Reasons job.Names
	// Any one of the Flags will do.
	Flags job.Names
	// Constraints are parts of the job's constraint.
	Constraints, Nodes     []string
	Associations           []int
	NodeCount, CPUs, Limit Range

	// Allocations leaves steps out, and EachTask gives each waiting task a row.
	Allocations, EachTask bool
	// LoneComponent keeps the id of a heterogeneous job from naming all of it.
	LoneComponent bool

	// refs indexes Refs, from the first call of Rows.
	refs map[job.ID][]job.Ref
}

// Range is a number, or from Min to Max. It admits everything if Min is 0.
type Range struct{ Min, Max int64 }

func (r Range) admits(n int64) bool {
	return r.Min == 0 || n == r.Min && r.Max == 0 || r.Min <= n && n <= r.Max
}

// Validate refuses a filter that no command would make.
func (f *Filter) Validate() error {
	for _, ref := range f.Refs {
		if err := ref.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// FillWindow supplies the ends of the window that were not given.
func (f *Filter) FillWindow(now time.Time) {
	f.Window = f.Window.fill(now, f.Refs != nil, f.States != nil)
}

// Rows yields the rows that the filter admits of a job and its steps.
func (f *Filter) Rows(j *job.Job, view *View) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		j := asRecorded(j)
		whole, steps := f.named(j)
		if !whole && steps == nil || !f.finds(j, f.Refs != nil) || !f.admitsNodes(jobtext.Shares(j)) || !f.admitsAssociation(j, view.Site) {
			return
		}
		if f.EachTask && j.Unsplit {
			for task := range jobtext.EachTask(j) {
				if !yield(Row{Job: task, View: view}) {
					break
				}
			}
			return
		}
		stepless := f.stepless()
		if (whole || stepless) && !yield(Row{Job: j, View: view}) || stepless {
			return
		}
		for _, step := range j.Steps {
			if (steps == nil || slices.Contains(steps, step.ID)) && f.admitsStep(step) && !yield(Row{j, step, view}) {
				return
			}
		}
	}
}

// stepless reports whether Slurm would fetch no steps.
func (f *Filter) stepless() bool {
	return f.Allocations || slices.Equal(f.States, []job.State{job.Pending})
}

// named tells whether Refs name the job itself, and which steps they name before
// they do. Those steps, if there are any, are the only ones shown.
func (f *Filter) named(j *job.Job) (whole bool, steps []job.StepID) {
	if f.Refs == nil {
		return true, nil
	}
	if f.refs == nil {
		f.refs = make(map[job.ID][]job.Ref, len(f.Refs))
		for _, ref := range f.Refs {
			f.refs[ref.ID] = append(f.refs[ref.ID], ref)
		}
	}
	for _, id := range [...]job.ID{j.ID, j.Family()} {
		for _, ref := range f.refs[id] {
			switch {
			case !f.matches(ref, j):
			case ref.Step == nil:
				return true, steps
			default:
				steps = append(steps, *ref.Step)
			}
		}
	}
	return false, steps
}

// matches finds a task only once it has a record of its own.
func (f *Filter) matches(ref job.Ref, j *job.Job) bool {
	if ref.Tasks != nil {
		index, ok := j.ArrayTask()
		return ok && j.ArrayID == ref.ID && slices.Equal(ref.Tasks, job.Single(index))
	}
	ref.Exact = ref.Exact || f.LoneComponent && j.HetID != 0
	return ref.Matches(j)
}

// Search is the part of a Filter that Slurm applies before it picks the latest of
// the attempts at a job.
type Search struct {
	Filter
	// ByID stands for the Filter's Refs, which are left out.
	ByID bool
}

// Search returns that part of f.
func (f *Filter) Search() Search {
	s := Search{*f, f.Refs != nil}
	s.Refs, s.refs = nil, nil
	return s
}

// Finds reports whether s finds an attempt at a job.
func (s *Search) Finds(j *job.Job) bool { return s.finds(asRecorded(j), s.ByID) }

// finds takes a job that was named to be there from its submission, even if it was
// never free to start.
func (f *Filter) finds(j *job.Job, byID bool) bool {
	switch {
	case f.Nothing || !f.admitsOwner(j) || !f.admitsRequest(j) || !f.admitsStart(j):
		return false
	case f.States != nil:
		return f.Window.sees(j, f.States)
	case byID:
		return f.Window.holds(j, j.SubmitTime)
	}
	return f.Window.holds(j, jobtext.Eligible(j))
}

func (f *Filter) admitsOwner(j *job.Job) bool {
	return listed(f.Users, j.UID) && listed(f.Groups, j.GID) && f.Accounts.Admits(j.Account)
}

func (f *Filter) admitsAssociation(j *job.Job, site *Site) bool {
	return f.Associations == nil || slices.Contains(f.Associations, site.Association(j))
}

func (f *Filter) admitsRequest(j *job.Job) bool {
	lacks := func(part string) bool { return !strings.Contains(jobtext.Constraint(j), part) }
	return f.Names.Admits(j.Name) && f.QOS.Admits(j.QOS) && f.Partitions.Admits(jobtext.Partitions(j)) &&
		f.WCKeys.Admits(j.Notes[job.NoteWCKey]) && !slices.ContainsFunc(f.Constraints, lacks) &&
		f.Limit.admits(int64(j.TimeLimit)) && (f.Limit.Min == 0 || !HasPartitionLimit(j))
}

// admitsStart looks at how the job was started, and with what.
func (f *Filter) admitsStart(j *job.Job) bool {
	return f.Reasons.Admits(LastReason(j).String()) &&
		f.NodeCount.admits(int64(len(jobtext.Shares(j)))) && f.CPUs.admits(int64(cpuCount(Row{Job: j}))) &&
		(f.Flags == nil || slices.ContainsFunc(flags(j), f.Flags.Has))
}

func (f *Filter) admitsStep(step *job.Step) bool {
	outside := step.StartTime.Whole() > f.Window.End || step.EndTime != 0 && step.EndTime < f.Window.Start
	return f.admitsNodes(step.Shares) && !outside
}

func (f *Filter) admitsNodes(shares []job.Share) bool {
	return f.Nodes == nil || slices.ContainsFunc(shares, func(s job.Share) bool { return slices.Contains(f.Nodes, s.Node) })
}

func listed[T comparable](list []T, item T) bool { return list == nil || slices.Contains(list, item) }
