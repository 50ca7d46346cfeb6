package test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"sloop/compat/job"
	"sloop/spool/layout"
	"sloop/spool/store"
	"sloop/spool/wire"
	"sloop/test/harness"
)

// atScale runs a benchmark at a tenth of its size, and at its size.
func atScale(b *testing.B, size int, run func(b *testing.B, box *harness.Box, size int)) {
	for _, size := range []int{size / 10, size} {
		b.Run(strconv.Itoa(size), func(b *testing.B) { run(b, benchBox(b), size) })
	}
}

// statusField reads a number from a file such as /proc/PID/status.
func statusField(path, name string) (number float64) {
	text, _ := os.ReadFile(path) // a thread that has ended counts for nothing
	_, rest, _ := strings.Cut(string(text), "\n"+name+":")
	_, _ = fmt.Sscan(rest, &number)
	return number
}

func reportMemory(b *testing.B, box *harness.Box, field, what string) {
	b.ReportMetric(statusField(fmt.Sprintf("/proc/%d/status", dispatcherOf(box).PID), field)/1024, what+"-MB")
}

// submitter queues jobs as sbatch would, without a process for each.
func submitter(box *harness.Box) func(job.Request) job.ID {
	box.Run("sinfo")
	client := &wire.Client{Spool: layout.Spool(box.Spool), Passive: true}
	return func(request job.Request) job.ID {
		request.WorkDir, request.SubmitDir, request.Stdout = box.Work, box.Work, os.DevNull
		request.SubmitLine = "sbatch -o /dev/null --job-name " + request.Name + " job.sh"
		receipt, err := wire.Submit.Do(client, &wire.Submission{
			Components: []job.Request{request},
			Payload:    &job.Payload{Script: []byte("#!/bin/sh\n# " + request.Name), Environment: job.PackEnvironment(box.Env)},
		})
		if err != nil {
			box.T.Fatal(err)
		}
		return receipt.ID
	}
}

func BenchmarkScaleArray(b *testing.B) {
	atScale(b, 20_000, func(b *testing.B, box *harness.Box, size int) {
		report(b, timed(box, "sbatch", "-W", "-a", fmt.Sprintf("1-%d", size), "-o", os.DevNull, "--wrap", "echo >>done"), "all")
		box.Expect("wc -l <done", strconv.Itoa(size))
		reportMemory(b, box, "VmHWM", "peak")
	})
}

const twoPartitions = `
[[nodes]]
names = "n[1-4]"
cpus = 8
memory = "64G"
[[nodes]]
names = "free"
cpus = 1
memory = "1G"
[[partitions]]
name = "full"
nodes = "n[1-4]"
default = true
[[partitions]]
name = "free"
nodes = "free"
`

// BenchmarkScalePending times a job on a free node, beside a long queue for the others.
func BenchmarkScalePending(b *testing.B) {
	atScale(b, 100_000, func(b *testing.B, box *harness.Box, size int) {
		box.WriteFile(box.Conf, twoPartitions)
		box.Run("sbatch -N 4 --exclusive -t 600 -o /dev/null --wrap 'exec sleep 9999'")
		roundtrip := func() time.Duration {
			return timed(box, "sbatch", "-W", "-p", "free", "-o", os.DevNull, "--wrap", "true")
		}
		report(b, median(51, roundtrip), "empty")
		submit, random := submitter(box), rand.New(rand.NewPCG(1, 1))
		for i := range size {
			request := job.Request{Name: "job" + strconv.Itoa(i), TimeLimit: job.Minutes(1 + random.IntN(600))}
			request.MinNodes, request.CPUsPerTask = 1+random.IntN(4), 1+random.IntN(8)
			request.Memory, request.MemoryPer = job.Megabytes(1+random.IntN(60))<<10, job.PerNode
			submit(request)
		}
		report(b, median(51, roundtrip), "full")
		report(b, median(3, func() time.Duration { return timed(box, "squeue") }), "squeue")
		reportMemory(b, box, "VmHWM", "peak")
		box.Run("sloop stop")
		report(b, timed(box, "sinfo"), "restart")
		report(b, timed(box, "scancel", "--me"), "scancel")
	})
}

// BenchmarkScaleGraph gives each job up to three parents, and the last job all the others.
func BenchmarkScaleGraph(b *testing.B) {
	atScale(b, 10_000, func(b *testing.B, box *harness.Box, size int) {
		submit, random := submitter(box), rand.New(rand.NewPCG(1, 1))
		began := time.Now()
		all := &job.Dependency{Conditions: []job.Condition{{Type: job.AfterOK, Job: submit(job.Request{Name: "root", StartHeld: true})}}}
		for count := 1; count < size-1; count++ {
			parents := &job.Dependency{}
			for range 3 {
				parents.Conditions = append(parents.Conditions, job.Condition{Type: job.AfterOK, Job: job.ID(1 + random.IntN(count))})
			}
			all.Conditions = append(all.Conditions, job.Condition{Type: job.AfterOK, Job: submit(job.Request{Name: "node", Dependency: parents})})
		}
		last := submit(job.Request{Name: "last", Dependency: all})
		report(b, time.Since(began), "submit")
		report(b, timed(box, "bash", "-c", "scontrol release 1 & sbatch -W -o /dev/null --wrap true -d afterok:"+last.String()), "run")
		reportMemory(b, box, "VmHWM", "peak")
	})
}

