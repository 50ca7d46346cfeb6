package test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sloop/spool/layout"
	"sloop/spool/store"
	"sloop/spool/wire"
	"sloop/test/harness"
)

// waitFor is a job's command that runs until the test makes a file.
func waitFor(name string) string { return "until [ -e " + name + " ]; do sleep 0.05; done" }

func dispatcherOf(box *harness.Box) harness.Process {
	box.T.Helper()
	found := box.Named(wire.DispatcherName)
	if len(found) != 1 {
		box.T.Fatalf("%d dispatchers are running", len(found))
	}
	return found[0]
}

func awaitGone(box *harness.Box, names ...string) {
	box.T.Helper()
	for _, name := range names {
		if !harness.Eventually(func() bool { return len(box.Named(name)) == 0 }) {
			box.T.Fatalf("still running: %v", box.Named(name))
		}
	}
}

func TestFiftyFirstCommandsStartOneDispatcher(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	ids := strings.Fields(box.Run("for i in $(seq 50); do sbatch --parsable -H --wrap true & done; wait"))
	slices.Sort(ids)
	if len(slices.Compact(ids)) != 50 {
		t.Errorf("the ids are %v", ids)
	}
	dispatcherOf(box)
	box.Expect("squeue -h | wc -l", "50")
}

func TestKilledDispatcherLosesNothing(t *testing.T) {
	t.Parallel()
	box := harness.New(t).With("SLOOP_CPUS=2")
	box.Run(fmt.Sprintf(`for i in 1 2 3 4 5; do sbatch --wrap "echo $i >>ran; %s; exit $i"; done`, waitFor("go")))
	box.Await("sort ran | paste -sd,", "1,2")
	first := dispatcherOf(box)
	first.Kill()
	// No command is run meanwhile: the supervisors must see the queue through.
	box.Await("touch go; sort ran | paste -sd,", "1,2,3,4,5")
	box.Await("sacct -nXP -o ExitCode | paste -sd,", "1:0,2:0,3:0,4:0,5:0")
	box.Expect("sort ran | paste -sd,", "1,2,3,4,5")
}

func TestJobEndsWhileTheDispatcherIsStopped(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(fmt.Sprintf(`sbatch --wrap 'touch up; %s; exit 7'; sbatch -d afternotok:1 --wrap 'touch after'`, waitFor("go")))
	box.Await("ls up", "up")
	box.Run("sloop stop; touch go")
	awaitGone(box, wire.SupervisorName, wire.DispatcherName)
	box.Expect("sacct -nP -j 1 -o State,ExitCode | paste -sd,", "FAILED|7:0,FAILED|7:0")
	box.Await("ls after", "after")
}

func TestCommandInAJobRevivesTheDispatcher(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(fmt.Sprintf(`sbatch --export=NONE --wrap 'touch up; %s; squeue -h -o %%T >seen'`, waitFor("go")))
	box.Await("ls up", "up")
	box.Run("sloop stop; touch go")
	box.Await("cat seen", "RUNNING")
}

func TestKilledSupervisorFailsItsJobAlone(t *testing.T) {
	t.Parallel()
	box := harness.New(t).With("SLOOP_CPUS=2")
	box.Run("sbatch --wrap 'setsid sleep 999 & touch up; wait'")
	box.Await("ls up", "up")
	victim := box.Named(wire.SupervisorName)[0]
	box.Run(fmt.Sprintf("sbatch --wrap '%s'", waitFor("go")))
	victim.Kill()
	box.Await("squeue -h -t all -S i -o %T | paste -sd,", "NODE_FAIL,RUNNING")
	box.Await("touch go; squeue -h -t all -j 2 -o %T", "COMPLETED")
	awaitGone(box, "sleep")
}

// reboot does to a box what a power cut and a new boot would.
func reboot(box *harness.Box) {
	box.Run("sloop stop")
	harness.Eventually(func() bool {
		left := box.Processes()
		slices.SortFunc(left, func(a, b harness.Process) int { return a.PID - b.PID }) // supervisors before their tasks
		for _, process := range left {
			process.Kill()
		}
		return len(left) == 0
	})
	spool, state, err := store.Open(layout.Spool(box.Spool).Data())
	if err == nil {
		defer spool.Close()
		state.Meta.Boot = "an earlier boot"
		err = spool.Append(&store.Change{Meta: &state.Meta})
	}
	if err != nil {
		box.T.Fatal(err)
	}
}

