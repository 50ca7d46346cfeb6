//go:build linux

package test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"sloop/test/harness"
	"sloop/test/load"
)

// The test binary doubles as the program that makes loads.
func init() { load.Main() }

// limitsBox is the current user's, so that it gets the runner that this user would.
// In it, `$LOAD ...` makes a load.
func limitsBox(t *testing.T) *harness.Box {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return harness.NewAs(t, harness.CurrentUser(t)).With("LOAD="+self+" load", "SLOOP_CPUS=4")
}

const jobState = "sacct -nXP -o state -j "

func TestLimitsKillOnlyWhatPassesItsMemory(t *testing.T) {
	box := limitsBox(t)
	box.Run(`sbatch --mem=50M --wrap '$LOAD touch=20 && until [ -e go ]; do sleep 0.2; done'`)
	box.Try(`sbatch --wait --mem=50M --wrap '$LOAD touch=300'`)
	box.Run(`sbatch --wait --mem=50M --wrap '$LOAD reserve=16000 sleep=300ms'`)
	box.Run(`sbatch --wait --mem=400M --wrap 'srun --mem=50M $LOAD touch=300; echo went on'; touch go`)
	box.Await(jobState+"1,2,3", "COMPLETED\nOUT_OF_MEMORY\nCOMPLETED")
	box.Expect(`grep -c 'Detected 1 oom_kill event in StepId=2.batch' slurm-2.out`, "1")
	box.Expect(`sacct -nP -o state -j 4.batch,4.0; tail -1 slurm-4.out`, "COMPLETED\nOUT_OF_MEMORY\nwent on")
}

func TestLimitsCapAllJobsTogether(t *testing.T) {
	box := limitsBox(t)
	box.WriteFile(box.Conf, "[runner]\ntotal_memory = \"201M\"\n")
	box.Run(`sbatch --wrap '$LOAD touch=40 sleep=10m' && sbatch --no-requeue --wrap '$LOAD touch=180 sleep=10m'`)
	box.Await(jobState+"1,2", "RUNNING\nNODE_FAIL")
	box.Expect(`grep -c 'all jobs together' slurm-2.out; scancel 1`, "1")
}

func TestLimitsPinCPUs(t *testing.T) {
	box := limitsBox(t).With("SLOOP_CPUS=")
	all := box.Run("sinfo -h -o %c")
	box.Expect("srun -c 1 nproc; srun -c "+all+" nproc", "1\n"+all)
}

func TestLimitsMeasureATree(t *testing.T) {
	box := limitsBox(t)
	// Each load says when it is full, so that all three are measured together. The shell knows what they
	// and it have used, the cost of their exits included, which is large on an emulated CPU.
	box.Run(`sbatch --wrap 'for i in 1 2 3; do $LOAD touch=100 cpu=400ms mark=full$i until=go & done; wait; times >used'`)
	box.Await(`ls full? | wc -l`, "3")
	box.Run(`sstat -j 1.batch; touch go`)
	box.Await(jobState+"1", "COMPLETED")
	rss, cpu, _ := strings.Cut(box.Run(`sacct -nP --units=M -o maxrss,totalcpu -j 1.batch`), "|")
	megabytes, _ := strconv.ParseFloat(strings.TrimSuffix(rss, "M"), 64)
	used, _ := time.ParseDuration(strings.Replace(cpu, ":", "m", 1) + "s")
	var want time.Duration
	for text := range strings.FieldsSeq(box.Run("cat used")) {
		one, _ := time.ParseDuration(text)
		want += one
	}
	t.Logf("MaxRSS %s for 300M; TotalCPU %s for %s", rss, cpu, want)
	if megabytes < 255 || megabytes > 345 || want < time.Second || (used-want).Abs() > want*15/100 {
		t.Error("the usage is more than 15% off")
	}
}

func TestLimitsSuspendTheWholeJob(t *testing.T) {
	box := limitsBox(t)
	box.Run(`sbatch --wrap 'setsid sh -c "while :; do echo >>ticks; sleep 0.02; done" & sleep 999'`)
	box.Await("test -s ticks && echo ticking", "ticking")
	const ticksDuringAJob = `a=$(wc -c <ticks); srun sleep 0.3; [ $(wc -c <ticks) = $a ] && echo none || echo some`
	box.Run("scontrol suspend 1")
	box.Await(ticksDuringAJob, "none")
	box.Run("scontrol resume 1")
	box.Await(ticksDuringAJob, "some")
	box.Run("scontrol suspend 1 && scancel 1")
	box.Await("squeue -h", "")
}

func TestLimitsContainAFlood(t *testing.T) {
	box := limitsBox(t)
	box.WriteFile(box.Conf, "[runner]\nmax_processes = 30\n")
	box.Try(`sbatch --wait --wrap 'for i in $(seq 100); do sleep 999 & done; wait'`)
	box.Expect(jobState+"1", "FAILED")
	expectNothingLeft(box)
}

func TestLimitsLeaveNothingBehind(t *testing.T) {
	box := limitsBox(t)
	box.Run(`sbatch --wait --wrap 'setsid sleep 999 & (env -i KEEP="$HOME/" setsid sleep 999 &); srun sh -c "setsid sleep 999 >/dev/null 2>&1 &"'`)
	expectNothingLeft(box)

	box.Run(`sbatch --no-requeue --wrap 'setsid sleep 999 & echo $PPID >supervisor; sleep 999'`)
	box.Await(`test -s supervisor && kill -9 $(cat supervisor) && echo killed`, "killed")
	box.Await(jobState+"2", "NODE_FAIL")
	expectNothingLeft(box)
}

func TestLimitsLeaveNothingAfterManyJobs(t *testing.T) {
	box := limitsBox(t)
	box.Run(`sbatch --wait --array=1-200 -o /dev/null --wrap true`)
	box.Expect(jobState+"1 | uniq -c | xargs", "200 COMPLETED")
	expectNothingLeft(box)
}

// expectNothingLeft looks at all cgroups, so these tests do not run in parallel.
func expectNothingLeft(box *harness.Box) {
	box.T.Helper()
	if left := box.Named("sleep"); len(left) > 0 {
		box.T.Errorf("processes outlived their job: %v", left)
	}
	// Elsewhere than in the guest, they may be those of real jobs.
	if os.Getenv(inGuestVariable) != "" && !harness.Eventually(func() bool { return len(jobCgroups()) == 0 }) {
		box.T.Errorf("cgroups outlived their jobs: %v", jobCgroups())
	}
}

// inGuestVariable is set in the guest, to the directory of what was brought there.
const inGuestVariable = "SLOOP_IN_GUEST"

func jobCgroups() (found []string) {
	_ = filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(entry.Name(), "sloop-job") {
			found = append(found, path)
		}
		return nil // a cgroup may vanish meanwhile
	})
	return found
}
