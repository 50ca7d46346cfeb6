package sched

import (
	"math/rand/v2"
	"slices"
	"testing"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// wildJob mixes any options at all, sensible together or not.
func wildJob(random *rand.Rand) with {
	n := func() int { return []int{1, 1, 2, 3, 5, 9, 1 << 30}[random.IntN(7)] }
	text := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	return func(j *job.Job) {
		for _, change := range []func(){
			func() { j.MinNodes = n(); j.MaxNodes = j.MinNodes + random.IntN(3) },
			func() { j.Tasks = n() },
			func() { j.CPUsPerTask = n() },
			func() { j.TasksPerNode = n() },
			func() { j.TasksPerGPU = n() },
			func() { j.CPUsPerGPU = n() },
			func() { j.MinCPUsPerNode = n() },
			func() { j.Memory, j.MemoryPer = job.Megabytes(n()-1)*500, job.Scope(1+random.IntN(3)) },
			func() { j.TimeLimit, j.TimeMin = job.Minutes(n()), 1 },
			func() { j.Sharing = job.Sharing(random.IntN(6)) },
			func() { j.Overcommit, j.SpreadJob, j.Contiguous = n() == 1, n() == 1, n() == 1 },
			func() { j.NodeList = text("node1", "node[1-3]", "gpu1,node2,gpu1") },
			func() { j.Reservation = "class" },
			func() { j.Parent = j.ID - 1 },
			func() { j.QOS = "few" },
			func() { j.Topology = &job.Topology{ThreadsPerCore: 1, TasksPerCore: n(), TasksPerSocket: n()} },
			func() {
				j.Distribution = &job.Distribution{Nodes: job.Method(text("plane", "arbitrary")), PlaneSize: n()}
			},
			func() {
				j.GRES = []job.GRESRequest{{Name: text("gpu", "shard", "gpumem"), Count: int64(n()), Per: job.Scope(1 + random.IntN(6))}}
			},
		} {
			if random.IntN(6) == 0 {
				change()
			}
		}
	}
}

// Whatever a client asks for, the scheduler neither panics nor books a CPU twice.
func FuzzWildJobs(f *testing.F) {
	for seed := range uint64(16) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 3))
		s := newSim(t, []string{mixedCluster, ""}[seed%2], twoGPUs[:seed/2%3]...)
		s.Cluster.Reservations = []cluster.Reservation{{Name: "class", Start: s.now + 50, End: s.now + 80, Nodes: []string{s.Cluster.Nodes[0].Name}}}
		for range 100 {
			s.now++
			s.offer(wildJob(random))
			if len(s.Running) > 0 && random.IntN(3) == 0 {
				s.end(s.Running[0])
			}
			if j := s.jobs[s.lastID]; j != nil && random.IntN(20) == 0 {
				Explain(s.View, j, s.now)
			}
			if !slices.ContainsFunc(s.Running, func(j *job.Job) bool { return j.Allocation.Lender != 0 }) {
				s.checkBookings()
			}
		}
	})
}