func BenchmarkScaleClients(b *testing.B) {
	atScale(b, 64, func(b *testing.B, box *harness.Box, size int) {
		report(b, timed(box, "bash", "-c", fmt.Sprintf("for c in $(seq %d); do for i in $(seq 50); do sbatch -H --wrap true; done & done; wait", size)), "all")
		box.Expect("squeue -h | wc -l", strconv.Itoa(50*size))
	})
}

func BenchmarkScaleRunning(b *testing.B) {
	atScale(b, 1000, func(b *testing.B, box *harness.Box, size int) {
		box.WriteFile(box.Conf, fmt.Sprintf("[[nodes]]\nnames = \"n[1-%d]\"\ncpus = 10\nmemory = \"10G\"\n", size/10))
		report(b, timed(box, "bash", "-c", fmt.Sprintf(
			`sbatch -a 1-%d --mem=100M -o /dev/null --wrap 'echo >>up; exec sleep 9999'; until [ "$(cat up 2>/dev/null | wc -l)" = %[1]d ]; do sleep 0.05; done`, size)), "start")
		reportMemory(b, box, "VmHWM", "peak")
		var total float64
		for _, supervisor := range box.Named(wire.SupervisorName) {
			total += statusField(fmt.Sprintf("/proc/%d/smaps_rollup", supervisor.PID), "Pss")
		}
		b.ReportMetric(total/1024/float64(size), "supervisor-MB")
		report(b, timed(box, "bash", "-c", "scancel 1"+drain), "cancel")
	})
}

// fillHistory archives copies of job 1, a thousand a day up to the day before yesterday.
func fillHistory(box *harness.Box, count int) {
	spool, state, err := store.Open(layout.Spool(box.Spool).Data())
	for first := 2; first <= count && err == nil; first += 1000 {
		var batch []*job.Job
		for id := first; id < first+1000; id++ {
			j := state.Jobs[1].Clone()
			age := job.Day * job.Span(2+(count-first)/1000)
			j.ID, j.SubmitTime, j.EligibleTime = job.ID(id), j.SubmitTime.Add(-age), j.EligibleTime.Add(-age)
			j.StartTime, j.EndTime, state.Meta.LastID = j.StartTime.Add(-age), j.EndTime.Add(-age), j.ID
			batch = append(batch, j)
		}
		err = spool.Archive(batch)
	}
	if err == nil {
		defer spool.Close()
		err = spool.Rewrite(state)
	}
	if err != nil {
		box.T.Fatal(err)
	}
}

func BenchmarkScaleHistory(b *testing.B) {
	measure := func(b *testing.B, box *harness.Box, size int) {
		box.Run("sbatch -W --wrap true; sloop stop")
		fillHistory(box, size)
		report(b, median(11, func() time.Duration { box.Run("sloop stop"); return timed(box, "squeue") }), "first")
		report(b, median(21, func() time.Duration { return timed(box, "sacct", "-j", strconv.Itoa(1+size/2)) }), "one")
		report(b, median(21, func() time.Duration { return timed(box, "sacct") }), "today")
		// The shell reports the peak of sacct alone, which ours would hide.
		began := time.Now()
		peak, err := strconv.ParseFloat(box.Run(`sacct -S 2000-01-01 >/dev/null & while kb=$(grep -s VmHWM /proc/$!/status); do peak=$kb; sleep 0.01; done; echo 0${peak//[^0-9]}`), 64)
		if err != nil {
			b.Fatal(err)
		}
		report(b, time.Since(began), "listing")
		b.ReportMetric(peak/1024, "sacct-MB")
		reportMemory(b, box, "VmHWM", "peak")
	}
	b.Run("0", func(b *testing.B) { measure(b, benchBox(b), 0) })
	atScale(b, 1_000_000, measure)
}

// BenchmarkScaleIdle counts the dispatcher's wake-ups in ten quiet seconds.
func BenchmarkScaleIdle(b *testing.B) {
	box := benchBox(b)
	box.Run("sbatch --exclusive --wrap 'exec sleep 9999'; for i in $(seq 100); do sbatch --wrap true; done; sbatch -b tomorrow --wrap true")
	wakeUps := func() (count float64) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", dispatcherOf(box).PID)) // the pattern is valid
		for _, thread := range threads {
			count += statusField(thread, "voluntary_ctxt_switches")
		}
		return count
	}
	time.Sleep(10 * time.Second)
	before := wakeUps()
	time.Sleep(10 * time.Second)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(wakeUps()-before, "wake-ups")
	reportMemory(b, box, "VmRSS", "resident")
}
