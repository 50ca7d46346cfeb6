package test

import (
	"strings"
	"testing"
	"time"

	"sloop/compat/job"
	"sloop/spool/layout"
	"sloop/spool/wire"
	"sloop/test/harness"
)

func TestServiceTouchesAUsersPathsOnlyAsThatUser(t *testing.T) {
	t.Parallel()
	service := harness.NewService(t, "[site]\njob_stats = true\n")
	root, user := service.Root, service.First
	root.Run("mkdir -m 700 private; echo secret >private/file; echo intact >owned; chmod 644 owned")
	user.Run("ln -s owned link; ln -s owned slurm-3.stats")

	// Output through a link, and input that only root may read.
	user.Try("SLOOP_STRICT=1 sbatch -W -o link --wrap 'echo overwritten'; sbatch -W -i private/file -o copy --wrap cat")
	user.Expect("sacct -nXP -o State,ExitCode", "FAILED|0:53\nFAILED|0:53")

	// The summary through a link, and a TMPDIR in root's directory.
	user.Run(`TMPDIR=$PWD/private/made sbatch -W -o out --wrap 'ln -s $PWD/private $TMPDIR/link; id -un; stat -c %U $0 $TMPDIR out'`)
	user.Expect("tail -n 4 out | uniq", user.User.Name)
	root.Expect("cat owned private/*", "intact\nsecret")

	// The line about a cancellation, and the login environment.
	user.Run(`sbatch --export=NONE -o log --wrap 'echo $USER; exec sleep 600'`)
	user.Await("cat log", user.User.Name)
	user.Run("scancel 4")
	user.Await("grep -c CANCELLED log", "1")
}

// visit calls on the supervisor of a running job, as whoever runs the tests.
func visit(t *testing.T, box *harness.Box, first *wire.Visit) *wire.Conn {
	t.Helper()
	id := job.SupervisorID(strings.Split(box.ReadFile("inside"), ":")[1])
	conn, err := wire.Dial(layout.Spool(box.Spool).Supervisor(id).Socket())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(harness.Patience)); err != nil {
		t.Fatal(err)
	}
	if first != nil {
		if err := wire.Send(conn, first); err != nil {
			t.Fatal(err)
		}
	}
	return conn
}

func startLingering(box *harness.Box) {
	box.Run(`sbatch --wrap 'echo $SLOOP_JOB >inside.new; mv inside.new inside; exec sleep 600'`)
	box.Await("ls inside", "inside")
}

func TestSupervisorOutlastsBadVisitors(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	startLingering(box)
	visit(t, box, nil)
	if _, err := visit(t, box, nil).Write([]byte("\x00\x00\x00\x03\x00not a message")); err != nil {
		t.Fatal(err)
	}
	visit(t, box, &wire.Visit{})

	// A step that is granted and then starts tasks that make no sense.
	conn := visit(t, box, &wire.Visit{Step: &wire.StepRequest{Job: 1, StepShape: job.StepShape{Overlap: true}}})
	var event wire.StepEvent
	if err := wire.Receive(conn, &event); err != nil || event.Granted == nil {
		t.Fatalf("got %+v, %v", event, err)
	}
	for _, start := range []*wire.TaskStart{{Rank: -1}, {Rank: 7}, {}, {Path: "a\x00b", Argv: []string{""}, Limits: []job.Rlimit{{Resource: 99}}}} {
		if err := wire.Send(conn, &wire.StepOrder{Start: start}); err != nil {
			t.Fatal(err)
		}
	}
	box.Expect("srun --jobid=1 echo served", "served")
	box.Await("sacct -nP -j 1.0 -o State", "FAILED")
	box.Run("scancel 1")
}

func TestOnlyAJobsOwnerReachesItsSupervisor(t *testing.T) {
	t.Parallel()
	service := harness.NewService(t, "")
	startLingering(service.First)
	// The supervisor decides for itself, also where the dispatcher is not asked.
	other := service.Second.With("SLURM_JOB_ID=1", layout.JobVariable+"="+strings.TrimSpace(service.First.ReadFile("inside")))
	if result := other.Try("srun --overlap touch ran"); !strings.Contains(result.Stderr, string(job.ErrAccessDenied)) {
		t.Errorf("another user's srun: %+v", result)
	}
	service.First.Expect("srun --jobid=1 id -un", service.First.User.Name)
	service.Root.Expect("srun --jobid=1 id -un; ! test -e ran", service.First.User.Name)
}

func TestAKilledSupervisorLeavesNoTmpDir(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(`sbatch --wrap 'touch $TMPDIR/file; echo $TMPDIR >dir; kill -KILL $PPID; exec sleep 600'`)
	box.Await("sacct -nXP -o State", "NODE_FAIL")
	box.Await(`test -s dir -a ! -e "$(cat dir)" && echo gone`, "gone")
}

// An srun outside the job is not stopped with it, and may be about to start its tasks.
func TestTasksThatMeetASuspensionStartOnResuming(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	startLingering(box)
	box.Run(`printf '#!/bin/sh\nscontrol suspend 1 && sstat -j 1 >/dev/null; touch suspended\n' >suspend; chmod +x suspend`)
	box.Run(`{ srun --jobid=1 --prolog=$PWD/suspend echo ran; echo $?; } >out 2>&1 </dev/null &`)
	box.Await("ls suspended; squeue -h -o %T; cat out", "suspended\nSUSPENDED")
	box.Run("scontrol resume 1")
	box.Await("cat out", "ran\n0")
	box.Run("scancel 1")
}

func TestAJobThatIsNeverClaimedIsCancelled(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(`salloc -H true >/dev/null 2>&1 </dev/null & echo $! >pid`)
	box.Await("squeue -h -o %T", "PENDING")
	box.Run("kill -STOP $(cat pid); scontrol release 1")
	defer box.Try("kill -KILL $(cat pid)")
	box.Await("sacct -nXP -o State | cut -c 1-9", "CANCELLED")
	box.Expect("sloop why 1 | grep -c 'never claimed it'", "1")
}
