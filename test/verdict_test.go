package test

import (
	"runtime"
	"strings"
	"testing"

	"sloop/test/harness"
)

func TestRunLeadsWithTheFirstCause(t *testing.T) {
	box := runBox(t)
	box.WriteFile("job.sh", "#!/bin/bash\nabsent-program\ncat its-result\necho done\n")
	expectVerdict(t, box.Try("sloop run --keep kept job.sh"), 1,
		"First cause, in job 1 (job.sh): job.sh:2: the program absent-program was not found. fix: install it", "COMPLETED (2 findings)")
	kept := box.With("SLOOP_SPOOL=" + box.Path("kept"))
	kept.Expect("sacct -nXP -o state,exitcode; sloop why | grep -c 'job.sh:[23]:'; sloop stop", "COMPLETED|0:0\n2")
	box.Expect("grep -rl TERM=dumb kept || true", "")
	expectVerdict(t, box.Try("sloop run --keep kept job.sh"), 2, "--keep takes a new or empty directory")
	box.WriteFile("job.sh", "#!/bin/bash\nmkdir -p $UNSET/proc/run\ncd $UNSET/proc/run\n")
	expectVerdict(t, box.Try("sloop run job.sh"), 1, "First cause, in job 1 (job.sh): job.sh:3: `cd $UNSET/proc/run` has a path that begins with $UNSET")
	box.WriteFile("job.sh", "true\n")
	expectVerdict(t, box.Try("sloop run job.sh"), 1, "The first line must start with #! followed by the path to an interpreter. For instance: #!/bin/sh. fix:")
}

func TestRunJudgesTheCommandAlone(t *testing.T) {
	box := runBox(t)
	expectVerdict(t, box.Try("sloop run -- sbatch --wrap false"), 1, "give --judge=command")
	expectVerdict(t, box.Try("sloop run --judge=command -- sbatch --wrap false"), 0, "only the command is judged")
	expectVerdict(t, box.Try(`sloop run -- bash -c 'sbatch -W --wrap false || sbatch -W --wrap true'`), 0, "1 completed, 1 handled")
	expectVerdict(t, box.Try(`sloop run -- bash -c 'sbatch -W --wrap false && sbatch -W --wrap true; echo on'`), 1, "1 failed")
	// A job script is its own command.
	box.WriteFile("job.sh", "#!/bin/bash\nabsent-program\nexit $1\n")
	expectVerdict(t, box.Try("sloop run --judge=command job.sh 0"), 0)
	expectVerdict(t, box.Try("sloop run --judge=command job.sh 3"), 1, "the script's own job did not complete")
	box.WriteFile("none.sh", "#!/bin/bash\n#SBATCH --test-only\n")
	expectVerdict(t, box.Try("sloop run none.sh"), 1, "the script led to no job")
}

func TestNoJobEscapesARun(t *testing.T) {
	box := runBox(t)
	for _, way := range []string{`env -i $(command -v sbatch)`, `bash -lc 'sbatch "$@"' -`, `rm -rf "$TMPDIR"/*; sbatch`, "SLOOP_SPOOL=" + box.Spool + " sbatch"} {
		box.WriteFile("driver", "#!/bin/bash\n"+way+" --wrap 'exit 3'\n")
		expectVerdict(t, box.Try("sloop run -- bash driver"), 1, "1 failed")
	}
}

func TestTimeoutAlwaysEndsARun(t *testing.T) {
	box := runBox(t)
	box.WriteFile("again.sh", "#!/bin/bash\nsbatch -Q again.sh\n")
	expectVerdict(t, box.Try("sloop run --timeout 500ms again.sh"), 124)
	box.WriteFile("stops.sh", "#!/bin/bash\nkill -STOP $PPID\n")
	expectVerdict(t, box.Try("sloop run --timeout 500ms stops.sh"), 124)
}

func TestKilledRunTakesItsJobs(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows which processes are left")
	}
	box := runBox(t)
	run := box.Command("sloop", "run", "--", "bash", "-c", `sbatch --wrap 'touch up; sleep 600'; env -i sleep 600 & echo $! >bare; wait`)
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	box.Await("ls up; wc -l <bare", "up\n1")
	_ = run.Process.Kill() // the processes that are left tell whether it worked
	_ = run.Wait()
	if !harness.Eventually(func() bool { return len(box.Processes()) == 0 }) {
		t.Errorf("processes were left behind: %v", box.Processes())
	}
	box.Await(`grep -s '^State:.[RSD]' /proc/$(cat bare)/status || echo gone`, "gone")
}

