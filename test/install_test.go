package test

import (
	"os/exec"
	"testing"

	"sloop/test/harness"
)

// releaseBox has an unpacked release in ./release, and no sloop on its PATH.
func releaseBox(t *testing.T) *harness.Box {
	box := harness.New(t)
	unpack := exec.Command("sh", "-ec", `mkdir "$0" && cp -R install.sh man completions packaging "$1/sloop" "$1/sloop-net" "$0" && chmod -R a+rX "$0"`,
		box.Path("release"), harness.Bin(t))
	unpack.Dir = harness.Root
	if out, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// Only the host's tools, as it may have a real Slurm.
	box.Run(`mkdir tools && for t in sh bash cat cp dirname find grep id install ln ls mkdir mktemp mv readlink rm rmdir sed sleep sort tee touch tr; do
		ln -s "$(command -v $t)" tools; done`)
	return box.With("PATH=" + box.Path("tools"))
}

func TestInstallUpgradeAndUninstall(t *testing.T) {
	t.Parallel()
	box := releaseBox(t).With("P=it's a $dir")
	const installed = `eval "$(grep '^    ' advice)"; `
	box.Run(`release/install.sh --prefix "$P" >advice`)
	box.Run(installed + `sbatch --wrap 'until [ -e go ]; do sleep 0.1; done; srun sh -c "echo upgraded"'`)
	box.Await(installed+"squeue -h -o %T", "RUNNING")
	box.Run(`touch "$P/share/man/man1/gone.1"; echo share/man/man1/gone.1 >>"$P/share/sloop/installed"`)
	box.Run(`release/install.sh --prefix "$P" && test ! -e "$P/share/man/man1/gone.1" && test -s "$P/share/man/man1/sbatch.1" && touch go`)
	box.Await(installed+"squeue -h; cat slurm-1.out", "upgraded")
	box.Run(installed + `sloop run -q --ssh -- sh -c 'test -s "$SLOOP_SSH_KEY"'`)
	box.Expect(`release/install.sh --prefix "$P" --uninstall >/dev/null; find "$P" ! -type d; ls -d "$SLOOP_SPOOL"`, box.Spool)
}

func TestInstallSparesARealSlurm(t *testing.T) {
	t.Parallel()
	box := releaseBox(t)
	box.Run(`mkdir -p slurm/bin && echo real >slurm/bin/squeue`)
	box.Expect(`PATH=$PATH:$PWD/slurm/bin release/install.sh 2>&1 | grep -c -e --force; ls -A ~ | grep -c local || :`, "1\n0")
	box.Expect(`release/install.sh --prefix slurm --force >/dev/null; readlink slurm/bin/squeue`, "sloop")
	box.Expect(`release/install.sh --prefix slurm --uninstall >/dev/null; cat slurm/bin/*`, "real")
}

func TestInstallRefusesMistakes(t *testing.T) {
	t.Parallel()
	box := releaseBox(t)
	for _, args := range []string{"--system", "--prefix", "--prefix=", "--prefix /proc/x", "--uninstall", "--bogus"} {
		box.Expect(`release/install.sh `+args+` 2>err; echo $?; grep -c '^install.sh: ' err`, "1\n1")
	}
}
