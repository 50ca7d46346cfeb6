package test

import (
	"fmt"
	"testing"
	"time"

	"sloop/spool/wire"
	"sloop/test/harness"
)

func TestBinaryReplacedUnderRunningJobs(t *testing.T) {
	t.Parallel()
	box := withOwnBinary(harness.New(t))
	box.Run(fmt.Sprintf(`sbatch --wrap 'touch up; %s; srun echo step; exit 3'; sbatch -d afterany:1 --wrap true`, waitFor("go")))
	box.Await("ls up", "up")
	old := dispatcherOf(box)
	installNewer(box, "bin/sloop")
	box.Expect("squeue -h -S i -o %T | paste -sd,", "RUNNING,PENDING")
	if !harness.Eventually(func() bool { now := box.Named(wire.DispatcherName); return len(now) == 1 && now[0].PID != old.PID }) {
		t.Error("the old dispatcher stayed")
	}
	box.Await("touch go; sacct -nXP -o State,ExitCode | paste -sd,", "FAILED|3:0,COMPLETED|0:0")
	box.Expect("cat slurm-1.out", "step")
}

// Here the first command of the new binary comes from inside a job, whose supervisor is the old one.
func TestJobsOwnCommandMeetsTheUpgrade(t *testing.T) {
	t.Parallel()
	for name, upgrade := range map[string]struct{ target, command string }{
		"in place":  {"bin/sloop", "squeue"},
		"elsewhere": {"other", "./other squeue"},
	} {
		t.Run(name, func(t *testing.T) {
			box := withOwnBinary(harness.New(t))
			box.Run(fmt.Sprintf(`sbatch --wrap 'touch up; %s; %s -h -o %%T >seen; sleep 999'`, waitFor("go"), upgrade.command))
			box.Await("ls up", "up")
			installNewer(box, upgrade.target)
			box.Await("touch go; cat seen", "RUNNING")
			box.Await(fmt.Sprintf("[ /proc/%d/exe -ef bin/sloop ] && echo same", awaitOneDispatcher(box).PID), "same")
		})
	}
}

func TestAWaitingCommandDoesNotBringTheOldBinaryBack(t *testing.T) {
	t.Parallel()
	box := withOwnBinary(harness.New(t))
	// A pending job has no supervisor that could start the next dispatcher.
	box.Run("{ sbatch -H -W --wrap 'exit 3'; echo $? >status; } >id 2>&1 &")
	box.Await("cat id", "Submitted batch job 1")
	installNewer(box, "bin/sloop")
	old := dispatcherOf(box)
	old.Kill()
	if !harness.Eventually(func() bool { now := box.Named(wire.DispatcherName); return len(now) == 1 && now[0].PID != old.PID }) {
		t.Fatal("no dispatcher was started")
	}
	box.Expect(fmt.Sprintf("[ /proc/%d/exe -ef bin/sloop ] && echo new", dispatcherOf(box).PID), "new")
	box.Await("scontrol release 1 2>/dev/null; cat status", "3")
}

func withOwnBinary(box *harness.Box) *harness.Box {
	box.Run(fmt.Sprintf("mkdir bin; cp -a %s/. bin/", harness.Bin(box.T)))
	return box.With("PATH=" + box.Work + "/bin:/usr/bin:/bin")
}

func installNewer(box *harness.Box, path string) {
	box.Run(fmt.Sprintf("cp bin/sloop new; touch -d @%d new; mv new %s", time.Now().Unix()+10, path))
}

func awaitOneDispatcher(box *harness.Box) harness.Process {
	harness.Eventually(func() bool { return len(box.Named(wire.DispatcherName)) == 1 })
	return dispatcherOf(box)
}
