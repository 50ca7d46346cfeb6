package test

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"sloop/test/harness"
)

// runBox is a box whose temporary directory must be empty when the test ends.
func runBox(t *testing.T) *harness.Box {
	t.Helper()
	t.Parallel()
	box := harness.New(t)
	box.Run("mkdir tmp")
	t.Cleanup(func() {
		box.Expect("ls -A tmp", "")
		if left := box.Processes(); runtime.GOOS == "linux" && len(left) > 0 {
			t.Errorf("processes were left behind: %v", left)
		}
	})
	return box.With("TMPDIR="+box.Path("tmp"), "SLOOP_CONF=")
}

func expectVerdict(t *testing.T, got harness.Result, status int, texts ...string) {
	t.Helper()
	output := strings.Join(strings.Fields(got.Stdout+got.Stderr), " ")
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("the output lacks %q:\n%s%s", text, got.Stdout, got.Stderr)
		}
	}
	if got.Status != status {
		t.Errorf("the status is %d, want %d:\n%s%s", got.Status, status, got.Stdout, got.Stderr)
	}
}

func readSource(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(harness.Root, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRunVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		status int
		texts  []string
	}{
		"no jobs":         {"true", 0, []string{"passed", "no jobs"}},
		"failing command": {"sbatch --wrap true; exit 7", 7, []string{"exited with status 7; 1 completed"}},
		"failing array task": {`sbatch -a 0-19 --wrap 'echo at $SLURM_ARRAY_TASK_ID; [ $SLURM_ARRAY_TASK_ID != 7 ]'`, 1,
			[]string{"1_[0-6,8-19] wrap COMPLETED", "1_7 wrap FAILED 1:0", "| at 7", "19 completed, 1 failed"}},
		"nested submission": {`sbatch --wrap 'sbatch -J inner -d afterok:$SLURM_JOB_ID --wrap "exit 3"'`, 1,
			[]string{"Job 2 (inner) failed: it exited with status 3"}},
		"blocked dependency": {"sbatch -H --wrap true; sbatch -d afterok:1 --wrap true; scancel 1", 1,
			[]string{"2 wrap BLOCKED", "it depends on afterok:1(failed)", "1 cancelled, 1 can never start"}},
		"killed for its dependency": {"sbatch -H --wrap true; sbatch -d afterok:1 --kill-on-invalid-dep=yes --wrap true; scancel 1", 1,
			[]string{"1 cancelled, 1 can never start"}},
		"waiting for a blocked job": {"sbatch --wrap false; sbatch --wait -d afterok:1 --wrap true", 1,
			[]string{"2 wrap BLOCKED", "1 failed, 1 can never start"}},
		"held for ever":        {"sbatch -H --wrap true", 1, []string{"it was held and never released"}},
		"cancelled on purpose": {"sbatch --wrap 'sleep 600'; scancel 1", 0, []string{"1 cancelled"}},
		"unneeded branch": {"sbatch --wrap true; sbatch -d afternotok:1 --wrap true; sbatch -d afterok:2 --wrap true; " +
			"sbatch -d afternotok:1 --kill-on-invalid-dep=yes --wrap true", 0, []string{"1 completed, 3 not needed"}},
		"begin time":  {"sbatch --begin=now+1 --wrap true", 0, []string{"1 completed"}},
		"adaptation":  {"sbatch -p big --wrap true", 0, []string{"job 1: accepted the partition big"}},
		"stray child": {"(sleep 600 >/dev/null 2>&1 &); srun true", 0, []string{"1 completed"}},
		"inside a job": {"sbatch -W -o out --wrap 'sloop run -- srun printenv SLURM_JOB_NAME'; cat out", 0,
			[]string{"printenv JOB NAME", "1 printenv COMPLETED"}},
	} {
		t.Run(name, func(t *testing.T) {
			box := runBox(t)
			box.WriteFile("driver", "#!/bin/bash\n"+c.script+"\n")
			expectVerdict(t, box.Try("sloop run -- ./driver"), c.status, c.texts...)
		})
	}
}

func TestRunRefusesBadInput(t *testing.T) {
	box := runBox(t)
	box.WriteFile("bad.toml", "colour = 1\n")
	expectVerdict(t, box.Try("sloop run"), 2, "give a script")
	expectVerdict(t, box.Try("sloop run missing.sh"), 127, "missing.sh: no such script or command")
	expectVerdict(t, box.Try("sloop run --timeout 5 true"), 2, "as in 90s")
	expectVerdict(t, box.Try("sloop run --time-scale 0 true"), 2, "above 0")
	expectVerdict(t, box.Try("sloop run --cluster bad.toml touch ran"), 2, "bad.toml:1: colour")
	box.Expect("ls", "bad.toml\ntmp")
	box.WriteFile("saved.sh", "\ufeff#!/bin/sh\r\ntrue\r\n")
	expectVerdict(t, box.Try("sloop run ./saved.sh"), 1, "does not look like a batch script")
}

func TestRunRehearsesCheckpointAndRequeue(t *testing.T) {
	box := runBox(t)
	box.WriteFile("train.sh", `#!/bin/bash
#SBATCH --time=10 --signal=B:USR1@300 --open-mode=append --output=log
[ -e checkpoint ] && { echo "resumed $1"; exit; }
trap 'touch checkpoint; scontrol requeue $SLURM_JOB_ID' USR1
sleep 600 & wait; wait
`)
	expectVerdict(t, box.Try("sloop run --cluster fifo --time-scale 200 train.sh here"), 0, "train.sh COMPLETED (run 2)")
	box.Expect("tail -n 1 log", "resumed here")
}

