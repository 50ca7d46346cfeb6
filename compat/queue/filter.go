package queue

import (
	"slices"

	"sloop/compat/job"
	"sloop/compat/jobtext"
)

// Filter chooses jobs. A job must match each list that is not empty.
type Filter struct {
	// Nothing is set where one of the lists was given, but came to nothing.
	Nothing bool
	Picks   []Pick
	// StepPicks are those of -s, and all have a Step.
	StepPicks []Pick
	// States is empty for the jobs that are not over, unless AllStates is set.
	States       []job.State
	AllStates    bool
	Users        []job.UID
	NotUser      *job.UID
	Names        []string
	Accounts     []string
	QOS          []string
	Partitions   []string
	Reservations []string
	Licenses     []string
	Nodes        []string
	RunningOver  job.Span
	RunningUnder job.Span
	// Hidden includes the jobs of hidden partitions.
	Hidden bool
}

// Pick names a job with all its family, or one task of an array.
type Pick struct {
	ID   job.ID
	Task *uint32
	Step *job.StepID
}

// matcher is a Filter made ready to test many jobs.
type matcher struct {
	*Filter
	site                                      *Site
	picks, stepPicks                          map[job.ID][]Pick
	states                                    set[job.State]
	users                                     set[job.UID]
	names, accounts, qos                      foldedSet
	partitions, reservations, licenses, nodes set[string]
}

func (f *Filter) matcher(site *Site) *matcher {
	return &matcher{
		Filter: f, site: site, picks: byID(f.Picks), stepPicks: byID(f.StepPicks),
		states: setOf(f.States), users: setOf(f.Users),
		names: foldedSetOf(f.Names), accounts: foldedSetOf(f.Accounts), qos: foldedSetOf(f.QOS),
		partitions: setOf(f.Partitions), reservations: setOf(f.Reservations),
		licenses: setOf(f.Licenses), nodes: setOf(f.Nodes),
	}
}

func byID(picks []Pick) map[job.ID][]Pick {
	if len(picks) == 0 {
		return nil
	}
	index := make(map[job.ID][]Pick, len(picks))
	for _, pick := range picks {
		index[pick.ID] = append(index[pick.ID], pick)
	}
	return index
}

// picked returns j, or a copy with only the waiting tasks that were picked, or nil.
func (m *matcher) picked(j *job.Job) *job.Job {
	if m.picks == nil || slices.ContainsFunc(m.picks[j.ID], func(p Pick) bool { return p.Task == nil }) {
		return j
	}
	var tasks []uint32
	for _, pick := range m.picks[j.Family()] {
		if pick.Task == nil {
			return j
		}
		if j.ArrayTasks.Contains(*pick.Task) {
			tasks = append(tasks, *pick.Task)
		}
	}
	if tasks == nil {
		return nil
	}
	j = j.Clone()
	j.ArrayTasks = job.IndicesOf(tasks)
	j.Unsplit, j.Array = j.ArrayTasks.Len() > 1, nil
	return j
}

// visible applies the filters that jobs and steps share.
func (m *matcher) visible(j *job.Job) bool {
	return !m.Nothing && m.users.admits(j.UID) &&
		(m.partitions == nil || slices.ContainsFunc(j.Partitions, m.partitions.admits)) &&
		(m.Hidden || m.Picks != nil || !m.hides(j))
}

func (m *matcher) hides(j *job.Job) bool {
	return len(m.site.Hidden) > 0 && j.Partitions != nil &&
		!slices.ContainsFunc(j.Partitions, func(name string) bool { return !slices.Contains(m.site.Hidden, name) })
}

func (m *matcher) admitsJob(j *job.Job) bool {
	return (m.NotUser == nil || *m.NotUser != j.UID) && m.admitsState(j) &&
		m.names.admits(j.Name) && m.accounts.admits(j.Account) && m.qos.admits(j.QOS) &&
		(m.reservations == nil || m.reservations.admits(jobtext.Reservation(j))) &&
		(m.licenses == nil || slices.ContainsFunc(j.Licenses, func(l job.License) bool { return m.licenses.admits(l.Name) })) &&
		m.admitsNodes(jobtext.Shares(j)) && m.admitsRunTime(j)
}

func (m *matcher) admitsState(j *job.Job) bool {
	if m.states == nil {
		return m.AllStates || !j.Over()
	}
	return m.states.admits(j.ShownState())
}

func (m *matcher) admitsNodes(shares []job.Share) bool {
	return m.nodes == nil || slices.ContainsFunc(shares, func(s job.Share) bool { return m.nodes.admits(s.Node) })
}

func (m *matcher) admitsRunTime(j *job.Job) bool {
	if m.RunningOver == 0 && m.RunningUnder == 0 {
		return true
	}
	elapsed := j.Elapsed(m.site.Now)
	return j.State == job.Running && elapsed >= m.RunningOver && (m.RunningUnder == 0 || elapsed < m.RunningUnder)
}

func (m *matcher) admitsStep(j *job.Job, step *job.Step) bool {
	otherComponent := j.HetID != 0 && m.picks != nil && m.picks[j.ID] == nil
	if step.State.Ended() || !m.admitsNodes(step.Shares) || otherComponent {
		return false
	}
	names := func(p Pick) bool {
		return p.Step != nil && *p.Step == step.ID && (p.Task == nil || j.ArrayTasks.Contains(*p.Task))
	}
	return m.stepPicks == nil || slices.ContainsFunc(m.stepPicks[j.ID], names) ||
		slices.ContainsFunc(m.stepPicks[j.ArrayID], names)
}
