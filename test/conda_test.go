package test

import (
	"os/exec"
	"strings"
	"testing"

	"sloop/test/harness"
)

// condaBox has the environments one and two, a virtual environment, and a python that is none of theirs.
// Each python prints where it is from.
func condaBox(t *testing.T) *harness.Box {
	t.Parallel()
	box := harness.New(t)
	box.Run(`for dir in ~/.conda/envs/one ~/.conda/envs/two venv host; do
			mkdir -p $dir/bin; printf '#!/bin/sh\necho %s\n' ${dir##*/} >$dir/bin/python; chmod +x $dir/bin/python
		done
		touch venv/pyvenv.cfg; cd ~/.conda/envs
		for dir in one two; do mkdir -p $dir/conda-meta $dir/etc/conda/activate.d; touch $dir/conda-meta/history; done
		echo 'export GREETING=hello$NEVER_SET; false' >one/etc/conda/activate.d/greet.sh`)
	return box.With("PATH=" + box.Work + "/host/bin:" + harness.Bin(t) + ":/usr/bin:/bin")
}

func expectEnvironments(box *harness.Box) {
	box.WriteFile("setup.sh", "source /t-apps/anaconda3/etc/profile.d/conda.sh\nconda activate two\n")
	expect := func(script, want string) {
		box.T.Helper()
		box.WriteFile("job", "#!/bin/bash\nset -eu\n"+script)
		box.Expect(`sbatch -Q -W -o out job; grep -v ^sloop: out; sloop why | grep -o 'job:[0-9].*' | cat`, strings.ReplaceAll(want, " ", "\n"))
	}
	expect(`conda activate one; python; srun python; echo $GREETING; mamba activate two; python`, "one one hello two")
	expect(`source activate one; python; source deactivate; python`, "one host")
	expect(`. /t-apps/miniconda3/bin/activate; micromamba activate -n one; python`, "one")
	expect(`source /t-apps/miniconda3/bin/activate two; python; conda activate /t-site/envs/one; python`, "two one")
	expect(`eval "$(/t-apps/conda/bin/conda shell.bash hook)"; conda activate one; python`, "one")
	expect(`source "$(conda info --base)/etc/profile.d/conda.sh"; conda run -n two python; python`, "two host")
	expect(`root=$(conda info --base); source $root/etc/profile.d/conda.sh; conda activate two; python`, "two")
	expect(`srun bash -c 'source /t-apps/conda.sh && conda activate one && python'`, "one")
	expect(`BASE=/t-apps/mc; source $BASE/bin/activate; conda activate two; python`, "two")
	expect(`source ./setup.sh; python`, "two")
	expect(`enter() { . /t-apps/etc/profile.d/conda.sh; conda activate $1; }; enter one; python`, "one")
	expect(`eval "$(~/miniconda3/bin/conda shell.bash hook)"; conda activate base; conda activate one; bash -lc python`, "one")
	expect(`conda activate one; conda activate two; conda deactivate; python; conda deactivate; python`, "one host")
	expect(`export PATH="/t-site/envs/two/bin:$PATH"; python; PATH=$PATH:/t-site/envs/absent/bin; python`, "two two")

	box.WriteFile("sloop.toml", "[conda]\ngpu = \"two\"\n\"/t-home/fit/env\" = \"./venv\"\nlost = \"gone\"\n")
	expect(`eval "$(conda shell.bash hook)"; conda activate gpu; python; conda run --no-capture-output -p /t-home/fit/env python`, "two venv")
	expect(`source /t-home/fit/env/bin/activate; python; deactivate; python; source activate gpu; python`, "venv host two")
	box.WriteFile("environment.yml", "name: gpu\r\ndependencies: [absent]\r\n")
	expect(`conda env remove -y -n gpu; mamba env create; conda activate gpu; conda install -y absent; conda remove -y --all -n two; python`, "two")

	box.WriteFile("job", "#!/bin/bash\nconda activate absent\nsource activate lost\nmkdir -p empty/bin; mamba activate ./empty\npython\n")
	box.Expect(`sbatch -Q -W -o out job; grep -c 'is not on this machine' out; sloop why | grep -o 'job:[0-9].*'`, `3
job:2: the conda environment absent is not here
job:3: the conda environment gone (for lost) is not here
job:4: the conda environment ./empty is not here`)
}

func TestEnvironmentsWithNoConda(t *testing.T) {
	box := condaBox(t)
	expectEnvironments(box)
	box.WriteFile("job", "#!/bin/bash\nif command -v conda; then conda activate one; else echo without; fi\n")
	box.Expect(`sbatch -Q -W -o out job; cat out`, "without")
	box.Expect(`sbatch -Q -W -o out --wrap 'conda activate one && python'; cat out`, "one")
}

// fakeConda knows one environment, in a place that only it can tell. As mamba, it also activates one that is none.
const fakeConda = `#!/bin/sh
case $* in
  'shell.posix activate hidden' | 'shell activate --shell bash hidden') mkdir -p "by-${0##*/}/conda-meta"; echo "export CONDA_PREFIX='by-${0##*/}'" ;;
  'shell activate --shell bash mirage') echo "export CONDA_PREFIX='mirage'" ;;
  'shell.bash hook') echo 'conda() { echo unaware; }; export CONDA_PREFIX=base' ;;
  list) echo listed ;;
  *) exit 1 ;;
esac`

