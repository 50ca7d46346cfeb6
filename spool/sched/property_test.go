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

// randomTerms puts a job under a limit, or has it take a licence.
func randomTerms(random *rand.Rand) with {
	return func(j *job.Job) {
		j.QOS = []string{"normal", "few"}[random.IntN(2)]
		if random.IntN(3) == 0 {
			j.Licenses = []job.License{{Name: "matlab", Count: 1}}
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
	if len(s.Running) == 0 {
		return
	}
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
				s.offer(randomJob(random), randomTerms(random))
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
		used[what] += amount
		if used[what] > capacity {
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

// promised returns when each waiting job is due, in the order of the queue. An array
// has an entry for each task.
func (s *sim) promised(before *job.Job) []*entry {
	p := newPass(s.View, s.site(), s.now)
	var entries []*entry
	for requests := range p.waitingJobs() {
		if requests[0].job == before || before != nil && requests[0].job.ID > before.ID {
			break
		}
		entries = append(entries, p.promise(requests, s.now+1)...)
	}
	return entries
}

// Whenever a job passes others, none of them is due later for it.
func TestBackfillDelaysNoJobAhead(t *testing.T) {
	passed := 0
	eachWorld(t, func(s *sim, random *rand.Rand) {
		s.onStart = func(j *job.Job, start func()) {
			before := s.promised(j)
			start()
			for i, after := range s.promised(j) {
				passed++
				if after.from > before[i].from {
					s.Fatalf("job %d delays job %d by %d ms", j.ID, after.job.ID, after.from-before[i].from)
				}
			}
		}
		for range 25 {
			shape := random.Uint64()
			// Jobs that are alike must each be safe, not only the first few.
			for range 1 + 5*(random.IntN(6)/5) {
				s.offer(randomJob(rand.New(rand.NewPCG(shape, 0))))
			}
			if random.IntN(8) == 0 {
				s.offer(randomJob(random), array(4, 0))
			}
			s.offer(minutes(job.Minutes(1 + random.IntN(200))))
			for s.endNext(); s.Queue.Len() > 20; {
				s.endNext()
			}
		}
	})
	if passed < 1000 {
		t.Errorf("only %d jobs were passed", passed)
	}
}

// A job that needs the whole cluster starts when those that ran before it came are due
// to end, however many small jobs keep coming, and also if no job has a time limit.
func TestNoBigJobStarves(t *testing.T) {
	eachWorld(t, func(s *sim, random *rand.Rand) {
		unlimited := random.IntN(2) == 0
		small := func() {
			if unlimited {
				s.offer(minutes(job.Unlimited))
			} else {
				s.offer(minutes(job.Minutes(1 + random.IntN(300))))
			}
		}
		for range 6 {
			small()
		}
		elders := slices.Clone(s.Running)
		big := s.submit(exclusive, nodes(len(s.Cluster.Nodes)), minutes(10))
		due := s.promised(nil)[0].from
		for big.State == job.Pending {
			if s.now > due || unlimited && !slices.ContainsFunc(elders, (*job.Job).Occupies) {
				s.Fatalf("the big job still waits, behind %d jobs", len(s.Running))
			}
			s.now = s.now.Add(job.Second)
			small()
			small()
			if unlimited {
				s.end(s.Running[random.IntN(len(s.Running))])
			} else {
				s.endNext()
			}
		}
	})
}

func TestEveryReasonIsTrue(t *testing.T) {
	given := map[job.Reason]bool{}
	eachWorld(t, func(s *sim, random *rand.Rand) {
		for range 100 {
			switch n := random.IntN(20); {
			case n == 0 || s.Queue.Len() >= 12 && len(s.Running) == 0:
				s.disturb(random)
			case n < 12 && s.Queue.Len() < 12 || len(s.Running) == 0:
				s.offer(randomJob(random), randomTerms(random))
			default:
				s.endNext()
			}
			ahead := 0
			for j := range s.Queue.All() {
				given[j.Reason] = true
				if !s.isTrue(j, ahead) {
					s.Fatalf("job %d waits for %s %s, behind %d others", j.ID, j.Reason, j.ReasonDetail, ahead)
				}
				ahead++
			}
		}
	})
	if len(given) < 6 {
		t.Errorf("only these reasons came up: %v", given)
	}
}

// disturb drains a node, stops the partition, reserves a node, or undoes all that.
func (s *sim) disturb(random *rand.Rand) {
	c := *s.Cluster
	c.Nodes, c.Partitions, c.Reservations = slices.Clone(c.Nodes), slices.Clone(c.Partitions), nil
	for i := range c.Nodes {
		c.Nodes[i].Drain = false
	}
	c.Partitions[0].State = cluster.PartitionUp
	switch node := &c.Nodes[random.IntN(len(c.Nodes))]; random.IntN(5) {
	case 0:
		node.Drain = true
	case 1:
		c.Partitions[0].State = cluster.PartitionDown
	case 2:
		c.Reservations = []cluster.Reservation{{Name: "class", Start: s.now, End: s.now.Add(year), Nodes: []string{node.Name}}}
	}
	s.Cluster = &c
	s.schedule()
}

// isTrue holds a job's reason against the cluster and the running jobs.
func (s *sim) isTrue(j *job.Job, ahead int) bool {
	few, matlab := 0, licenseCount(j.Licenses, "matlab")
	for _, other := range s.Running {
		matlab += licenseCount(other.Licenses, "matlab")
		if other.QOS == "few" {
			few++
		}
	}
	outage := len(s.Cluster.Reservations) > 0 || slices.ContainsFunc(s.Cluster.Nodes, func(n cluster.Node) bool { return n.Drain })
	p := newPass(s.View, s.site(), s.now)
	fits := p.fitNow(p.requests(j)[0]) != nil
	down := s.Cluster.Partitions[0].State == cluster.PartitionDown
	switch j.Reason {
	case ReasonPartitionDown:
		return down
	case "QOSMaxJobsPerUserLimit":
		return j.QOS == "few" && few == 2
	case ReasonLicenses:
		return matlab > 2
	case ReasonNodeNotAvailable:
		return outage && !fits
	case job.ReasonResources:
		return !down && (!fits || ahead > 0)
	}
	return j.Reason == job.ReasonPriority && !down && ahead > 0
}
