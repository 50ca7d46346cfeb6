package sched

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

const mixedCluster = `
[cluster]
default_mem_per_cpu = "500M"
licenses = { matlab = 2 }
[[nodes]]
names = "node[1-3]"
cpus = 4
memory = "8000M"
[[nodes]]
names = "gpu1"
cpus = 8
threads_per_core = 2
memory = "16000M"
gres = ["gpu:a100:4", "shard:16"]
[[qos]]
name = "few"
max_jobs_per_user = 2
[[accounts]]
name = "all"
[[users]]
name = "*"
accounts = ["all"]
qos = ["normal", "few"]
`

var twoGPUs = []cluster.HostGPU{{Type: "a100", Memory: 40960}, {Type: "a100", Memory: 40960}}

// eachWorld runs a test on a described and on an open cluster, with many seeds.
func eachWorld(t *testing.T, test func(*sim, *rand.Rand)) {
	for name, config := range map[string]string{"described": mixedCluster, "open": "[host]\ncpus = 8"} {
		for seed := range uint64(20) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				test(newSim(t, config, twoGPUs...), rand.New(rand.NewPCG(seed, 1)))
			})
		}
	}
}

func randomJob(random *rand.Rand) with {
	return func(j *job.Job) {
		j.TimeLimit = job.Minutes(1 + random.IntN(120))
		for _, option := range []with{
			cpus(1 + random.IntN(4)), tasks(3 + random.IntN(6)), nodes(1 + random.IntN(3)), memory(job.Megabytes(1 + random.IntN(8000))),
			[]with{gres(job.GPU, 1+random.Int64N(3)), gres(job.Shard, 1+random.Int64N(4)), exclusive}[random.IntN(3)],
		} {
			if random.IntN(3) == 0 {
				option(j)
			}
		}
	}
}

// offer submits a job, if the cluster admits it and could ever hold it.
func (s *sim) offer(options ...with) {
	j, err := s.admit(options...)
	if err != nil {
		return
	}
	if site := s.site(); site.fitsIdle(site.requestsOf(s.View, j)[0], everyNode) {
		s.Queue.Put(j)
		s.schedule()
	}
}

// endNext moves the clock to the first time limit, and ends all jobs that are due.
func (s *sim) endNext() {
	s.now = slices.MinFunc(s.Running, func(a, b *job.Job) int { return cmp.Compare(a.ExpectedEnd(), b.ExpectedEnd()) }).ExpectedEnd()
	for _, j := range slices.Clone(s.Running) {
		if j.ExpectedEnd() == s.now {
			s.end(j)
		}
	}
}

func TestNothingIsOverbookedAndEveryJobRuns(t *testing.T) {
	eachWorld(t, func(s *sim, random *rand.Rand) {
		for step := 0; step < 120 || len(s.Running) > 0; step++ {
			if step < 120 && random.IntN(3) > 0 {
				s.offer(randomJob(random), qos([]string{"normal", "few"}[random.IntN(2)]), func(j *job.Job) {
					j.Licenses = []job.License{{Name: "matlab", Count: random.IntN(8) / 5}}
				})
			} else if len(s.Running) > 0 {
				s.end(s.Running[random.IntN(len(s.Running))])
			}
			s.now += job.Time(job.Second)
			s.checkBookings()
		}
		if s.Queue.Len() > 0 {
			s.Errorf("%d jobs wait on an idle cluster", s.Queue.Len())
		}
	})
}