func TestRebootHoldsTheQueueUntilResume(t *testing.T) {
	t.Parallel()
	box := harness.New(t).With("SLOOP_CPUS=2")
	script := "--wrap 'echo $SLURM_JOB_ID >>ran; " + waitFor("go") + "'"
	box.Run(fmt.Sprintf("sbatch %s; sbatch --requeue %[1]s; sbatch %[1]s; sbatch -H %[1]s", script))
	box.Await("sort ran | paste -sd,", "1,2")
	reboot(box)
	box.Expect("touch go; squeue -h -t all -S i -o '%T %r' | paste -sd,",
		"NODE_FAIL NodeDown,PENDING HeldAfterReboot,PENDING HeldAfterReboot,PENDING JobHeldUser")
	box.Expect("sloop resume", "Jobs released: 2")
	box.Await("squeue -h -t all -S i -o %T | paste -sd,", "NODE_FAIL,COMPLETED,COMPLETED,PENDING")
	box.Expect("sort ran | paste -sd,", "1,2,2,3")
}

func TestDeletingTheSpoolEndsEverything(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run("sbatch --wrap 'touch up; exec sleep 999'")
	box.Await("ls up", "up")
	box.Await("rm -rf $SLOOP_SPOOL; ls $SLOOP_SPOOL", "")
	awaitGone(box, wire.DispatcherName, wire.SupervisorName, "sleep")
	box.Expect("sbatch --parsable -W --wrap true", "1")
}

func TestDamagedJournalIsReportedAndKept(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run("sbatch -H -J first --wrap true; sbatch -H --wrap true; sloop stop; sed -i s/first/fjrst/ $SLOOP_SPOOL/data/journal")
	damaged := box.ReadFile(box.Spool + "/data/journal")
	if result := box.Try("squeue"); result.Status == 0 || !strings.Contains(result.Stderr, "journal is damaged") {
		t.Errorf("got %+v", result)
	}
	if box.ReadFile(box.Spool+"/data/journal") != damaged {
		t.Error("the journal was changed")
	}
}

func TestOldJobsMoveToHistoryWithoutTheirEnvironment(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.WriteFile(box.Conf, "[cluster]\nmin_job_age = \"1s\"\n")
	box.Run("TOKEN=hunter2 sbatch -W -a 1-2 --wrap 'echo kept'; sbatch -W --wrap 'exit 3' || true")
	box.Await("squeue -h -t all | wc -l; grep -rl '\"Environment\":\"' $SLOOP_SPOOL/data", "0")
	box.Expect("sloop stop; sacct -nXP -o JobID,State | paste -sd,", "1_1|COMPLETED,1_2|COMPLETED,3|FAILED")
	box.Expect("sacct -n -B -j 1 | tail -1", "echo kept")
	box.Expect("sbatch --parsable -W -d afterok:1,afternotok:3 --wrap true", "4")
	box.Expect("squeue -h -o %r -j $(sbatch --parsable -d afterok:3 --wrap true)", "DependencyNeverSatisfied")
}

func TestSpoolOfAnotherUserIsLeftAlone(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("needs root, to be two users")
	}
	box := harness.New(t)
	root := box.As(harness.LookupUser(t, "root"))
	box.Run("sbatch -H --wrap true")
	for _, before := range []string{"true", "sloop stop"} {
		box.Run(before)
		if result := root.Try("sbatch --wrap true"); result.Status == 0 || !strings.Contains(result.Stderr, "belongs to uid") {
			t.Errorf("after %s: got %+v", before, result)
		}
	}
	box.Expect("find $SLOOP_SPOOL -user root; squeue -h -o %i", "1")
}

func TestJobHasTheGroupsOfItsSubmitter(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("needs root, to change groups")
	}
	box := harness.New(t)
	box.Run("squeue")
	// A login after being added to a group, and then `newgrp`.
	for _, c := range []struct {
		gid  int
		want string
	}{{box.User.GID, fmt.Sprint(box.User.GID, " 4003")}, {4003, "4003"}} {
		command := box.Command("srun", "id", "-G")
		command.SysProcAttr.Credential.Gid, command.SysProcAttr.Credential.Groups = uint32(c.gid), []uint32{4003}
		if got, err := command.Output(); err != nil || strings.TrimSpace(string(got)) != c.want {
			t.Errorf("got the groups %q, %v; want %s", got, err, c.want)
		}
	}
}

func TestWhatADependencyHasComeToSurvivesARequeueAndACrash(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run("sbatch -H --wrap '[ -e again ]'; sbatch -H --wrap '[ ! -e again ]'; sbatch -H --wrap true")
	box.Run("sbatch -d afterok:1 --wrap true; sbatch -d afterok:2:3 --wrap true; scontrol release 1,2")
	const ends = "squeue -h -t all -j 1,2 -S i -o %T | paste -sd,"
	box.Await(ends, "FAILED,COMPLETED")
	box.Run("touch again; scontrol requeue 1,2")
	box.Await(ends, "COMPLETED,FAILED")
	dispatcherOf(box).Kill()
	box.Run("scontrol release 3")
	box.Await("squeue -h -t all -j 4,5 -S i -o '%T %r' | paste -sd,", "PENDING DependencyNeverSatisfied,COMPLETED None")
}
