package sched

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"sloop/compat/job"
)

const manyNodes = `
[cluster]
default_mem_per_cpu = "500M"
[[nodes]]
names = "node[1-250]"
cpus = 4
memory = "8000M"
gres = ["gpu:4", "shard:16"]
`

// crowded returns a cluster on which jobs of one CPU run, and mixed ones wait. A job
// that needs all CPUs is first in line, and the others are too long to pass it.
func crowded(t testing.TB, config string, running, pending int) *sim {
	s, random := newSim(t, config), rand.New(rand.NewPCG(1, 1))
	for i := range running {
		s.enqueue(minutes(job.Minutes(1 + i%600)))
	}
	s.schedule()
	s.enqueue(tasks(s.Cluster.Nodes[0].CPUs*len(s.Cluster.Nodes)), minutes(60))
	for s.Queue.Len() < pending {
		if j, err := s.admit(randomJob(random), user(fmt.Sprint("user", random.IntN(4))), func(j *job.Job) { j.TimeLimit += 600 }); err == nil {
			s.Queue.Put(j)
		}
	}
	for s.schedule(); len(s.last.Start) > 0; {
		s.schedule()
	}
	return s
}

func BenchmarkSchedule(b *testing.B) {
	for _, world := range []struct {
		name, config string
		running      int
	}{{"open-full", "", 2}, {"open-one-idle", "", 1}, {"250-nodes-full", manyNodes, 1000}, {"250-nodes-one-idle", manyNodes, 999}} {
		for _, pending := range []int{10, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/pending=%d", world.name, pending), func(b *testing.B) {
				s := crowded(b, world.config, world.running, pending)
				for b.Loop() {
					Schedule(s.View, s.now)
				}
			})
		}
	}
}

// BenchmarkOvertake is a pass in which a brief job is let past all the waiting ones.
func BenchmarkOvertake(b *testing.B) {
	s := crowded(b, "", 1, 1000)
	s.enqueue(minutes(1), user("bob"))
	for b.Loop() {
		if len(Schedule(s.View, s.now).Start) != 1 {
			b.Fatal("the brief job does not start")
		}
	}
}

func BenchmarkForecast(b *testing.B) {
	for name, s := range map[string]*sim{"open": crowded(b, "", 2, 1000), "250-nodes": crowded(b, manyNodes, 1000, 1000)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Forecast(s.View, s.now)
			}
		})
	}
}

// BenchmarkShortJob is the scheduler's whole part in one job on an idle host.
func BenchmarkShortJob(b *testing.B) {
	s := newSim(b, "")
	for b.Loop() {
		j := s.submit()
		s.end(j)
		delete(s.jobs, j.ID)
	}
}

func TestWorkDoesNotGrowWithTheQueue(t *testing.T) {
	for running := 1; running <= 2; running++ {
		allocations := func(pending int) float64 {
			s := crowded(t, "", running, pending)
			return testing.AllocsPerRun(3, func() { Schedule(s.View, s.now) })
		}
		if few, many := allocations(2_000), allocations(20_000); many > 1.5*few {
			t.Errorf("with %d running, a pass allocates %v times for 2,000 jobs and %v for 20,000", running, few, many)
		}
	}
}
