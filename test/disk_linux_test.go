package test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"sloop/test/harness"
)

// limitFiles makes a process's writes fail beyond a size, as a full disk would.
func limitFiles(t *testing.T, process harness.Process, size uint64) {
	t.Helper()
	if err := unix.Prlimit(process.PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestFullDiskAndRecovery(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t)).With("SLOOP_CPUS=1")
	box.Run("sbatch --wrap 'touch up; exec sleep 999'; sbatch --wrap 'echo once >>ran'")
	box.Await("ls up", "up")
	journal, err := os.Stat(box.Spool + "/data/journal")
	if err != nil {
		t.Fatal(err)
	}
	limitFiles(t, dispatcherOf(box), uint64(journal.Size())+100)

	if result := box.Try("sbatch --wrap true"); result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, "cannot write to the spool") {
		t.Errorf("a submission gave %+v", result)
	}
	box.Run("scancel 1")
	box.Await("squeue -h -t all -S i -o %T | paste -sd,", "CANCELLED,PENDING")
	awaitGone(box, "sleep")

	limitFiles(t, dispatcherOf(box), unix.RLIM_INFINITY)
	box.Await("cat ran", "once")
	box.Expect("sbatch --parsable -W --wrap true", "3")
	box.Expect("sloop stop; squeue -h -t all -S i -o %T | paste -sd,", "CANCELLED,COMPLETED,COMPLETED")
}