func TestRunEndsOnSignalAndTimeout(t *testing.T) {
	box := runBox(t)
	box.WriteFile("driver", `#!/bin/bash
trap 'touch passed' USR1; trap 'touch ended; exit' TERM
sbatch --wrap 'touch up; sleep 600'; touch ready
while :; do sleep 0.05; done
`)
	var output strings.Builder
	run := box.Command("sloop", "run", "--", "./driver")
	run.Stdout, run.Stderr = &output, &output
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	box.Await("ls ready up", "ready\nup")
	for _, step := range []struct {
		signal syscall.Signal
		file   string
	}{{syscall.SIGUSR1, "passed"}, {syscall.SIGTERM, "ended"}} {
		if err := run.Process.Signal(step.signal); err != nil {
			t.Fatal(err)
		}
		box.Await("ls "+step.file, step.file)
	}
	_ = run.Wait() // the status is checked below
	expectVerdict(t, harness.Result{Stdout: output.String(), Status: run.ProcessState.ExitCode()}, 143, "interrupted by SIGTERM; 1 interrupted")
	expectVerdict(t, box.Try("sloop run --timeout 300ms -- sleep 600"), 124, "timed out after 300ms")
}

func TestASignalEndsARunWhoseJobSubmitsItselfAsItDies(t *testing.T) {
	box := runBox(t)
	box.WriteFile("job", "#!/bin/sh\ntrap 'sbatch job; exit' TERM\ntouch up\nsleep 600 & wait\n")
	box.Run("(sloop run job & echo $! >pid; wait $!; echo $? >status) >report 2>&1 &")
	box.Await("ls pid up", "pid\nup")
	box.Run("kill $(cat pid)")
	box.Await("cat status; grep -o '2 interrupted' report", "143\n2 interrupted")
}

func TestManyRunsAtOnce(t *testing.T) {
	runBox(t).Expect("for i in $(seq 12); do sloop run -q -- sbatch --parsable -o /dev/null --wrap true & done | sort | uniq -c | xargs", "12 1")
}

func TestRunAsProcessOne(t *testing.T) {
	box := runBox(t)
	const enter = "unshare --user --map-current-user --pid --fork --mount-proc "
	if box.Try(enter+"true").Status != 0 {
		t.Skip("PID namespaces are not permitted here")
	}
	box.WriteFile("driver", `#!/bin/bash
echo "parent $PPID"; sbatch --wrap true
orphan=$( (true & echo $!) ); while [ -e /proc/$orphan ]; do sleep 0.01; done
`)
	expectVerdict(t, box.Try(enter+"sloop run --timeout 30s -- ./driver"), 0, "parent 1", "1 completed")
}

func TestRunWritesJUnit(t *testing.T) {
	box := runBox(t)
	box.WriteFile("driver", `#!/bin/bash
sbatch -J '<a & "b">' --wrap 'printf "\033[31m\377 ]]> <oops>\n"; exit 1'
sbatch -J fine --wrap true; sbatch -J spare -d afternotok:2 --wrap true
`)
	expectVerdict(t, box.Try("sloop run --junit out/report.xml -- ./driver"), 1)
	var report struct {
		Suite struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Skipped  int `xml:"skipped,attr"`
			Cases    []struct {
				Class   string `xml:"classname,attr"`
				Failure string `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(box.ReadFile("out/report.xml")), &report); err != nil {
		t.Fatal(err)
	}
	if s := report.Suite; s.Tests != 4 || s.Failures != 1 || s.Skipped != 1 || len(s.Cases) != 4 ||
		s.Cases[1].Class != `<a & "b">` || !strings.Contains(s.Cases[1].Failure, "]]> <oops>") {
		t.Errorf("the report is %+v", s)
	}
}

func TestRunWithoutJobsIsCheap(t *testing.T) {
	box := runBox(t)
	cost := func(command func() *exec.Cmd) (total time.Duration) {
		for range 20 {
			c := command()
			if err := c.Run(); err != nil {
				t.Fatal(err)
			}
			total += c.ProcessState.UserTime() + c.ProcessState.SystemTime()
		}
		return total
	}
	version := cost(func() *exec.Cmd { return box.Command("sbatch", "--version") })
	run := cost(func() *exec.Cmd { return box.Command("sloop", "run", "true") })
	if run > 10*version {
		t.Errorf("sloop run true takes %v of CPU, and sbatch --version %v", run/20, version/20)
	}
}

// TestActionRunsTheExample plays the last step of action.yml as a runner would.
func TestActionRunsTheExample(t *testing.T) {
	box := runBox(t)
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal(readSource(t, "action.yml"), &action); err != nil {
		t.Fatal(err)
	}
	box.WriteFile("pipeline.sh", string(readSource(t, "examples/pipeline.sh")))
	step := action.Runs.Steps[len(action.Runs.Steps)-1].Run
	got := box.With("INPUT_RUN=./pipeline.sh", "INPUT_TIMEOUT=1m", "INPUT_JUNIT=a $(report).xml").Try(step)
	expectVerdict(t, got, 0, "6 completed, 1 not needed")
	box.Expect("cat total; ls *.xml", "5050\na $(report).xml")
	got = box.With("INPUT_RUN=sbatch --wrap false", "INPUT_JUDGE=command", "INPUT_JSON=report", "INPUT_STUB=false").Try(step)
	if expectVerdict(t, got, 0, "1 failed"); !readReport(t, box, "report").Passed {
		t.Error("the report does not say that the run passed")
	}
}
