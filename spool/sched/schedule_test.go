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