func TestRunOverwritesNothing(t *testing.T) {
	box := runBox(t)
	box.WriteFile("job.sh", "#!/bin/bash\necho $1; ls $SCRATCH; touch $SCRATCH/$1\n")
	box.Run("sloop run job.sh first")
	expectVerdict(t, box.Try("sloop run job.sh second"), 0, "an earlier log was in the way, and is now slurm-1.out.~1~")
	box.Expect("cat slurm-1.out.~1~ slurm-1.out", "first\nsecond")
	expectVerdict(t, box.Try("sloop run --json job.sh true"), 2, "which is no report")
	box.Expect("head -n 1 job.sh", "#!/bin/bash")
}

func TestRunLeavesNoStaleReport(t *testing.T) {
	box := runBox(t)
	box.Run("sloop run --json report --junit report.xml -- true")
	expectVerdict(t, box.Try("sloop run --json report --junit report.xml --cluster absent -- true"), 2)
	if report := readReport(t, box, "report"); report.Passed || report.Status != 2 || !strings.Contains(report.Command.Failure, "absent") {
		t.Errorf("the report is %+v", report)
	}
	box.Expect("grep -c '<failure' report.xml", "1")
}

func TestRunInjects(t *testing.T) {
	box := runBox(t)
	box.WriteFile("job.sh", "#!/bin/bash\n#SBATCH --requeue\n[ -n \"$SLURM_RESTART_COUNT\" ] || sleep 600\n")
	expectVerdict(t, box.Try("sloop run --inject preempt@0s job.sh"), 0, "COMPLETED (run 2)")
	expectVerdict(t, box.Try("sloop run --inject oom@0s job.sh"), 1, "OUT_OF_MEMORY")
	expectVerdict(t, box.Try("sloop run --inject oom@1h -- sbatch --wrap true"), 1, "struck no job")
	expectVerdict(t, box.Try("sloop run --inject flood@1s job.sh"), 2, "--inject takes")
}

func TestRunTellsGitHub(t *testing.T) {
	box := runBox(t)
	box.WriteFile("a,b.sh", "#!/bin/bash\n#SBATCH -J <b>\necho '::error::forged'\nabsent-program\ntrue\n")
	got := box.With("GITHUB_ACTIONS=true", "GITHUB_WORKSPACE="+box.Work, "GITHUB_STEP_SUMMARY="+box.Path("summary")).Try("sloop run a,b.sh")
	expectVerdict(t, got, 1, "::error file=a%2Cb.sh,line=4,title=sloop run::the program absent-program was not found%0Afix:")
	if summary := box.ReadFile("summary"); strings.Contains(got.Stdout, "\n::error::") || !strings.Contains(summary, "<td>&lt;b&gt;</td>") {
		t.Errorf("the user's text is not plain in\n%s\n%s", got.Stdout, summary)
	}
}

func TestGuardCanBeTurnedOff(t *testing.T) {
	box := runBox(t)
	box.WriteFile("job.sh", "#!/bin/bash\ncd absent\ntouch went-on\n")
	box.WriteFile("off.toml", "[site]\nguard = false\n")
	expectVerdict(t, box.Try("sloop run job.sh"), 1, "sloop: Slurm would have gone on in "+box.Work)
	box.Expect("ls went-on 2>/dev/null || true", "")
	expectVerdict(t, box.Try("sloop run --cluster off.toml job.sh"), 1, "COMPLETED (1 finding)")
	box.Expect("ls went-on", "went-on")
}

func TestFindingsInTheService(t *testing.T) {
	t.Parallel()
	user := harness.NewService(t, "").Root.As(harness.LookupUser(t, "nobody"))
	user.WriteFile("job.sh", "#!/bin/bash\nabsent-program\ncd absent\nrm job.sh\n")
	user.Try("sbatch -QW job.sh")
	user.Expect("sacct -nXP -o state; sloop why | grep -c '^ *- .*job.sh:[23]:'; ls job.sh", "FAILED\n2\njob.sh")
}
