//go:build guest && linux

package test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sloop/test/harness"
)

// TestGuest boots a virtual machine with systemd and cgroup v2, once, and runs
// testdata/guest/session there. That runs this package's tests in several ways.
// SLOOP_GUEST_PARTS may name only some of its parts.
func TestGuest(t *testing.T) {
	if os.Getenv(inGuestVariable) != "" {
		t.Skip("this is the guest")
	}
	vm, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("SLOOP_LAB"), harness.Root+"/../shared/lab"), "vm"))
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp("/var/tmp", "sloop-guest.")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	runLoudly(t, "sh", "-ec", `
		chmod 755 "$0" && mkdir "$0/test" && cp -R conformance scripts testdata "$0/test" && cp -R "$1" "$0/bin"
		cp -R ../docs ../README.md "$0"
		CGO_ENABLED=0 go test -c -tags guest -o "$0/test/tests"
		../packaging/archive linux/amd64 "$0"`, dir, harness.Bin(t))
	session := dir + "/test/testdata/guest/session"
	runLoudly(t, vm, append([]string{"--copy", dir, "--then", session + " after_logout", "--", session},
		strings.Fields(os.Getenv("SLOOP_GUEST_PARTS"))...)...)
}

func runLoudly(t *testing.T, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "LAB_VM_SECONDS=1500")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v", program, err)
	}
}

func guestBox(t *testing.T) *harness.Box {
	if os.Getenv(inGuestVariable) == "" {
		t.Skip("TestGuest runs this in the guest")
	}
	return limitsBox(t)
}

// TestGuestRunnerIsTheKernels fails where the other tests would pass on a lesser runner.
func TestGuestRunnerIsTheKernels(t *testing.T) {
	box := guestBox(t)
	report := box.Run("sloop doctor")
	t.Log("\n" + report)
	report = strings.Join(strings.Fields(report), " ")
	for _, want := range []string{
		"Runner " + cmp.Or(os.Getenv("SLOOP_RUNNER"), "systemd"), "request: enforced by the kernel",
		"beyond that: enforced by the kernel", "together: enforced by the kernel", "jobs outlive it",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("sloop doctor does not say %q", want)
		}
	}
	if os.Getenv("SLOOP_RUNNER") == "" {
		box.Expect(`srun systemctl $([ $UID = 0 ] || echo --user) is-active sloop-job-1.scope`, "active")
	}
}

// forkBomb ends by itself only where no cap holds it.
const forkBomb = `'bash -c "f() { f | f & }; f; while :; do read -t 9 <> <(:); done" 2>/dev/null'`

func TestGuestRunnerContainsAForkBomb(t *testing.T) {
	box := guestBox(t)
	box.WriteFile(box.Conf, "[runner]\nmax_processes = 40\n")
	box.Run("sbatch --wrap " + forkBomb)
	box.Await(`find /sys/fs/cgroup -path '*/sloop-tasks-*/pids.events' -exec grep -l 'max [1-9]' {} + | head -1 | wc -l`, "1")
	box.Expect("srun echo unharmed; scancel 1", "unharmed")
	box.Await("squeue -h", "")
	expectNothingLeft(box)
}

// No driver stands behind these device files, so one that is let through is "No such device".
func TestGuestFenceHidesOtherGPUs(t *testing.T) {
	box := withTwoCards(guestBox(t))
	box.Run("mknod /dev/nvidia0 c 195 0 && mknod /dev/nvidia1 c 195 1")
	defer box.Run("rm /dev/nvidia0 /dev/nvidia1")
	const probe = ` sh -c 'echo "[$CUDA_VISIBLE_DEVICES]"; cat /dev/nvidia0 /dev/nvidia1 2>&1 | cut -d" " -f3; : </dev/kmsg </dev/ptmx </dev/vda'`
	box.Run("sbatch --gres=gpu:1" + holdCards)
	box.Expect("srun --gres=gpu:1"+probe, "[0]\nOperation\nNo")
	box.Expect("srun"+probe+" | tail -2", "Operation\nOperation")
	box.Expect("sloop doctor | grep -c 'cannot be opened'; touch go", "1")
	box.Await("squeue -h", "")
}

func TestGuestDocs(t *testing.T) {
	guestBox(t)
	playDocs(t, "console guest", harness.New)
}

