package steps

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"sloop/compat/job"
)

// jobOn has 100 MB a CPU and two GPUs on nodes with so many CPUs.
func jobOn(cpus ...int) *job.Job {
	j := &job.Job{Allocation: &job.Allocation{}}
	j.Memory, j.MemoryPer = 100, job.PerCPU
	for i, count := range cpus {
		share := job.Share{Node: "n" + strconv.Itoa(i), Memory: job.Megabytes(100 * count), Tasks: count}
		for cpu := range count {
			share.CPUs = append(share.CPUs, 2*cpu)
		}
		share.GRES = []job.Grant{{Name: job.GPU, Count: 2, Devices: []int{1, 3}}}
		j.Allocation.Shares = append(j.Allocation.Shares, share)
	}
	return j
}

func randomShape(r *rand.Rand) *job.StepShape {
	shape := &job.StepShape{Exact: r.IntN(4) > 0}
	shape.Tasks, shape.CPUsPerTask, shape.MinNodes, shape.MaxNodes = r.IntN(6), r.IntN(3), r.IntN(2), r.IntN(4)
	shape.Distribution = &job.Distribution{Nodes: []job.Method{job.Block, job.Cyclic, job.Plane}[r.IntN(3)], PlaneSize: 2}
	if r.IntN(3) == 0 {
		shape.Memory, shape.MemoryPer = job.Megabytes(1+r.IntN(300)), job.PerNode
	}
	if r.IntN(3) == 0 {
		per := []job.Scope{job.PerNode, job.PerTask, job.PerJob}[r.IntN(3)]
		shape.GRES = []job.GRESRequest{{Name: job.GPU, Count: 1 + r.Int64N(2), Per: per}}
	}
	if r.IntN(5) == 0 {
		shape.NodeList = "n" + strconv.Itoa(r.IntN(3))
	}
	return shape
}

func checkDisjoint(t *testing.T, leases []*Lease) {
	type unit struct {
		node, kind string
		number     int
	}
	seen := map[unit]bool{}
	claim := func(node, kind string, numbers []int) {
		for _, number := range numbers {
			if seen[unit{node, kind, number}] {
				t.Fatalf("%s %d of %s is held twice", kind, number, node)
			}
			seen[unit{node, kind, number}] = true
		}
	}
	for _, lease := range leases {
		for _, share := range lease.Shares {
			claim(share.Node, "CPU", share.CPUs)
			claim(share.Node, "GPU", GPUsOf(share))
		}
	}
}

func TestStepsNeverShareAndBusyOnesStartInTheEnd(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		pool := NewPool(jobOn(1+r.IntN(6), 1+r.IntN(6), 1+r.IntN(6)), true)
		var leases []*Lease
		for range 40 {
			shape := randomShape(r)
			lease, err := pool.Allocate(shape)
			for errors.Is(err, job.ErrNodesBusy) {
				if len(leases) == 0 {
					t.Fatalf("seed %d: %+v waits for nothing", seed, shape)
				}
				pool.Release(leases[0])
				leases = leases[1:]
				lease, err = pool.Allocate(shape)
			}
			if err != nil {
				continue
			}
			if shape.Tasks > 0 && len(lease.Tasks) != shape.Tasks || slices.ContainsFunc(lease.Shares, func(s job.Share) bool { return s.Tasks == 0 }) {
				t.Fatalf("seed %d: %+v got %+v", seed, shape, lease.Shares)
			}
			leases = append(leases, lease)
			checkDisjoint(t, leases)
		}
	}
}

func TestTheOpenClusterChecksStepsAgainstWhatWasAsked(t *testing.T) {
	j := jobOn(4)
	j.GRES = []job.GRESRequest{{Name: job.GPU, Type: "h100", Count: 4, Per: job.PerNode}}
	pool := NewPool(j, true)
	shape := &job.StepShape{Resources: job.Resources{Tasks: 4, GRES: []job.GRESRequest{{Name: job.GPU, Count: 1, Per: job.PerTask}}}}
	shape.GPUBind = "per_task:1"
	lease, err := pool.Allocate(shape)
	if err != nil {
		t.Fatal(err)
	}
	for rank, want := range []int{1, 3, 1, 3} {
		if got := lease.Tasks[rank].GPUs; !slices.Equal(got, []int{want}) {
			t.Errorf("task %d sees %v, want %d", rank, got, want)
		}
	}
	shape.GRES[0].Count = 2
	if _, err := pool.Allocate(shape); err == nil || errors.Is(err, job.ErrNodesBusy) {
		t.Errorf("twice the job's GPUs gave %v", err)
	}
}

func TestOnlyTheOpenClusterRefusesWhatSlurmWouldLetWaitForEver(t *testing.T) {
	shape := &job.StepShape{Resources: job.Resources{Tasks: 1, Memory: 5000, MemoryPer: job.PerNode}}
	for open, want := range map[bool]error{false: job.ErrNodesBusy, true: job.ErrTaskMemory} {
		if _, err := NewPool(jobOn(4), open).Allocate(shape); !errors.Is(err, want) {
			t.Errorf("open %t: got %v, want %v", open, err, want)
		}
	}
}

func TestTooManyTasks(t *testing.T) {
	shape := &job.StepShape{Resources: job.Resources{CPUsPerTask: 1, MinNodes: 2}}
	if _, err := NewPool(jobOn(6000, 6000), false).Allocate(shape); !errors.Is(err, job.ErrTaskCount) {
		t.Errorf("got %v", err)
	}
}

// FuzzAllocate holds the pool to what any client may send.
func FuzzAllocate(f *testing.F) {
	f.Add(3, 1, 0, 0, 0, int64(1), uint8(1), "n[0-1]", "verbose,map_gpu:1*2,3", "mask_cpu:0x5,f", uint8(0))
	f.Add(-1, 1<<40, 2, 3, -5, int64(1<<50), uint8(4), "n1,n0,n1", "per_task:99999999999", "cores", uint8(255))
	f.Fuzz(func(t *testing.T, tasks, cpus, nodes, perGPU, relative int, gpus int64, per uint8, list, gpuBind, cpuBind string, flags uint8) {
		shape := &job.StepShape{GPUBind: gpuBind, CPUBind: cpuBind, Exact: flags&1 != 0, Launcher: flags&2 != 0}
		shape.Tasks, shape.CPUsPerTask, shape.MinNodes, shape.TasksPerGPU, shape.NodeList = tasks, cpus, nodes, perGPU, list
		shape.GRES, shape.Overcommit = []job.GRESRequest{{Name: job.GPU, Count: gpus, Per: job.Scope(per)}}, flags&4 != 0
		if flags&8 != 0 {
			shape.Relative = &relative
		}
		if flags&16 != 0 {
			shape.Distribution = &job.Distribution{Nodes: []job.Method{job.Arbitrary, job.Plane}[flags>>5&1], PlaneSize: relative}
		}
		if flags&48 == 32 {
			shape.Distribution = &job.Distribution{Pack: job.Yes}
		}
		if flags&128 != 0 {
			shape.CPUsPerGPU, shape.TasksPerGPU, shape.MaxNodes = perGPU, 0, relative
		}
		lease, err := NewPool(jobOn(4, 2+2*(tasks&1)), flags&64 != 0).Allocate(shape)
		if err != nil {
			return
		}
		if len(lease.Tasks) == 0 || len(lease.Tasks) > job.MaxStepTasks {
			t.Fatalf("%d tasks", len(lease.Tasks))
		}
		for rank, place := range lease.Tasks {
			if len(place.CPUs) == 0 {
				t.Fatalf("task %d has no CPU", rank)
			}
		}
	})
}
