package sched

import (
	"slices"
	"testing"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

const tiers = twoNodes + `preempt = "partition"
[[partitions]]
name = "low"
nodes = "node[1-2]"
default = true
preempt_mode = "cancel"
[[partitions]]
name = "patient"
nodes = "node[1-2]"
preempt_mode = "suspend"
[[partitions]]
name = "high"
nodes = "node[1-2]"
priority_tier = 10
`

func TestPreemptionTakesTheFewestAndOldest(t *testing.T) {
	s := newSim(t, tiers)
	var low []*job.Job
	for range 4 {
		low = append(low, s.submit(cpus(2)))
		s.now++
	}
	urgent := s.submit(in("high"), cpus(2))
	if want := []Preemption{{Job: low[0].ID, By: urgent.ID, Mode: cluster.PreemptCancel}}; !slices.Equal(s.last.Preempt, want) {
		t.Fatalf("got %v, want %v", s.last.Preempt, want)
	}
	s.expect(urgent, "Resources")
	second := s.submit(in("high"), cpus(2))
	if low[1].PreemptedBy != second.ID || low[2].PreemptedBy+low[3].PreemptedBy != 0 {
		t.Errorf("the second job preempts %v", s.last.Preempt)
	}
	s.end(low[0])
	s.expect(urgent, "node1:2")
}

func TestSuspendedVictimKeepsItsPlace(t *testing.T) {
	s := newSim(t, tiers)
	victim := s.submit(in("patient"), nodes(2), tasks(8))
	urgent := s.submit(in("high"), cpus(2))
	s.expect(victim, "SUSPENDED")
	s.expect(urgent, "node1:2")
	s.expect(s.submit(), "Resources")
	s.end(urgent)
	s.expect(victim, "node1:4 node2:4")
}

func TestSuspensionFreesNoMemory(t *testing.T) {
	s := newSim(t, tiers)
	victim := s.submit(in("patient"), nodes(2), memory(8000))
	s.expect(s.submit(in("high")), "Resources")
	s.expect(victim, "node1:1 node2:1")
}

func TestFloodHidesNoOtherJob(t *testing.T) {
	s := newSim(t, twoNodes+"[[qos]]\nname = \"normal\"\nmax_jobs_per_user = 1\nmax_wall = \"00:40:00\"")
	for i := range 3000 {
		s.enqueue(memory(job.Megabytes(1+i)), minutes(job.Minutes(1+i%40)))
	}
	for range 5000 {
		s.enqueue(user("cy"), minutes(41))
	}
	for range 100 {
		s.enqueue(user("bob"), minutes(41))
	}
	last := s.enqueue(minutes(5))
	s.expect(s.submit(user("bob"), minutes(40)), "node1:1")
	s.expect(last, "QOSMaxJobsPerUserLimit")
}

func TestArrayStopsAtItsThrottle(t *testing.T) {
	s := newSim(t, twoNodes)
	s.submit(array(1_000_000, 3))
	s.end(s.Running[0])
	if len(s.Running) != 3 || len(s.last.Start) != 1 {
		t.Errorf("%d tasks run, of which %d just started", len(s.Running), len(s.last.Start))
	}
}

func TestWithoutBackfillNoJobOvertakes(t *testing.T) {
	s := newSim(t, twoNodes+"backfill = false")
	s.submit(exclusive, minutes(60))
	s.submit(nodes(2))
	s.expect(s.submit(minutes(1)), "Priority")
}

func TestReservationWakesTheScheduler(t *testing.T) {
	s := newSim(t, twoNodes)
	start := s.now.Add(job.Hour)
	s.Cluster.Reservations = []cluster.Reservation{{Name: "class", Start: start, End: start.Add(job.Hour), Nodes: []string{"node1", "node2"}, Users: []string{"ada"}}}
	long := s.submit(minutes(61))
	member := s.submit(minutes(10), func(j *job.Job) { j.Reservation = "class" })
	s.expect(long, "ReqNodeNotAvail")
	s.expect(member, "Reservation")
	if got := Forecast(s.View, s.now); Explain(s.View, member, s.now).Expected.Start != start || got[long.ID].Start != start.Add(job.Hour) {
		t.Errorf("forecast: %v", got)
	}
	s.now = s.last.Wake
	s.schedule()
	s.expect(member, "node1:1")
}

func TestSkippedJobStartsBeforeItIsPassed(t *testing.T) {
	s := newSim(t, twoNodes)
	s.submit(nodes(2), memory(3000), minutes(60))
	for range classDepth {
		s.submit(memory(5001), minutes(40))
	}
	skipped := s.submit(memory(5000), minutes(40))
	s.submit(memory(100), minutes(5))
	s.expect(skipped, "node1:1")
}

func TestNoJobIsPromisedAheadOfItsTurn(t *testing.T) {
	s := newSim(t, tiers)
	s.submit(in("patient"), nodes(2), minutes(60))
	for range promiseDepth + 1 {
		s.enqueue(exclusive, minutes(60))
	}
	brief, last := s.enqueue(minutes(5)), s.submit(in("patient"), minutes(5))
	s.expect(brief, "node1:1")
	s.expect(last, "node1:1")
}

func TestRepeatingReservationKeepsItsNodesEachDay(t *testing.T) {
	s := newSim(t, twoNodes)
	start := s.now.Add(-23 * job.Hour)
	s.Cluster.Reservations = []cluster.Reservation{{
		Name: "class", Start: start, End: start.Add(job.Hour), Nodes: []string{"node1", "node2"}, Flags: []string{"DAILY"},
	}}
	s.expect(s.submit(minutes(30)), "node1:1")
	s.expect(s.submit(minutes(90)), "ReqNodeNotAvail")
	if want := start.Add(job.Day); s.last.Wake != want {
		t.Errorf("wakes at %d, want %d", s.last.Wake, want)
	}
}

func TestAlternativeLicenceIsTheFirstThatIsFree(t *testing.T) {
	s := newSim(t, twoNodes+"licenses = { a = 1, b = 1 }")
	either := func(j *job.Job) {
		j.Licenses, j.AnyLicense = []job.License{{Name: "a", Count: 1}, {Name: "b", Count: 1}}, true
	}
	for _, want := range []string{"a", "b"} {
		if j := s.submit(either); j.Allocation == nil || j.Allocation.License.Name != want {
			t.Fatalf("job %d does not hold %s", j.ID, want)
		}
	}
	s.expect(s.submit(either), "Licenses")
}

func TestHeterogeneousJobPreempts(t *testing.T) {
	s := newSim(t, tiers)
	victim := s.submit(in("patient"), nodes(2), tasks(8))
	component := func(j *job.Job) { j.HetID, j.HetSize = 2, 2 }
	s.enqueue(component, in("high"))
	other, _ := s.admit(component, in("high"))
	s.schedule()
	s.expect(victim, "SUSPENDED")
	s.expect(other, "node2:1")
}

func TestTasksTakeTheSocketsInTurn(t *testing.T) {
	s := newSim(t, "[[nodes]]\nnames = \"node1\"\ncpus = 6\nsockets = 2\nmemory = \"8000M\"")
	if got := s.submit(tasks(2), cpus(2)).Allocation.Shares[0].CPUs; !slices.Equal(got, []int{0, 1, 3, 4}) {
		t.Errorf("the job has CPUs %v", got)
	}
}
