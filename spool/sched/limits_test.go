package sched

import (
	"errors"
	"slices"
	"testing"

	"sloop/compat/job"
)

func (s *sim) runFor(length job.Span, options ...with) {
	j := s.submit(options...)
	s.now = s.now.Add(length)
	s.end(j)
}

func TestABudgetStopsJobsOnceSpent(t *testing.T) {
	for table, reason := range map[string]string{
		"[[qos]]\nname = 'normal'\ngroup_wall = '2m'":                  "QOSGrpWallLimit",
		"[[qos]]\nname = 'normal'\ngroup_tres_minutes = 'mem=2000'":    "QOSGrpMemoryMinutes",
		"[[accounts]]\nname = 'lab'\ngroup_tres_minutes = 'node=2'":    "AssocGrpNodeMinutes",
		"[[users]]\nname = '*'\ngroup_cpu_minutes = 4":                 "AssocGrpCPUMinutesLimit",
		"[[users]]\nname = '*'\npartition = 'main'\ngroup_wall = '2m'": "AssocGrpWallLimit",
	} {
		s := newSim(t, twoNodes+"[priority]\ndecay_half_life = 0\n"+table)
		s.runFor(job.Minute, cpus(2))
		running := s.submit(cpus(2))
		s.expect(running, "node1:2")
		s.now = s.now.Add(job.Minute)
		waiting := s.submit(cpus(2))
		s.expect(waiting, reason)

		s.Usage.Forget(s.View, slices.Collect(payersOf(s.Cluster, running)), s.now)
		s.end(running)
		s.expect(waiting, "node1:2")
	}
}

func TestOnlyNoDecayKeepsAQOSBudgetSpent(t *testing.T) {
	for flag, want := range map[string]string{"true": "QOSGrpWallLimit", "false": "node1:1"} {
		s := newSim(t, twoNodes+"[[qos]]\nname = 'normal'\ngroup_wall = '1h'\nno_decay = "+flag)
		s.runFor(90 * job.Minute)
		s.now = s.now.Add(7 * job.Day)
		s.expect(s.submit(), want)
	}
}

func TestOnlyTheOldestJobsGainByAge(t *testing.T) {
	s := newSim(t, twoNodes+"[priority]\nage_weight = 100\nmax_age = '100m'\n[[qos]]\nname = 'normal'\nmax_accruing_jobs_per_user = 1")
	first, second, other := s.enqueue(), s.enqueue(), s.enqueue(user("bob"))
	after := func(length job.Span, j *job.Job, want uint32) {
		t.Helper()
		s.now = s.now.Add(length)
		if got := Priority(s.View, j, s.now).Total(); got != want {
			t.Errorf("job %d has priority %d, want %d", j.ID, got, want)
		}
	}
	after(50*job.Minute, first, 50)
	after(0, other, 50)
	after(0, second, 1)
	s.Queue.Remove(first.ID)
	after(job.Second, second, 1)
	after(25*job.Minute, second, 25)
}

func TestAJobWithoutAPromiseIsOvertaken(t *testing.T) {
	for setting, want := range map[string]string{"": "Priority", "no_reserve = true": "node2:1", "min_priority_threshold = 5": "node2:1"} {
		s := newSim(t, twoNodes+"[[qos]]\nname = 'wide'\n"+setting)
		s.submit(cpus(4), minutes(10))
		s.submit(nodes(2), exclusive, qos("wide"))
		s.expect(s.submit(minutes(60)), want)
	}
}

func TestAnExemptJobIsNotYetPreempted(t *testing.T) {
	s := newSim(t, twoNodes+"preempt = 'qos'\n[[qos]]\nname = 'normal'\npreempt_exempt_time = '5m'\n[[qos]]\nname = 'high'\npreempts = ['normal']")
	s.submit(nodes(2), exclusive)
	s.submit(qos("high"))
	if len(s.last.Preempt) > 0 || s.last.Wake == 0 {
		t.Errorf("at once: %+v", s.last)
	}
	s.now = s.now.Add(5 * job.Minute)
	s.schedule()
	if len(s.last.Preempt) != 1 {
		t.Errorf("after five minutes: %+v", s.last)
	}
}

func TestAHeavyUserFallsBelowTheThreshold(t *testing.T) {
	s := newSim(t, twoNodes+"[[qos]]\nname = 'light'\nusage_threshold = 0.75\nenforce_usage_threshold = true\n[[users]]\nname = ['ada', 'bob']")
	s.runFor(job.Minute)
	if _, err := s.admit(qos("light")); !errors.Is(err, ErrPartitionConfig) {
		t.Errorf("got %v", err)
	}
	s.expect(s.submit(qos("light"), user("bob")), "node1:1")
}
