package directive

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestReadKeepsLineNumbersAndStopsAtACommand(t *testing.T) {
	lines, err := Read([]byte("#!/bin/sh\n\n#SBATCH -J 'a b' -t 5 # why\n  #SBATCH -c 2\n#SLURM x\\#y#z\nset -e\n#SBATCH -n 2\n"))
	if got, want := fmt.Sprintf("%#v", lines), fmt.Sprintf("%#v", []Line{
		{3, Sbatch, []string{"-J", "a b", "-t", "5"}}, {5, Slurm, []string{"x#y"}},
	}); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := Read([]byte("#!/bin/sh\n#SBATCH -J \"open\n")); err == nil || err.Error() != "line 2: Unmatched `\"` in [ \"open]" {
		t.Errorf("got %v", err)
	}
}

func TestTranslate(t *testing.T) {
	for line, want := range map[string]string{
		"#PBS -l select=2:ncpus=4:mpiprocs=2:walltime=5": "--nodes=2 --mincpus=4 --ntasks-per-node=2 --time=5 --cpus-per-task=2",
		"#PBS -l nodes=1:ppn=2+1:ppn=1 -V -m ae":         "--nodes=2 --ntasks=6 --mail-type=FAIL,END",
		"#BSUB -cwd /x -n 2,4 -M 100":                    "--chdir=/x --ntasks=4 --mem-per-cpu=100K",
	} {
		lines, _ := ReadForeign([]byte("#!/bin/sh\ntrue\n" + line))
		if got, err := Translate(lines, ""); err != nil || strings.Join(got.Args, " ") != want {
			t.Errorf("%s: got %v, %v", line, got.Args, err)
		}
	}
}

func FuzzQuotedWordsReadBack(f *testing.F) {
	for _, seed := range []string{`a "b" \ 'c' #d`, ":x", "\x000", "-l nodes=1:ppn=2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, word string) {
		foreign, _ := ReadForeign([]byte("#PBS " + word))
		_, _ = Translate(foreign, "")
		if word == "" || strings.Contains(word, "\n") {
			return
		}
		if lines, err := Read([]byte("#SBATCH " + Quote(word))); err != nil || !slices.Equal(lines[0].Words, []string{word}) {
			t.Errorf("%q came back as %v, %v", word, lines, err)
		}
	})
}
