package test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"sloop/test/harness"
)

// The benchmarks of this file time what users wait for: whole commands, with
// durability on. docs/performance.md has the method and the figures.

func benchBox(b *testing.B) *harness.Box { return harness.NewAs(b, harness.CurrentUser(b)) }

// timed runs a command, with its output thrown away.
func timed(box *harness.Box, command ...string) time.Duration {
	box.T.Helper()
	process := box.Command(command[0], command[1:]...)
	process.Stderr = os.Stderr
	began := time.Now()
	if err := process.Run(); err != nil {
		box.T.Fatalf("%v: %v", command, err)
	}
	return time.Since(began)
}

func median(runs int, measure func() time.Duration) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = measure()
	}
	slices.Sort(times)
	return times[runs/2]
}

func report(b *testing.B, took time.Duration, what string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(took.Microseconds())/1000, what+"-ms")
}

// drain is shell text that waits for the queue to empty.
const drain = `; while [ -n "$(squeue -h -o %A | head -1)" ]; do sleep 0.02; done`

func BenchmarkCommand(b *testing.B) {
	const queued = "sbatch -Q --exclusive -o /dev/null --wrap 'exec sleep 3600'; for i in $(seq 2 %d); do sbatch -Q -o /dev/null --wrap true; done"
	small, large := fmt.Sprintf(queued, 20), fmt.Sprintf(queued, 2000)
	const held = "salloc -Q --no-shell"
	const script = `printf '#!/bin/sh\n#SBATCH -c 2 --mem=1G -t 10\nsrun hostname\n' >job.sh`
	shell := func(text string) []string { return []string{"bash", "-c", text} }
	for _, c := range []struct {
		name, before string
		runs         int
		command      []string
	}{
		{"version", "", 101, []string{"sbatch", "--version"}},
		{"submit", "", 201, []string{"sbatch", "-H", "--wrap", "true"}},
		{"roundtrip", "", 51, []string{"sbatch", "-W", "-o", "/dev/null", "--wrap", "true"}},
		{"srun_alone", "", 51, []string{"srun", "true"}},
		{"step", held, 101, []string{"srun", "--jobid=1", "true"}},
		{"loop_200", "", 3, shell("for i in $(seq 200); do sbatch -o /dev/null --wrap 'echo >>done'; done" + drain)},
		{"array_200", "", 5, shell("sbatch -a 1-200 -o /dev/null --wrap 'echo >>done'" + drain)},
		{"chain_20", "", 5, shell("id=$(sbatch --parsable -o /dev/null --wrap true); for i in $(seq 19); do id=$(sbatch --parsable -d afterok:$id -o /dev/null --wrap true); done" + drain)},
		{"pipe_200M", "", 5, shell("srun head -c 200M /dev/zero | wc -c")},
		{"labelled_64x10000_lines", "", 5, []string{"srun", "-Q", "-n", "64", "-l", "seq", "10000"}},
		{"environment_1M", "for i in $(seq 10); do printf 'V%s=%0100000d\\0' $i 0; done >env", 21,
			[]string{"sbatch", "-W", "--export-file=env", "-o", "/dev/null", "--wrap", "true"}},
		{"sbcast_256M", held + "; head -c 256M /dev/urandom >big", 5, []string{"sbcast", "-f", "--jobid=1", "big", "copy"}},
		{"cp_256M", "head -c 256M /dev/urandom >big", 5, []string{"cp", "big", "copy"}},
		{"sinfo", small, 51, []string{"sinfo"}},
		{"sacctmgr", "", 51, []string{"sacctmgr", "show", "assoc"}},
		{"sstat", small, 51, []string{"sstat", "-a", "-j", "1"}},
		{"scontrol_show_job_1", small, 51, []string{"scontrol", "show", "job", "2"}},
		{"scontrol_show_job_2000", large, 11, []string{"scontrol", "show", "job"}},
		{"squeue_20", small, 51, []string{"squeue"}},
		{"squeue_2000", large, 21, []string{"squeue"}},
		{"squeue_json_20", small, 21, []string{"squeue", "--json"}},
		{"squeue_json_2000", large, 5, []string{"squeue", "--json"}},
		{"scancel_2000", large, 1, []string{"scancel", "--me", "-t", "pending"}},
		{"sacct_20", small, 51, []string{"sacct"}},
		{"sacct_2000", large + "; scancel --me", 11, []string{"sacct"}},
		{"check", script, 51, []string{"sloop", "check", "job.sh"}},
		{"run_true", "", 51, []string{"sloop", "run", "true"}},
		{"run_job", script, 21, shell("sloop run job.sh 2>&1")},
	} {
		b.Run(c.name, func(b *testing.B) {
			box := benchBox(b)
			box.Run("sinfo; " + c.before)
			report(b, median(c.runs, func() time.Duration { return timed(box, c.command...) }), "median")
		})
	}
}

func BenchmarkFirstCommand(b *testing.B) {
	report(b, median(21, func() time.Duration { return timed(benchBox(b), "sbatch", "-H", "--wrap", "true") }), "median")
}

// BenchmarkXargs is the floor for an array of trivial tasks: nothing is kept or enforced.
func BenchmarkXargs(b *testing.B) {
	for _, tasks := range []int{200, 2000, 20_000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			report(b, timed(benchBox(b), "bash", "-c", fmt.Sprintf("seq %d | xargs -P2 -I{} sh -c 'echo >>done'", tasks)), "all")
		})
	}
}