// TestGuestService installs the real service, and uses it as alice and as bob.
func TestGuestService(t *testing.T) {
	root := guestBox(t)
	root = root.With("SLOOP_SPOOL=", "SLOOP_CONF=", "SLOOP_CPUS=", "PATH=/usr/local/bin:/usr/bin:/usr/sbin")
	root.Run(`chmod 777 . && tar -xzf ` + os.Getenv(inGuestVariable) + `/sloop-*.tar.gz && usermod -aG audio bob`)
	t.Log(root.Run("sloop-*/install.sh --system"))
	defer root.Expect(`scancel -u alice; scancel -u bob; sloop-*/install.sh --uninstall >/dev/null; ls /usr/local/bin; systemctl is-active sloop.socket || :`, "inactive")
	root.Run(`printf '[host]\ncpus = 4\n[runner]\nmax_processes = 40\n' >>/etc/sloop/cluster.toml && systemctl reload sloop`)
	alice, bob := root.As(harness.LookupUser(t, "alice")), root.As(harness.LookupUser(t, "bob"))
	bob.Await("sinfo -h -o %c", "4")

	alice.Run(`sbatch --mem=50M --wrap 'until [ -e go ]; do sleep 0.5; done; exit 7'`)
	bob.Await("squeue -h -o '%u %T'", "alice RUNNING")
	bob.Expect(`srun --mem=50M sh -c 'id -un; id -Gn; echo $$ 2>/dev/null >/sys/fs/cgroup/cgroup.procs || echo confined' 2>/dev/null`, "bob\nbob audio\nconfined")
	checkRefusals(root, bob)
	checkRestart(root, alice)
	checkNoisyNeighbour(alice, bob)
	root.Expect("journalctl -u sloop -o cat | grep -c ^serving", "4")
}

func checkRefusals(root, bob *harness.Box) {
	for _, command := range []string{
		"scancel 1", "scancel -s USR1 1", "scontrol update job=1 name=mine", "scontrol suspend 1", "scontrol requeue 1",
		"scontrol write batch_script 1 - | grep exit", "srun --jobid=1 --overlap true", "sattach 1.0",
		"scontrol update node=$(hostname) state=drain reason=mine", "sacctmgr -i add account mine", "sloop stop",
		"ls /var/lib/sloop/data", "sloop serve",
	} {
		if result := bob.Try(command); result.Status == 0 {
			root.T.Errorf("bob may run %s: %+v", command, result)
		}
	}
	root.Run("echo precious >roots-file")
	bob.Try("ln -s roots-file link && sbatch --wait --mem=50M -o link --wrap 'echo spoilt'")
	root.Expect("cat roots-file; squeue -h -o '%j %T'", "precious\nwrap RUNNING")
}

// checkRestart ends job 1, after a restart, an upgrade and a crash, with a job waiting for it.
func checkRestart(root, alice *harness.Box) {
	next := alice.Run(`sbatch --parsable --mem=50M -d afternotok:1 --wrap true`)
	root.Run("systemctl restart sloop && sloop-*/install.sh && systemctl kill --kill-whom=main -s KILL sloop; touch go")
	alice.Await("sacct -nXP -o state,exitcode -j 1,"+next, "FAILED|7:0\nCOMPLETED|0:0")
}

func checkNoisyNeighbour(alice, bob *harness.Box) {
	bob.Run("sbatch --mem=200M --wrap " + forkBomb)
	hog := bob.Run(`sbatch --parsable --mem=50M --wrap '$LOAD touch=300'`)
	bob.Run(`sbatch --mem=50M --array=1-900 -o /dev/null --wrap 'sleep 2' && for i in $(seq 20); do sbatch --mem=50M --wrap 'sleep 2'; done`)
	alice.Expect(`sbatch -Q --wait --mem=50M -o alice.out --wrap 'echo done' && cat alice.out`, "done")
	alice.Expect(`[ $(squeue -hr -u bob -t pd | wc -l) -gt 800 ] && echo flooded`, "flooded")
	bob.Await(jobState+hog, "OUT_OF_MEMORY")
	bob.Run("scancel --me")
	bob.Await("squeue -h", "")
	expectNothingLeft(bob)
}
