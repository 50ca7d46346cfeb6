//go:build clients

package test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sloop/test/harness"
)

// installed is the path of an environment that .ci/install-clients made.
func installed(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("SLOOP_CLIENTS"), "/var/tmp/sloop-clients"), name)
}

// toolBox has the Python and R clients on its PATH.
func toolBox(t testing.TB) *harness.Box {
	box := harness.New(t)
	// Under CI, Snakemake sleeps less between its looks at the queue.
	return box.With("PATH="+installed("conda")+"/bin:"+box.Run(`echo "$PATH"`), "CI=true")
}

func boxWithProgram(t *testing.T, name string) *harness.Box {
	t.Parallel()
	box := toolBox(t)
	box.WriteFile(name, readFile(t, "testdata/clients/"+name))
	return box
}

func TestClientsRecipes(t *testing.T) {
	t.Parallel()
	playDocs(t, "console tools", toolBox)
}

func TestClientsSubmitit(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"array":        "['1_0', '1_1', '1_2'] [8, 9, 4]",
		"tasks":        "[(0, 2, 0, 2), (1, 2, 1, 2)]",
		"failure":      "True\nFAILED",
		"cancellation": "CANCELLED",
		"requeue":      "(2, '1')",
	} {
		t.Run(name, func(t *testing.T) {
			box := boxWithProgram(t, "submitit_jobs.py")
			// submitit's tasks ignore SIGTERM.
			box.WriteFile(box.Conf, "[cluster]\nkill_wait = \"2s\"\n")
			box.Expect("python submitit_jobs.py "+name, want)
		})
	}
}

func TestClientsDask(t *testing.T) {
	box := boxWithProgram(t, "dask_cluster.py").With("SLOOP_CPUS=2")
	box.Expect("python dask_cluster.py", "['1', '2']\n328350")
	box.Await("squeue -h", "")
}

func TestClientsPysqa(t *testing.T) {
	box := boxWithProgram(t, "pysqa_queue.py")
	box.Expect("python pysqa_queue.py", "1 running 2 pending")
	box.Await("sacct -nXP -j 1,2 -o JobName,State | cut -d' ' -f1", "first|CANCELLED\nsecond|CANCELLED")
}

func TestClientsSnakemake(t *testing.T) {
	t.Parallel()
	const snakemake = "snakemake --slurm --jobs 4 --max-status-checks-per-second 1 --default-resources mem_mb=400"
	for name, command := range map[string]string{
		"Outside": snakemake,
		// The head holds the only CPU, which its jobs borrow.
		"InAJob": "SLOOP_CPUS=1 sbatch --wait --wrap '" + snakemake + "'",
	} {
		t.Run(name, func(t *testing.T) {
			box := boxWithProgram(t, "Snakefile")
			// Snakemake takes the account of an earlier job, and has sacctmgr confirm it.
			box.Run("sbatch -W -A lab -o /dev/null --wrap true; sloop stop")
			box.Run(command)
			box.Expect("cat total.txt", "4+9")
		})
	}
}

// TestClientsModuleSystems has a job use the module system that its submitter had.
func TestClientsModuleSystems(t *testing.T) {
	t.Parallel()
	for name, init := range map[string]string{
		"Lmod":               installed("lmod") + "/lmod/lmod/init/bash",
		"EnvironmentModules": installed("modules") + "/init/bash",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			box.Run(`mkdir -p files/tool; printf '#%%Module\nsetenv TOOL_HOME /opt/tool\n' >files/tool/1.0`)
			for _, shell := range []string{"/bin/bash", "/bin/bash -l", "/bin/sh", "/usr/bin/zsh"} {
				box.WriteFile("job.sh", "#!"+shell+"\nset -e\nmodule load tool\necho $TOOL_HOME\nmodule load missing 2>/dev/null || :\necho $LOADEDMODULES\n")
				box.Expect(". "+init+"; export MODULEPATH=$PWD/files; sbatch -Q -W -o out job.sh; cat out", "/opt/tool\ntool/1.0")
			}
		})
	}
}

func TestClientsModuleStandInUnderZsh(t *testing.T) {
	t.Parallel()
	zsh, err := exec.LookPath("zsh")
	if err != nil {
		t.Fatal(err)
	}
	box := harness.New(t)
	box.WriteFile(box.Conf, "[modules.\"tool/1.0\"]\nset = { TOOL_HOME = \"/opt/it's here\" }\n")
	for _, shell := range []string{zsh, zsh + " -l", "/usr/bin/env zsh"} {
		box.WriteFile("job.sh", "#!"+shell+"\nml tool\necho $TOOL_HOME $1\nmodule load missing 2>/dev/null || srun echo refused\n")
		box.Expect("sbatch -Q -W -o out job.sh argument; cat out", "/opt/it's here argument\nrefused")
	}
}

func TestClientsPytestFixture(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	for _, name := range []string{"conftest.py", "test_jobs.py"} {
		box.WriteFile(name, readFile(t, harness.Root+"/examples/pytest/"+name))
	}
	box.Expect(installed("remote")+"/bin/python -m pytest -q --basetemp=tmp >log; tail -n 1 log | cut -d' ' -f1-3", "4 passed in")
}

func TestClientsOverSSH(t *testing.T) {
	box := boxWithProgram(t, "ssh_libraries.py")
	box.Expect("sloop run -q -c ci --ssh -- "+installed("remote")+"/bin/python ssh_libraries.py", "1 0 paramiko on c1\n2 0 asyncssh on c1")
	box.Run(`mkdir tree; seq 100000 >tree/file; ln -s file tree/link
		sloop run -q --ssh -- sh -ec 'export RSYNC_RSH="ssh -F $SLOOP_SSH_CONFIG"; rsync -a tree/ sloop:up; rsync -a sloop:up/ down'
		diff -r --no-dereference tree down`)
}
