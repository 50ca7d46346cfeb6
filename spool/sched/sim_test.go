package sched

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// twoNodes leaves its [cluster] table last, for a test to add to.
const twoNodes = `
[[nodes]]
names = "node[1-2]"
cpus = 4
memory = "8000M"

[cluster]
default_mem_per_cpu = "500M"
`

const epoch = job.Time(1_800_000_000_000)

// sim plays the dispatcher's part, on a clock of its own.
type sim struct {
	testing.TB
	View
	now    job.Time
	jobs   map[job.ID]*job.Job
	lastID job.ID
	last   Plan
	// onStart, if set, is called in place of each start, and must carry it out.
	onStart func(j *job.Job, start func())
}

// newSim takes a cluster.toml, on a host of two CPUs, 4000M and the given GPUs.
func newSim(t testing.TB, config string, gpus ...cluster.HostGPU) *sim {
	t.Helper()
	c, err := cluster.Parse(cluster.Source{Text: []byte(config), Host: cluster.Host{Name: "box", CPUs: []int{0, 1}, Memory: 4000, GPUs: gpus}})
	if err != nil {
		t.Fatal(err)
	}
	s := &sim{TB: t, now: epoch, jobs: map[job.ID]*job.Job{}}
	s.View = View{Cluster: c, Queue: NewQueue(), Usage: &Usage{}, Tally: &Tally{}, Job: func(id job.ID) *job.Job { return s.jobs[id] }}
	return s
}

// with changes a job before it is submitted.
type with func(*job.Job)

func cpus(n int) with            { return func(j *job.Job) { j.CPUsPerTask = n } }
func tasks(n int) with           { return func(j *job.Job) { j.Tasks = n } }
func nodes(n int) with           { return func(j *job.Job) { j.MinNodes, j.MaxNodes = n, n } }
func minutes(n job.Minutes) with { return func(j *job.Job) { j.TimeLimit = n } }
func user(name string) with      { return func(j *job.Job) { j.User = name } }
func qos(name string) with       { return func(j *job.Job) { j.QOS = name } }
func in(partition string) with   { return func(j *job.Job) { j.Partitions = []string{partition} } }
func from(parent *job.Job) with  { return func(j *job.Job) { j.Parent = parent.ID } }
func exclusive(j *job.Job)       { j.Sharing = job.Exclusive }

func memory(size job.Megabytes) with {
	return func(j *job.Job) { j.Memory, j.MemoryPer = size, job.PerNode }
}

func array(tasks, throttle int) with {
	return func(j *job.Job) {
		j.Array = &job.Array{Tasks: job.Indices{{First: 1, Last: uint32(tasks), Step: 1}}, Throttle: throttle}
		j.ArrayID, j.ArrayTasks, j.Unsplit = j.ID, j.Array.Tasks, true
	}
}

func gres(name string, count int64) with {
	return func(j *job.Job) { j.GRES = append(j.GRES, job.GRESRequest{Name: name, Count: count, Per: job.PerNode}) }
}

func (s *sim) admit(options ...with) (*job.Job, error) {
	j := &job.Job{ID: s.lastID + 1, State: job.Pending, Reason: job.ReasonPriority, SubmitTime: s.now, EligibleTime: s.now}
	j.User = "ada"
	for _, option := range options {
		option(j)
	}
	if err := Admit(s.View, j, Admission{}, s.now); err != nil {
		return nil, err
	}
	s.lastID++
	j.Priority = Priority(s.View, j, s.now).Total()
	s.jobs[j.ID] = j
	s.Tally.Add(j, 1)
	return j, nil
}

// enqueue submits a job without a pass of the scheduler.
func (s *sim) enqueue(options ...with) *job.Job {
	s.Helper()
	j, err := s.admit(options...)
	if err != nil {
		s.Fatal(err)
	}
	s.Queue.Put(j)
	return j
}

func (s *sim) submit(options ...with) *job.Job {
	s.Helper()
	j := s.enqueue(options...)
	s.schedule()
	return j
}

func (s *sim) schedule() {
	s.last = Schedule(s.View, s.now)
	for _, wait := range s.last.Wait {
		s.jobs[wait.Job].Reason, s.jobs[wait.Job].ReasonDetail = wait.Reason, wait.Detail
	}
	for _, preemption := range s.last.Preempt {
		j := s.jobs[preemption.Job]
		j.PreemptedBy = preemption.By
		if preemption.Mode == cluster.PreemptSuspend {
			j.State, j.SuspendTime = job.Suspended, s.now
		}
	}
	for _, id := range s.last.Resume {
		s.jobs[id].State, s.jobs[id].PreemptedBy = job.Running, 0
	}
	for _, start := range s.last.Start {
		if s.onStart == nil {
			s.start(start)
		} else {
			s.onStart(s.jobs[start.Job], func() { s.start(start) })
		}
	}
}

func (s *sim) start(start Start) {
	j := s.jobs[start.Job]
	s.Queue.Remove(j.ID)
	if j.Unsplit {
		j = s.splitTask(j)
	}
	j.State, j.Reason, j.StartTime, j.TimeLimit = job.Running, "", s.now, start.TimeLimit
	j.Partitions, j.Allocation = []string{start.Partition}, start.Allocation
	j.Adaptations = append(j.Adaptations, start.Adaptations...)
	s.Running = append(s.Running, j)
}

func (s *sim) splitTask(rest *job.Job) *job.Job {
	task := rest.Clone()
	s.lastID++
	task.ID, task.Unsplit, task.ArrayTasks = s.lastID, false, job.Single(rest.ArrayTasks.First())
	s.jobs[task.ID] = task
	rest.ArrayTasks = rest.ArrayTasks.Rest()
	if len(rest.ArrayTasks) > 0 {
		s.Queue.Put(rest)
	}
	return task
}

func (s *sim) end(j *job.Job) {
	j.State, j.EndTime = job.Completed, s.now
	s.Running = slices.DeleteFunc(s.Running, func(other *job.Job) bool { return other == j })
	s.Usage.Charge(s.Cluster, j, s.now)
	s.Tally.Add(j, -1)
	s.schedule()
}

// expect checks what became of a job: its reason if it waits, or else its nodes, as in
// "node1:4 node2:1", if it runs.
func (s *sim) expect(j *job.Job, want string) {
	s.Helper()
	got := string(j.State)
	switch j.State {
	case job.Pending:
		got = string(j.Reason)
	case job.Running:
		var shares []string
		for _, share := range j.Allocation.Shares {
			shares = append(shares, fmt.Sprintf("%s:%d", share.Node, len(share.CPUs)))
		}
		got = strings.Join(shares, " ")
	}
	if got != want {
		s.Errorf("job %d: got %q, want %q", j.ID, got, want)
	}
}