func (s *sim) checkBookings() {
	c, used := s.Cluster, map[string]int64{}
	book := func(what string, amount, capacity int64) {
		if used[what] += amount; used[what] > capacity {
			s.Fatalf("%s is booked %d times over %d", what, used[what], capacity)
		}
	}
	for _, j := range s.Running {
		a := j.Allocation
		for _, gpu := range slices.Compact(slices.Sorted(slices.Values(a.HostGPUs))) {
			book(fmt.Sprint("real GPU ", gpu), int64(a.HostGPUPart), int64(job.WholeGPU))
		}
		if size := job.Total(a.Shares); size.CPUs < j.Asked.CPUs || size.Nodes < j.Asked.Nodes || size.Tasks < j.Asked.Tasks {
			s.Fatalf("job %d asked for %+v and got %+v", j.ID, j.Asked, size)
		}
		if c.Open {
			book("CPUs", int64(a.HostCPUCount), int64(c.Nodes[0].CPUs))
			book("memory", int64(a.HostMemory), int64(c.Nodes[0].Memory))
			continue
		}
		book("matlab", int64(licenseCount(j.Licenses, "matlab")), 2)
		if j.QOS == "few" {
			book("QOS few", 1, 2)
		}
		for _, share := range a.Shares {
			book(share.Node+" memory", int64(share.Memory), int64(c.Node(share.Node).Memory))
			for _, cpu := range share.CPUs {
				book(fmt.Sprint(share.Node, " CPU ", cpu), 1, 1)
			}
			for _, grant := range share.GRES {
				for _, device := range grant.Devices {
					book(fmt.Sprint("GPU ", device), map[string]int64{job.GPU: 4, job.Shard: grant.Count}[grant.Name], 4)
				}
			}
		}
	}
}

// The first job in line starts no later than it was forecast to, however many small
// jobs keep coming. So no big job starves.
func TestBackfillNeverDelaysTheFirstInLine(t *testing.T) {
	eachWorld(t, func(s *sim, random *rand.Rand) {
		promised := map[job.ID]job.Time{}
		for range 60 {
			s.offer(randomJob(random))
			s.offer(minutes(job.Minutes(1 + random.IntN(90))))
			for first := range s.Queue.All() {
				if promised[first.ID] == 0 {
					promised[first.ID] = Forecast(s.View, s.now)[first.ID].Start
				}
				if s.now > promised[first.ID] {
					s.Fatalf("job %d still waits, %d ms after its forecast", first.ID, s.now-promised[first.ID])
				}
				break
			}
			s.endNext()
		}
	})
}

func TestEveryReasonIsTrue(t *testing.T) {
	eachWorld(t, func(s *sim, random *rand.Rand) {
		for range 80 {
			if s.Queue.Len() < explainDepth {
				s.offer(randomJob(random), qos([]string{"normal", "few"}[random.IntN(2)]))
			} else {
				s.endNext()
			}
			few := len(slices.DeleteFunc(slices.Clone(s.Running), func(j *job.Job) bool { return j.QOS != "few" }))
			inLine := 0
			for j := range s.Queue.All() {
				limited := j.QOS == "few" && few == 2 && !s.Cluster.Open
				e := Explain(s.View, j, s.now)
				truth := map[job.Reason]bool{
					"QOSMaxJobsPerUserLimit": limited && len(e.Holders) == 2,
					job.ReasonResources:      inLine == 0 && (len(e.Holders) > 0),
					job.ReasonPriority:       inLine > 0 && e.AheadCount+len(e.Holders) > 0,
				}
				if !truth[j.Reason] {
					s.Fatalf("job %d waits for %s, behind %d others: %+v", j.ID, j.Reason, inLine, e)
				}
				if j.Reason != "QOSMaxJobsPerUserLimit" {
					inLine++
				}
			}
		}
	})
}

func TestQueueKeepsItsOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	q, kept := NewQueue(), map[job.ID]*job.Job{}
	for range 5000 {
		j := &job.Job{ID: job.ID(1 + random.IntN(300)), Priority: random.Uint32N(5), Asked: job.Size{CPUs: random.IntN(3)}}
		j.User = fmt.Sprint(random.IntN(3))
		if random.IntN(3) == 0 {
			q.Remove(j.ID)
			delete(kept, j.ID)
		} else {
			q.Put(j)
			kept[j.ID] = j
		}
	}
	got := slices.Collect(q.All())
	inOrder := slices.IsSortedFunc(got, func(a, b *job.Job) int { return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID, b.ID)) })
	if !inOrder || len(got) != len(kept) || q.Len() != len(kept) || slices.ContainsFunc(got, func(j *job.Job) bool { return kept[j.ID] != j }) {
		t.Fatalf("the queue yields %d of %d jobs; in order: %t", len(got), len(kept), inOrder)
	}
	for id := range kept {
		q.Remove(id)
	}
	if left := len(q.groups) + len(q.classes) + len(q.children) + len(q.root.below); left > 0 {
		t.Errorf("an empty queue keeps %d entries", left)
	}
}
