package test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"sloop/test/harness"
)

func dryBox(t *testing.T) *harness.Box {
	t.Helper()
	box := runBox(t)
	if got := box.Try("sloop run --stub -- true"); strings.Contains(got.Stderr, "cannot make sure") {
		t.Skip("this host allows no overlay")
	}
	return box
}

// dryCalls returns a line for each call in a report.
func dryCalls(t *testing.T, box *harness.Box, name string) string {
	t.Helper()
	var report struct {
		DryRun struct {
			Calls []struct {
				Job, Ranks, Directory string
				Argv                  []string
				GPUs                  int
			}
			Missing []struct{ Kind, Name string }
		} `json:"dry_run"`
	}
	if err := json.Unmarshal([]byte(box.ReadFile(name)), &report); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, c := range report.DryRun.Calls {
		lines = append(lines, fmt.Sprintf("%s [%s] %s %d %q", c.Job, c.Ranks, c.Directory, c.GPUs, c.Argv))
	}
	for _, thing := range report.DryRun.Missing {
		lines = append(lines, thing.Kind+" "+thing.Name)
	}
	return strings.Join(lines, "\n")
}

func TestDryRunChangesNothing(t *testing.T) {
	box := dryBox(t)
	box.WriteFile("job.sh", `#!/bin/bash
rm -rf out; mv notes moved
srun train >results.csv
date >~/summary; date >linked; date >>twin
`)
	box.Run("mkdir out; echo precious | tee results.csv out/model notes ~/summary ~/far ~/near >/dev/null; ln -s ~/far linked; ln ~/near twin")
	const state = "find . ~/summary ~/far ~/near -type f | sort | xargs md5sum"
	before := box.Run(state)
	expectVerdict(t, box.Try("sloop run --stub job.sh"), 0,
		"step 0, rank 0, in .: train", "results.csv", "Would have removed: notes out", "dry run passed with 1 stand-in in")
	box.Expect(state, before)
}

func TestDryRunFollowsAnInteractiveShell(t *testing.T) {
	box := dryBox(t)
	for _, options := range []string{"-i", "-il"} {
		box.WriteFile("job.sh", "#!/bin/bash "+options+"\ntrain --fast\n")
		expectVerdict(t, box.Try("sloop run --stub job.sh"), 0, "in .: train --fast")
	}
	box.WriteFile("job.sh", "#!/bin/bash -il\nfalse\ntrue\n")
	expectVerdict(t, box.Try("sloop run job.sh"), 0, "bash -il cannot be watched")
}

func TestDryRunTellsEachCall(t *testing.T) {
	box := dryBox(t)
	box.WriteFile("helper.sh", "#!/bin/sh\ninner \"$1\"\n")
	box.WriteFile("job.sh", `#!/bin/bash
#SBATCH --array=1-2 --ntasks=2 --gres=gpu:1
set -euo pipefail
source /absent/site/env.sh
conda activate ml
sh helper.sh 'two words'
cd /absent/site/run
python3 prepare.py --fold $SLURM_ARRAY_TASK_ID >logs/out
srun ./train --seed 3
mpirun -np 2 /opt/absent/solver
timeout 60 bash absent.sh
`)
	expectVerdict(t, box.Try("sloop run --stub --json first job.sh && sloop run --stub --json second job.sh && cmp first second"), 0)
	const want = `1_[1-2] [] /absent/site/run 1 ["bash" "absent.sh"]
1_[1-2] [] . 1 ["conda" "activate" "ml"]
1_[1-2] [] . 1 ["inner" "two words"]
1_[1-2] [] /absent/site/run 1 ["mpirun" "-np" "2" "/opt/absent/solver"]
1_1 [] /absent/site/run 1 ["python3" "prepare.py" "--fold" "1"]
1_[1-2] [0-1] /absent/site/run 1 ["./train" "--seed" "3"]
1_2 [] /absent/site/run 1 ["python3" "prepare.py" "--fold" "2"]
directory /absent/site/run
directory /absent/site/run/logs
source /absent/site/env.sh`
	if got := dryCalls(t, box, "first"); got != want {
		t.Errorf("the calls are\n%s\nwant\n%s", got, want)
	}
}

