package accounting_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"sloop/compat/accounting"
	"sloop/compat/job"
)

const noon = job.Time(1_800_014_400_000) // 2027-01-15T12:00:00Z

func at(minutes job.Span) job.Time { return noon.Add(minutes * job.Minute) }

// finished waited from 10:00, and ran two tasks on two nodes from 10:30 to 11:00.
func finished() *job.Job {
	shares := []job.Share{{Node: "a1", CPUs: []int{0}, Memory: 512, Tasks: 1}, {Node: "a2", CPUs: []int{0}, Memory: 512, Tasks: 1}}
	usage := job.Usage{UserCPU: 15 * job.Minute, PeakMemory: 256 << 20, MaxRSS: 200 << 20, MaxTask: 1, DiskRead: 3 << 20, DiskWritten: 1 << 20}
	usage.Spreads = &job.Spreads{}
	for rank, read := range []int64{1 << 20, 2 << 20} {
		usage.Spreads.Read.Add(rank, read)
		usage.Spreads.Resident.Add(rank, 100*read)
		usage.Spreads.CPU.Add(rank, int64(10-5*rank)*int64(job.Minute))
	}
	return &job.Job{
		ID: 7, State: job.Completed, Owner: job.Owner{User: "ada", Group: "lab"},
		SubmitTime: at(-120), EligibleTime: at(-120), StartTime: at(-90), EndTime: at(-60),
		Allocation: &job.Allocation{Shares: shares},
		Steps:      []*job.Step{{State: job.Completed, StartTime: at(-90), EndTime: at(-60), Shares: shares, Usage: usage}},
	}
}

func view() *accounting.View {
	return &accounting.View{Now: noon, Site: &accounting.Site{Cluster: "test"}}
}

func TestWindow(t *testing.T) {
	for _, c := range []struct {
		window accounting.Window
		state  job.State
		found  bool
	}{
		{accounting.Window{}, "", true},
		{accounting.Window{Start: at(-59)}, "", false},
		{accounting.Window{End: at(-121)}, "", false},
		{accounting.Window{}, job.Completed, false},
		{accounting.Window{Start: at(-70), End: noon}, job.Completed, true},
		{accounting.Window{Start: at(-70)}, job.Running, true},
		{accounting.Window{Start: at(-70)}, job.Pending, false},
		{accounting.Window{Start: at(-100)}, job.Pending, true},
	} {
		filter := accounting.Filter{Window: c.window}
		if c.state != "" {
			filter.States = []job.State{c.state}
		}
		filter.FillWindow(noon.Time().In(time.UTC))
		if found := slices.Collect(filter.Rows(finished(), view())) != nil; found != c.found {
			t.Errorf("%+v: found is %t", c, found)
		}
	}
}

func TestUsage(t *testing.T) {
	j, table := finished(), accounting.Fields()
	for name, want := range map[string]string{
		"MaxRSS": "200M", "AveRSS": "128M", "MaxRSSNode": "a2", "TotalCPU": "15:00.000", "AveCPU": "00:07:30",
		"AveDiskRead": "1.50M", "AveDiskWrite": "0.50M", "CPUTime": "01:00:00",
		"MaxDiskRead": "2M", "MaxDiskReadNode": "a2", "MinCPU": "00:05:00", "MinCPUTask": "1",
		"TRESUsageInTot": "cpu=00:15:00,energy=0,fs/disk=3M,mem=256M,pages=0,vmem=0",
	} {
		if got := string(table.ByName(name).Value(nil, accounting.Row{Job: j, Step: j.Steps[0], View: view()})); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestEfficiency(t *testing.T) {
	const want = `Job ID: 7
Cluster: test
User/Group: ada/lab
State: COMPLETED (exit code 0)
Nodes: 2
Cores per node: 1
CPU Utilized: 00:15:00
CPU Efficiency: 25.00% of 01:00:00 core-walltime
Job Wall-clock time: 00:30:00
Memory Utilized: 256.00 MB
Memory Efficiency: 25.00% of 1.00 GB (512.00 MB/node)
The task which had the largest memory consumption differs by 156.25% from the average task max memory consumption
`
	var got strings.Builder
	accounting.WriteEfficiency(&got, accounting.Row{Job: finished(), View: view()})
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func FuzzParseRefs(f *testing.F) {
	for _, seed := range []string{"1,2_3.batch,4+1", "1_[1-2]", "1.", "1_", "0", "1.TBD+1", "1_99999999999", job.SLUID(77, 2)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		refs, _ := accounting.ParseRefs(list)
		for _, ref := range refs {
			again, err := accounting.ParseRefs(ref.String())
			if err != nil || len(again) != 1 || again[0].String() != ref.String() {
				t.Fatalf("%q gives %s, which reads back as %v, %v", list, ref, again, err)
			}
		}
	})
}

// FuzzQuery stands for a client that sends the dispatcher anything.
func FuzzQuery(f *testing.F) {
	f.Add([]byte(`{"Format":"ALL","Window":{"End":1900000000000},"Truncate":true,"Units":{"Scale":3}}`))
	f.Add([]byte(`{"Format":"ALL%1","Window":{"End":1900000000000},"Tasks":-5,"Units":{"Scale":200},"TimeFormat":"%s"}`))
	f.Add([]byte(`{"Format":"JobID","Refs":[{"ID":8,"Tasks":[{}]},{"ID":7,"Step":0}],"States":["SUSPENDED"],"EachTask":true}`))
	f.Fuzz(func(_ *testing.T, request []byte) {
		var q accounting.Query
		if json.Unmarshal(request, &q) != nil {
			return
		}
		array := &job.Job{ID: 8, ArrayID: 8, Unsplit: true, ArrayTasks: job.Single(3), State: job.Pending, EligibleTime: noon}
		site := &accounting.Site{Association: func(*job.Job) int { return 1 }}
		_ = q.Write(bufio.NewWriter(io.Discard), q.View(noon.Time(), site), func(visit func(*job.Job) error) error {
			return errors.Join(visit(finished()), visit(array))
		})
	})
}
