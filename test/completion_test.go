package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sloop/test/harness"
)

// zshDriver types a line and a tab at a zsh on a terminal, and has it save the words that result.
const zshDriver = `zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'autoload -U compinit; compinit -u -D; source sloop.zsh; squeue() { print -r -- "$@" >>got; }; echo rea""dy'
zpty -r shell seen '*ready*'
zpty -w shell $'squeue --nam\tfir\t; echo do""ne'
zpty -r shell seen '*done*'
cat got`

func TestCompletionInEachShell(t *testing.T) {
	for shell, c := range map[string]struct{ script, want string }{
		"bash": {`source sloop.bash; COMP_LINE='squeue --name=fir' COMP_POINT=17; _sloop_complete squeue fir; echo "${COMPREPLY[@]}"`, `first\ \$\(job\)`},
		"zsh":  {zshDriver, "--name=first $(job)"},
		"fish": {`source sloop.fish; complete -C 'squeue --name=fir'`, "--name=first $(job)"},
	} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(shell + " is not installed")
			}
			t.Parallel()
			script, err := os.ReadFile(filepath.Join(harness.Root, "completions", "sloop."+shell))
			if err != nil {
				t.Fatal(err)
			}
			box := harness.New(t)
			box.WriteFile("sloop."+shell, string(script))
			box.WriteFile("driver", c.script)
			box.Expect(`sbatch -Q -H -J 'first $(job)' --wrap true; timeout 30 `+shell+` driver`, c.want)
		})
	}
}

func TestManPagesAreClean(t *testing.T) {
	if _, err := exec.LookPath("mandoc"); err != nil {
		t.Skip("mandoc is not installed")
	}
	pages, _ := filepath.Glob(filepath.Join(harness.Root, "man", "*")) // The pattern is valid.
	if out, err := exec.Command("mandoc", append([]string{"-T", "lint"}, pages...)...).CombinedOutput(); err != nil || len(pages) == 0 {
		t.Errorf("%v in %d pages:\n%s", err, len(pages), out)
	}
}
