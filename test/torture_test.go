package test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sloop/spool/wire"
	"sloop/test/harness"
)

var (
	tortureKills = flag.Int("kills", 30, "how many processes TestTorture kills")
	tortureSeed  = flag.Uint64("seed", 1, "the seed of TestTorture")
)

// tortureJob logs each attempt's start and end, and exits with its first argument.
const tortureJob = `#!/bin/sh
attempt="$SLURM_JOB_ID.${SLURM_RESTART_COUNT:-0}"
echo "start $attempt" >>log
case $2 in
step) srun true ;;
linger) setsid sleep 999 & sleep 0.1 ;;
requeue) [ -n "$SLURM_RESTART_COUNT" ] || { scontrol requeue "$SLURM_JOB_ID"; sleep 999; } ;;
esac
echo "end $attempt" >>log
exit "$1"
`

// promise is a job whose id was printed.
type promise struct {
	name        string
	tasks, exit int
}

type torture struct {
	box      *harness.Box
	mu       sync.Mutex
	promises map[string]promise
	// hit counts the supervisors killed: each may cost one job.
	hit int
}

// TestTorture runs a mixed workload while dispatchers, supervisors and commands
// are killed at random moments.
func TestTorture(t *testing.T) {
	t.Parallel()
	run := &torture{box: harness.New(t).With("SLOOP_CPUS=4"), promises: map[string]promise{}}
	run.box.WriteFile(run.box.Conf, "[cluster]\nmin_job_age = \"1s\"\n")
	run.box.WriteFile("job.sh", tortureJob)

	done := make(chan struct{})
	var submitters sync.WaitGroup
	for n := range uint64(2) {
		submitters.Go(func() { run.submitUntil(done, rand.New(rand.NewPCG(*tortureSeed, n+1))) })
	}
	run.kill(*tortureKills, rand.New(rand.NewPCG(*tortureSeed, 0)))
	close(done)
	submitters.Wait()

	run.box.Await("squeue -h -o '%i %T %r'", "")
	run.checkRecords()
	run.checkNothingLeaks()
}

func (r *torture) submitUntil(done <-chan struct{}, random *rand.Rand) {
	var previous string
	for {
		select {
		case <-done:
			return
		default:
		}
		p := promise{name: "j" + strconv.FormatUint(random.Uint64(), 36), tasks: 1, exit: random.IntN(3)}
		args := []string{"--parsable", "-J", p.name, "-o", "/dev/null"}
		switch random.IntN(6) {
		case 0:
			args, p.tasks = append(args, "-a", "1-4%2"), 4
		case 1:
			if previous != "" {
				args = append(args, "-d", "afterany:"+previous)
			}
		case 2:
			args = append(args, "--wait") // which also keeps the queue short
		}
		kind := []string{"plain", "plain", "step", "linger", "requeue"}[random.IntN(5)]
		output, _ := r.box.Command("sbatch", append(args, "job.sh", strconv.Itoa(p.exit), kind)...).Output() // it may be killed
		if id, printed := strings.CutSuffix(string(output), "\n"); printed {
			r.mu.Lock()
			if _, reused := r.promises[id]; reused {
				r.box.T.Errorf("the id %s was printed twice", id)
			}
			r.promises[id], previous = p, id
			r.mu.Unlock()
		}
	}
}

func (r *torture) kill(count int, random *rand.Rand) {
	names := []string{wire.DispatcherName, wire.DispatcherName, wire.SupervisorName, "sbatch"}
	for killed := 0; killed < count; {
		// The pause picks the moment. Nothing is being waited for.
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		name := names[random.IntN(len(names))]
		if victims := r.box.Named(name); len(victims) > 0 {
			victims[random.IntN(len(victims))].Kill()
			killed++
			if name == wire.SupervisorName {
				r.hit++
			}
		}
	}
}

func (r *torture) checkRecords() {
	t := r.box.T
	logged := map[string]int{}
	for line := range strings.Lines(r.box.ReadFile("log")) {
		logged[strings.TrimSpace(line)]++
		if logged[strings.TrimSpace(line)] > 1 {
			t.Errorf("an attempt ran twice: %s", line)
		}
	}
	tasks, families, rawIDs, lost := map[string]int{}, map[string]string{}, map[string]bool{}, 0
	for row := range strings.Lines(r.box.Run("sacct -nXP -S 2000-01-01 -o JobID,JobIDRaw,Restarts,JobName,State,ExitCode")) {
		field := strings.Split(strings.TrimSpace(row), "|")
		family, _, _ := strings.Cut(field[0], "_")
		attempt, name, state := field[1]+"."+field[2], field[3], field[4]
		if rawIDs[field[1]] || families[name] != "" && families[name] != family {
			t.Errorf("an id was reused, or a job queued twice: %s", row)
		}
		rawIDs[field[1]], families[name] = true, family
		tasks[family]++
		p, promised := r.promises[family]
		switch {
		case promised && p.name != name:
			t.Errorf("%s is not the job %s that was promised", row, p.name)
		case state == "NODE_FAIL":
			lost++
		case logged["end "+attempt] != 1 || (state == "COMPLETED") != (field[5] == "0:0") || !slices.Contains([]string{"COMPLETED", "FAILED"}, state):
			t.Errorf("the state is not true: %s", row)
		case promised && field[5] != fmt.Sprintf("%d:0", p.exit):
			t.Errorf("the exit code is not %d: %s", p.exit, row)
		}
	}
	for id, p := range r.promises {
		if tasks[id] != p.tasks {
			t.Errorf("job %s has %d records, not %d", id, tasks[id], p.tasks)
		}
	}
	if lost > r.hit {
		t.Errorf("%d jobs ended NODE_FAIL, for %d supervisors killed", lost, r.hit)
	}
	t.Logf("%d kills, %d of supervisors; %d jobs, of which %d ended NODE_FAIL", *tortureKills, r.hit, len(rawIDs), lost)
}

func (r *torture) checkNothingLeaks() {
	r.box.Expect("sinfo -h -o %C", "0/4/0/4")
	awaitGone(r.box, "sleep", "srun", wire.SupervisorName)
	var homes []os.DirEntry
	if !harness.Eventually(func() bool { homes, _ = os.ReadDir(r.box.Spool + "/run"); return len(homes) == 0 }) {
		r.box.T.Errorf("supervisors' directories are left: %v", homes)
	}
}
