package test

import (
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"sloop/test/harness"
)

// hangTime is the kernel's default for breaking a lease.
const hangTime = 45 * time.Second

// hang makes a program that takes hangTime to start, as if its file system hung.
// It returns the test for whether anything has tried to.
func hang(box *harness.Box, name string) (tried func() bool) {
	box.Run("cp /bin/true " + name)
	file, err := os.Open(box.Path(name))
	if err != nil {
		box.T.Fatal(err)
	}
	box.T.Cleanup(func() { file.Close() })
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_WRLCK); err != nil {
		box.T.Skip("the file system has no leases: ", err)
	}
	return func() bool {
		lease, _ := unix.FcntlInt(file.Fd(), unix.F_GETLEASE, 0)
		return lease != unix.F_WRLCK
	}
}

func TestHoldingUpItsSupervisorBuysAJobNoTime(t *testing.T) {
	t.Parallel()
	service := harness.NewService(t, roomy+"[cluster]\nkill_wait = \"1s\"\ntime_scale = 30\n")
	user := service.First
	began := time.Now()
	hang(user, "timed")
	tried := hang(user, "cancelled")
	user.Run("sbatch -t 1 --mem=50M --wrap 'srun ./timed; touch escaped'; sbatch -t 60 --mem=50M --wrap 'srun ./cancelled; touch escaped'")
	if !harness.Eventually(tried) {
		t.Fatal("the task was never started")
	}
	service.Root.Run("scancel 2")
	user.Await("squeue -h; sacct -nXP -o State; ls escaped 2>/dev/null || :", "TIMEOUT\nCANCELLED by 0")
	if time.Since(began) > hangTime {
		t.Error("the jobs ended only once their tasks had started")
	}
}
