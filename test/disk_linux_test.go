package test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"sloop/spool/wire"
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
	// The job is killed, and the command says that this is not yet on disk.
	if result := box.Try("scancel 1"); result.Status != 1 || !strings.Contains(result.Stderr, "a restart would undo it") {
		t.Errorf("a cancellation gave %+v", result)
	}
	box.Await("squeue -h -t all -S i -o %T | paste -sd,", "CANCELLED,PENDING")
	awaitGone(box, "sleep")

	limitFiles(t, dispatcherOf(box), unix.RLIM_INFINITY)
	box.Await("cat ran", "once")
	box.Expect("sbatch --parsable -W --wrap true", "3")
	box.Expect("sloop stop; squeue -h -t all -S i -o %T | paste -sd,", "CANCELLED,COMPLETED,COMPLETED")
}

func TestExitCodeSurvivesACrashOnAFullDisk(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t))
	box.Run("sbatch --wrap 'touch up; until [ -e go ]; do sleep 0.05; done; exit 7'")
	box.Await("ls up", "up")
	dispatcher := dispatcherOf(box)
	limitFiles(t, dispatcher, 0)
	limitFiles(t, box.Named(wire.SupervisorName)[0], 0)
	box.Run("touch go")
	box.Await("squeue -h -t all -o %T", "FAILED")

	dispatcher.Kill()
	box.Await("sacct -nXP -o state,exitcode", "FAILED|7:0")
	box.Expect("sloop stop; sacct -nXP -o state,exitcode", "FAILED|7:0")
	awaitGone(box, wire.SupervisorName)
}

// powerCut copies a mounted disk from under its file system, so that the copy has
// only what was synced, and then "boots" from the copy.
const powerCut = `set -e
export SLOOP_SPOOL=$PWD/disk/spool SLOOP_CPUS=2
mount -o loop,commit=600 image disk
sbatch -Q -W --wrap 'exit 3' || true
sbatch -Q --wrap 'echo once >>ran; exec sleep 999'
until [ -s ran ]; do sleep 0.05; done
for i in $(seq 20); do sbatch -Q -c 2 --wrap true & done; wait
echo unsynced >disk/canary
cp image copy
rm -rf disk/spool

mount -o loop copy after
echo next-boot >boot_id && mount --bind boot_id /proc/sys/kernel/random/boot_id
export SLOOP_SPOOL=$PWD/after/spool
cat after/canary 2>/dev/null || true
squeue -h -t all -S i -o '%T %r' | uniq -c | sed 's/^ *//'
cat ran
sloop stop`

func TestPowerCutKeepsEveryPromise(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t)).With("PATH=" + harness.Bin(t) + ":/usr/bin:/bin:/usr/sbin:/sbin")
	if result := box.Try("mkdir disk after && truncate -s 16M image && mkfs.ext4 -q image && unshare -m mount -o loop image disk"); result.Status != 0 {
		t.Skip("needs root, to mount a disk image: ", result.Stderr)
	}
	box.WriteFile("cut.sh", powerCut)
	box.Expect("unshare -m bash cut.sh", "1 FAILED NonZeroExitCode\n1 NODE_FAIL NodeDown\n20 PENDING HeldAfterReboot\nonce")
}

func TestOnAFullDiskARefusedChangeIsNotMadeAndNoneIsDropped(t *testing.T) {
	t.Parallel()
	box := harness.NewAs(t, harness.CurrentUser(t))
	box.Run("sbatch -H --wrap true; sbatch -H --wrap true")
	journal, err := os.Stat(box.Spool + "/data/journal")
	if err != nil {
		t.Fatal(err)
	}
	limitFiles(t, dispatcherOf(box), uint64(journal.Size())+100)
	for _, c := range [][2]string{
		{"scontrol release 1", "cannot write to the spool"}, {"scancel 2", "a restart would undo it"}, {"sloop stop", "the dispatcher stays"},
	} {
		if result := box.Try(c[0]); result.Status == 0 || !strings.Contains(result.Stderr, c[1]) {
			t.Errorf("%s gave %+v", c[0], result)
		}
	}
	limitFiles(t, dispatcherOf(box), unix.RLIM_INFINITY)
	box.Expect("sloop stop; squeue -h -t all -S i -o '%T %r' | paste -sd,", "PENDING JobHeldUser,CANCELLED JobHeldUser")
}
