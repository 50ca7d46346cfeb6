package queue_test

import (
	"bufio"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sloop/compat/job"
	"sloop/compat/queue"
	"sloop/compat/unit"
)

const now = job.Time(1_800_000_000_000)

func site() queue.Site {
	return queue.Site{
		Now: now, Cluster: "test", Hidden: []string{"secret"},
		HasNode:     func(string) bool { return true },
		Tier:        func(string) int { return 1 },
		Association: func(*job.Job) int { return 1 },
	}
}

func waiting(id job.ID, partition string) *job.Job {
	return &job.Job{
		ID: id, State: job.Pending, Priority: 1, SubmitTime: now, Reason: job.ReasonPriority, Owner: job.Owner{User: "ada"},
		Request: job.Request{Name: "wrap", Partitions: []string{partition}, TimeLimit: 60}, Asked: job.Size{CPUs: 1, Nodes: 1},
	}
}

// mixed is a running job, a waiting one, an array, and one in a hidden partition.
func mixed() []*job.Job {
	running, array := waiting(1, "batch"), waiting(3, "batch")
	shares := []job.Share{{Node: "node1", CPUs: []int{0}, Tasks: 1}}
	running.State, running.StartTime, running.Allocation = job.Running, now.Add(-job.Minute), &job.Allocation{Shares: shares}
	running.Steps = []*job.Step{{Name: "step", State: job.Running, StartTime: now, Shares: shares}}
	array.ArrayID, array.Unsplit, array.ArrayTasks = 3, true, job.Indices{{First: 0, Last: 12, Step: 2}}
	array.Array = &job.Array{Tasks: array.ArrayTasks, Throttle: 2}
	return []*job.Job{running, waiting(2, "batch"), array, waiting(4, "secret")}
}

func list(t *testing.T, q queue.Query, jobs []*job.Job) string {
	t.Helper()
	var text strings.Builder
	out := bufio.NewWriter(&text)
	if err := q.Write(out, q.Layout(), jobs, site()); err != nil {
		t.Fatal(err)
	}
	out.Flush()
	return text.String()
}

func TestSelection(t *testing.T) {
	for want, q := range map[string]queue.Query{
		"3_[0-12:2%2] 2 1":                  {},
		"4 3_[0-12:2%2] 2 1":                {Filter: queue.Filter{Hidden: true}},
		"4 3_[2,4]":                         {Filter: queue.Filter{Picks: []queue.Pick{{ID: 3, Task: new(uint32(2))}, {ID: 3, Task: new(uint32(4))}, {ID: 4}}}},
		"1 2 3_0 3_2 3_4 3_6 3_8 3_10 3_12": {Sort: "i", EachTask: true},
		"1 2 3_[0-12:2%2]":                  {Sort: "-S"},
		"1":                                 {Filter: queue.Filter{RunningOver: 30 * job.Second}},
		"1.0":                               {Steps: true},
	} {
		q.Format, q.NoHeader = "%i", true
		if got := strings.Join(strings.Fields(list(t, q, mixed())), " "); got != want {
			t.Errorf("%+v lists %q, want %q", q, got, want)
		}
	}
}

func TestOrderDoesNotDependOnInput(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, keys := range []string{"", "P,t,-p", "S,i", "N,-S", "-N,e", "u"} {
		q, jobs := queue.Query{Format: "%i", Sort: keys}, mixed()
		want := list(t, q, jobs)
		for range 10 {
			random.Shuffle(len(jobs), func(a, b int) { jobs[a], jobs[b] = jobs[b], jobs[a] })
			if got := list(t, q, jobs); got != want {
				t.Fatalf("sorting by %q gives %q, and also %q", keys, want, got)
			}
		}
	}
}

// The command sends its zone only for the fields that say that they need it.
func TestEveryDateAsksForTheZone(t *testing.T) {
	j := mixed()[0]
	j.EligibleTime, j.Deadline, j.PreemptTime = now, now, now
	for _, name := range queue.JobFields().Names() {
		q := queue.Query{Format: name + ":", ByName: true}
		inUTC := list(t, q, []*job.Job{j})
		q.Zone = unit.ZoneOfRule("EST5")
		if differs := list(t, q, []*job.Job{j}) != inUTC; differs != q.Layout().ShowsDates() {
			t.Errorf("%s: depending on the zone is %t, but ShowsDates is not", name, differs)
		}
	}
}

// FuzzQuery stands for a client that sends the dispatcher anything.
func FuzzQuery(f *testing.F) {
	f.Add("%all", "P,-S", "relative", []byte(unit.ZoneOfRule("CET-1CEST,M3.5.0,M10.5.0/3")), uint8(0))
	f.Add("%S", "N", "%999999999999Y", []byte("TZif"), uint8(2))
	f.Add(strings.Join(queue.JobFields().Names(), ","), "z", "", []byte{}, uint8(1|8))
	f.Add(strings.Join(queue.StepFields().Names(), ","), "M", "", []byte{}, uint8(1|2))
	f.Fuzz(func(t *testing.T, format, keys, dates string, zone []byte, flags uint8) {
		q := queue.Query{
			Format: format, Sort: keys, TimeFormat: dates, Zone: zone,
			ByName: flags&1 != 0, Steps: flags&2 != 0, EachTask: flags&4 != 0, OnlyState: flags&8 != 0,
		}
		jobs := mixed()
		tasks := slices.Clone(jobs[2].ArrayTasks)
		list(t, q, jobs)
		if !slices.Equal(tasks, jobs[2].ArrayTasks) {
			t.Fatal("the listing changed a record")
		}
	})
}

func BenchmarkDefaultListing(b *testing.B) {
	jobs := make([]*job.Job, 2000)
	for i := range jobs {
		jobs[i] = waiting(job.ID(i+1), []string{"batch", "debug"}[i%2])
		jobs[i].Priority = uint32(i % 3)
	}
	q := queue.Query{Format: "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R", Sort: "P,t,-p"}
	out := bufio.NewWriterSize(io.Discard, 32<<10)
	for b.Loop() {
		if err := q.Write(out, q.Layout(), jobs, site()); err != nil {
			b.Fatal(err)
		}
	}
}