func TestTheHostsOwnProgramActivates(t *testing.T) {
	for program, hooked := range map[string]string{"conda": "base", "mamba": "none", "micromamba": "none"} {
		t.Run(program, func(t *testing.T) {
			box := condaBox(t)
			box.WriteFile("host/bin/"+program, fakeConda)
			box.WriteFile("sloop.toml", `conda = { site = "hidden" }`)
			box.WriteFile("job", `#!/bin/bash
				eval "$(conda shell.bash hook)"; echo ${CONDA_PREFIX-none}; conda activate site; echo $CONDA_PREFIX; conda list; conda init`)
			box.Expect(`sbatch -Q -W -o out job; cat out`, hooked+"\nby-"+program+"\nlisted")
			box.WriteFile("job", "#!/bin/bash\nconda activate mirage\necho on\n")
			box.Expect(`sbatch -Q -W -o out job; sloop why | grep -o 'job:[0-9].*'`, "job:2: the conda environment mirage is not here")
		})
	}
}

func TestAnotherActivateOnPathIsStillRead(t *testing.T) {
	box := condaBox(t)
	box.WriteFile("host/bin/activate", `echo "pyenv's $1"`)
	box.Expect(`printf '#!/bin/bash\nsource activate one\n' | sbatch -Q -W -o out; cat out`, "pyenv's one")
}

func TestNoScriptGoesOnWithAnotherPythonInSilence(t *testing.T) {
	box := condaBox(t)
	for script, finding := range map[string]string{
		"conda activate $NAME":                                      "job:2: the conda environment named by $NAME, which is empty, is not here",
		"source activate ${NAME}":                                   "job:2: the conda environment named by ${NAME}, which is empty, is not here",
		"conda activate one; source /t-site/conda/bin/activate":     "job:2: the conda environment base is not here",
		"# activate the conda one\nsource /t-site/fit/bin/activate": "job:3: the file /t-site/fit/bin/activate, which the script sources, is not here",
		"source /t-site/conda_venv/bin/activate":                    "job:2: the file /t-site/conda_venv/bin/activate, which the script sources, is not here",
		"source /t-site/envs/absent/bin/activate":                   "job:2: the environment of /t-site/envs/absent/bin/activate is not here",
		"export PATH=/t-site/envs/absent/bin:$PATH":                 "job:2: the conda environment /t-site/envs/absent is not here",
	} {
		box.WriteFile("job", "#!/bin/bash\n"+script+"\npython\n")
		box.Expect(`sbatch -Q -W -o out job; sloop why | grep -o 'job:[0-9].*'`, finding)
	}
}

func TestAZshScriptThatActivatesNothingHasAFinding(t *testing.T) {
	if _, err := exec.LookPath("zsh"); err != nil {
		t.Skip("zsh is not installed")
	}
	box := condaBox(t)
	box.WriteFile("host/bin/conda", "#!/bin/sh\necho \"CondaError: Run 'conda init' before 'conda activate'\" >&2; exit 1\n")
	for script, finding := range map[string]string{
		"conda activate one":         "job:2: `conda activate one` failed: CondaError: Run 'conda init' before 'conda activate'",
		"source activate one":        "job:2: the file activate, which the script sources, is not here",
		"conda activate one || true": "",
	} {
		box.WriteFile("job", "#!/usr/bin/env zsh\n"+script+"\npython\n")
		box.Expect(`sbatch -Q -W -o out job; sloop why | grep -o 'job:[0-9].*' | cat`, finding)
	}
}

func TestAnInteractiveScriptReadsBashrcAndIsWatched(t *testing.T) {
	box := condaBox(t)
	box.WriteFile("job", "#!/bin/bash -i\nconda activate $FROM_BASHRC\necho ran $(python) $1\nconda activate absent\ntrue\n")
	box.Expect(`echo FROM_BASHRC=one >~/.bashrc; sbatch -Q -W -o out job first; grep ^ran out; sloop why | grep -o 'job:[0-9].*'`,
		"ran one first\njob:4: the conda environment absent is not here")
}

func TestAStepFindsTheProgramThatItsScriptFinds(t *testing.T) {
	box := condaBox(t)
	box.WriteFile("sloop.toml", "[conda]\nsite = \"venv\"\n[commands]\npython = \"echo stand-in\"\n")
	box.WriteFile("job", "#!/bin/bash\npython; srun python; conda activate site; python; srun python\n")
	box.Expect(`sbatch -Q -W -o out job; cat out`, "stand-in\nstand-in\nvenv\nvenv")
}

func TestAScriptGoesOnAfterItSourcesAStandIn(t *testing.T) {
	box := condaBox(t)
	box.WriteFile("sloop.toml", "[commands]\n\"new-modules.sh\" = \"true\"\n")
	box.Expect(`printf '#!/bin/bash\nsource new-modules.sh\necho went on\n' | sbatch -Q -W -o out; cat out`, "went on")
}