func TestDryRunVerdicts(t *testing.T) {
	box := dryBox(t)
	for text, c := range map[string]struct {
		status int
		says   string
	}{
		"train; cp model.pt best.pt; grep loss log":                                              {0, "Utilities that lacked what a real run may have: cp model.pt best.pt grep loss log"},
		"grep x log\nif grep x log; then wrong; fi":                                              {0, "with 0 stand-ins"},
		"n=$(count)\nfor ((i = 0; i < $n; i++)); do :; done\necho on":                            {0, "Remarks: - job.sh:3:"},
		"echo\nwhile read x; do run $x; done <absent/list":                                       {0, "the input absent/list"},
		"#SBATCH -D /usr/absent\ntrain":                                                          {0, "the directory /usr/absent"},
		"srun --container-image=absent train":                                                    {0, "in .: train"},
		"set -eo pipefail\nhead -c 9999999 /dev/zero | align -":                                  {0, "in .: align -"},
		"touch a; find . -name a -exec perl {} +; env -i perl b; flock a -c 'perl c'":            {0, "with 3 stand-ins"},
		"cd $UNSET/repo\ntrain $0":                                                               {0, "in $UNSET/repo: train '$SLURM_SPOOL/slurm_script'"},
		"#SBATCH -n 2 --gpus-per-task=1\nsrun train":                                             {0, "ranks 0-1, in ., with 1 GPU: train"},
		"f() { perl -e 'exit 3'; cp absent out; }\ntrap f EXIT\ntrue":                            {0, "in .: perl -e 'exit 3'"},
		"trap \"perl -e 'exit 3' $USER\" EXIT\ntrue":                                             {0, "in .: perl -e 'exit 3'"},
		"n=$(count)\nhead -n $n /etc/passwd":                                                     {0, "may have: head -n /etc/passwd"},
		"head -n $misspelt /etc/passwd\necho on":                                                 {1, "job.sh:2:"},
		"set -eu\nsource /absent/env.sh\nout=$SITE/run\ntrain $out":                              {0, "in .: train '$SITE/run'"},
		"set -eu\nmodule load fft\ntrain $FFT_HOME ${OPTIONAL:-none}":                            {0, "the variable FFT_HOME"},
		"set -eu\ntrain $MISSPELT":                                                               {1, "MISSPELT: unbound variable"},
		"set -eu\nmodule load fft\ntrain $SLURM_ARRAY_TASK_ID":                                   {1, "SLURM_ARRAY_TASK_ID: unbound variable"},
		"generate >next.sh\nsbatch next.sh\nsbatch absent.sh":                                    {0, "the input absent.sh the input next.sh"},
		"set -u; ml fft\nfor i in 1; do train $i; done":                                          {0, "passed with 1 stand-in in"},
		"monitor &\nwait $!\nkill $!":                                                            {0, "in .: monitor"},
		"monitor &\nwait $!; kill $!\nwhile kill -0 $!; do :; done":                              {0, "in .: monitor"},
		"set -e\nulimit -n 99999999\ntrain $(realpath /absent/image)":                            {0, "may have: realpath /absent/image"},
		"trap 'last=$BASH_COMMAND' DEBUG\nperl -e 'exit 3' \"$last\"\ntrap - DEBUG\nperl -e die": {0, "with 2 stand-ins"},
		"#SBATCH -N 2\nsrun -n 16 -c 7 --gpus-per-task=1 train":                                  {0, "ranks 0-15, in ., with 1 GPU: train"},
		"#SBATCH -N 2 -n 2\nsrun -n 16 train":                                                    {1, "More processors requested than permitted"},
		"steps = 5\necho on":                                                                     {1, "steps"},
		"srun cd /tmp\necho on":                                                                  {1, "job.sh:2:"},
		"rm -rf $UNSET/absent/*":                                                                 {0, "the variable UNSET"},
		"srun --ntasks=many train\necho on":                                                      {1, "job.sh:2: `srun --ntasks=many train` was refused"},
		"sed s/a/b /dev/null\necho on":                                                           {1, "job.sh:2: `sed s/a/b /dev/null` failed"},
		"train; sbatch --wrap 'exit 3'":                                                          {1, "dry run FAILED with 1 stand-in"},
	} {
		box.WriteFile("job.sh", "#!/bin/bash\n"+text+"\n")
		expectVerdict(t, box.Try("sloop run --stub job.sh"), c.status, c.says)
	}
}

func TestDryRunOfChosenPrograms(t *testing.T) {
	box := dryBox(t)
	box.WriteFile("job.sh", "#!/bin/bash\nperl -e 'system qw(gmx grompp); print qq(real\\n)'\nsrun /opt/absent/gmx mdrun\n")
	expectVerdict(t, box.Try("sloop run --stub=gmx --keep kept job.sh"), 0, "gmx grompp", "/opt/absent/gmx mdrun", "passed with 2 stand-ins")
	box.Expect("cat kept/logs/1.out; ls", "real\njob.sh\nkept\ntmp")
	box.WriteFile("job.sh", "#!/bin/bash\nnohup /opt/absent/gmx one\nsrun env A=1 ./gmx two\n")
	expectVerdict(t, box.Try("sloop run --stub=gmx job.sh"), 0, "/opt/absent/gmx one", "./gmx two")
	box.WriteFile("job.sh", "#!/bin/bash\ngmx mdrun\nvasp\necho on\n")
	expectVerdict(t, box.Try("sloop run --stub=gmx job.sh"), 1, "job.sh:3: the program vasp was not found")
}

func TestDryRunLeavesRealJobsAlone(t *testing.T) {
	box := dryBox(t)
	box.Run("sbatch --wrap 'echo $$ >pid; exec sleep 600'")
	box.Await("wc -l <pid", "1")
	box.WriteFile("job.sh", "#!/bin/bash\nexport SLOOP_SPOOL="+box.Spool+"\nsrun train\nscancel --name wrap\n")
	expectVerdict(t, box.With("SLOOP_SPOOL=").Try("sloop run --stub job.sh"), 0, "step 0, rank 0")
	box.Expect("kill -0 $(cat pid); squeue -ho %T; scancel 1; srun -Q -d afterany:1 true; sloop stop", "RUNNING")
	harness.Eventually(func() bool { return len(box.Processes()) == 0 })
}

func TestDryRunWritesToFilesOfAnotherGroup(t *testing.T) {
	box := dryBox(t)
	box.Run("mkdir results; echo precious >results/old; echo precious >shared")
	for _, name := range []string{"results", "results/old", "shared"} {
		if os.Chown(box.Path(name), -1, 1) != nil {
			t.Skip("only root can give a file to a group of which its owner is no member")
		}
	}
	box.WriteFile("job.sh", "#!/bin/bash\ntrain >results/new\ntrain >shared\nrm results/old\n")
	expectVerdict(t, box.Try("sloop run --stub job.sh"), 0, "Would have written: results/new shared slurm-1.out Would have removed: results/old")
	box.Expect("cat results/* shared", "precious\nprecious")
}

func TestDocumentedDryRun(t *testing.T) {
	dryBox(t)
	playDocs(t, "console overlay", harness.New)
}
