package sched

import (
	"errors"
	"slices"
	"testing"

	"sloop/compat/job"
)

func TestLendingIsOnceOver(t *testing.T) {
	s := newSim(t, "")
	head := s.submit(cpus(2))
	stranger := s.submit()
	first, second, third := s.submit(from(head)), s.submit(from(head)), s.submit(from(head))
	s.expect(second, "box:1")
	s.expect(third, "Priority")
	s.end(head)
	s.expect(stranger, "Resources")
	s.end(first)
	s.expect(stranger, "box:1")
}

func TestGPUsAreNeverLent(t *testing.T) {
	s := newSim(t, "", twoGPUs[0])
	head := s.submit(gres(job.GPU, 1))
	s.expect(s.submit(from(head), gres(job.GPU, 1)), "Resources")
}

func TestTwoHeadJobsDoNotDeadlock(t *testing.T) {
	s := newSim(t, "")
	first, second := s.submit(), s.submit()
	child := s.submit(from(first), cpus(2))
	s.expect(child, "Resources")
	s.submit(from(second), cpus(2))
	if child.State != job.Running || child.Allocation.HostCPUCount != 1 {
		t.Errorf("the child is %s with %+v", child.State, child.Allocation)
	}
}

func TestJobThatWaitsForAGPULetsOthersUseCPUs(t *testing.T) {
	s := newSim(t, "", twoGPUs[0])
	s.submit(gres(job.GPU, 1))
	s.expect(s.submit(gres(job.GPU, 1)), "Resources")
	s.expect(s.submit(), "box:1")
}

func TestRealGPUsAreSharedOnlyOnRequest(t *testing.T) {
	s := newSim(t, "[host]\ncpus = 8", twoGPUs...)
	for i, step := range []struct {
		request with
		want    []int
	}{
		{gres(job.GPUMemory, 30<<30), []int{0}},
		{gres(job.Shard, 2), []int{0}},
		{gres(job.GPUMemory, 1<<30), []int{1}},
		{gres(job.GPU, 1), nil},
	} {
		var got []int
		if j := s.submit(step.request); j.Allocation != nil {
			got = j.Allocation.HostGPUs
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("job %d is on GPUs %v, want %v", i+1, got, step.want)
		}
	}
}

func TestPretendGPUsMapOntoRealOnes(t *testing.T) {
	s := newSim(t, mixedCluster, twoGPUs...)
	big := s.submit(gres(job.GPU, 3))
	if got := big.Allocation.HostGPUs; !slices.Equal(got, []int{0, 1, 0}) {
		t.Errorf("three pretend GPUs are %v", got)
	}
	s.expect(s.submit(gres(job.GPU, 1)), "Resources")
}

func TestHeterogeneousJobLargerThanTheHost(t *testing.T) {
	s := newSim(t, "", twoGPUs[0])
	component := func(j *job.Job) { j.HetID, j.HetSize = 1, 2 }
	leader := s.enqueue(component, cpus(2), gres(job.GPU, 1))
	other, _ := s.admit(component, cpus(8), gres(job.GPU, 1))
	s.schedule()
	s.expect(leader, "box:2")
	s.expect(other, "box:8")
}

func TestAbsurdSizesAreRefusedAtOnce(t *testing.T) {
	const huge = 1<<31 - 1
	for _, config := range []string{"", twoNodes} {
		s := newSim(t, config)
		for i, request := range [][]with{{nodes(huge)}, {tasks(huge), cpus(huge)}, {nodes(2), gres(job.GPU, 1<<62)}} {
			var refusal *job.Refusal
			if _, err := s.admit(request...); !errors.As(err, &refusal) {
				t.Errorf("request %d: got %v", i, err)
			}
		}
	}
}

func TestHeadJobLendsDownAChain(t *testing.T) {
	s := newSim(t, "")
	head := s.submit(cpus(2))
	first := s.submit(from(head))
	s.end(first)
	second := s.submit(from(first), func(j *job.Job) { j.Grandparents = &[]job.ID{head.ID} })
	s.expect(second, "box:1")
}
