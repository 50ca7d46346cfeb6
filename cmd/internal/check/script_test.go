package check

import (
	"fmt"
	"strings"
	"testing"

	"sloop/cmd/internal/offline"
	"sloop/spool/cluster"
)

func smallCluster(t testing.TB) *cluster.Cluster {
	c, err := offline.Parse("cluster.toml", []byte(`
[[nodes]]
names = "n[1-2]"
cpus = 4
memory = "8G"
[[partitions]]
name = "batch"
nodes = "n[1-2]"
default = true
max_time = "01:00:00"
`))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func summary(findings []Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprint(f.Line, " ", f.Severity, " ", f.Rule))
	}
	return strings.Join(parts, ", ")
}

func TestMistakes(t *testing.T) {
	target := smallCluster(t)
	for lines, want := range map[string]string{
		"set -e|#SBATCH -t 5|#SBATCH -c 2":            "3 warning late-directive",
		"  #SBATCH -t 5":                              "2 warning indented-directive",
		"# SBATCH -t 5|#SBTACH -c 2|#sbatch -n 1":     "2 warning misspelt-directive, 3 warning misspelt-directive, 4 warning misspelt-directive",
		"#SBATCH -o $HOME/x|#SBATCH -e ~/x":           "2 warning no-expansion, 3 warning no-expansion",
		"#SBATCH -p $QUEUE":                           "2 error no-expansion",
		"#SBATCH -J “x”|#SBATCH –t 5":                 "2 warning typography, 3 error typography",
		"#SBATCH -t\u00a05":                           "2 error typography",
		"#SBATCH --memory=1G|#SBATCH -t 1h":           "2 error option, 3 error option",
		"#SBATCH -J 'open":                            "2 error option",
		"#SBATCH --workdir=x":                         "2 error option",
		"#SBATCH --mem=1G|#SBATCH --mem-per-cpu=1G":   "3 error option",
		"#SBATCH --mem=16":                            "2 warning memory-unit",
		"#SBATCH -J run#3":                            "2 warning comment",
		"#SBATCH -t 5|#SBATCH --time=6":               "3 warning repeated-option",
		"#SBATCH --mail-type=END,FAILED":              "2 warning mail-event",
		"#SBATCH -a 1-3|#SBATCH -o %x-%A.out":         "3 warning shared-output",
		"#SBATCH -N 2|python train.py":                "2 warning no-launcher",
		"#SBATCH -n 4|./solver >log 2>&1 && echo yes": "2 warning no-launcher",
		`cd "$(dirname "$0")"`:                        "2 warning own-path",
		"#SBATCH -J x|#SBATCH -c 5":                   "3 error cluster",
		"#SBATCH -c 1|#SBATCH --mem=9G":               "3 error cluster",
		"#SBATCH -c 1|#SBATCH -t 61":                  "3 error cluster",
		"#SBATCH -c 1|#SBATCH --acctg-freq=60":        "3 error cluster",
		"#SBATCH -a 5-1":                              "2 error cluster",
	} {
		findings := Script("job.sh", []byte("#!/bin/bash\n"+strings.ReplaceAll(lines, "|", "\n")+"\n"), target)
		if got := summary(findings); got != want {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
}

func TestFaultsOfFormatHideNoOthers(t *testing.T) {
	target := smallCluster(t)
	for script, want := range map[string]string{
		"\ufeff#!/bin/sh\r\n#SBATCH --mem=4\r\n": "1 error encoding, 1 error line-ends, 2 warning memory-unit",
		"\n#!/bin/sh\n":                          "2 error shebang",
		"#!bin/bash\n":                           "1 warning shebang",
		"#!/bin/sh\r#SBATCH -t 5\rtrue\r":        "1 warning line-ends",
		"\xff\xfe#\x00!\x00":                     "1 error encoding",
		"":                                       "1 error shebang",
	} {
		if got := summary(Script("job.sh", []byte(script), target)); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestCorrectScriptsGetNoFinding(t *testing.T) {
	target := smallCluster(t)
	for _, lines := range []string{
		"##SBATCH -t 5|# #SBATCH -c 2|# sbatch -a 1-3 job.sh|#sbatch -c 2 job.sh|# BATCH - the usual|true",
		"#SBATCH -J 'a b' # it’s $HOME – fine|#SBATCH --comment='$5 – cheap'|#SBATCH --mem=4G#plenty",
		"#SBATCH -J|#SBATCH below|#SBATCH --mem=0",
		"#SBATCH -N 2 -n 8|module load x|mpirun ./solver",
		"#SBATCH -n 4|./solver --threads $SLURM_NTASKS",
		"#SBATCH -n 2|./a &|./b &|wait",
		"#SBATCH -a 1-3 -o %A_%a.out -e /dev/null",
		"#SBATCH -a 1-3 -o all.log --open-mode=append",
		"#SBATCH -c 1|#SBATCH hetjob|#SBATCH -c 2|srun a : b",
		"sbatch <<'EOF'|#SBATCH -t 5|EOF",
		`echo "#!/bin/sh|#SBATCH -t 5|true" >next.sh`,
	} {
		if got := summary(Script("job.sh", []byte("#!/bin/bash\n"+strings.ReplaceAll(lines, "|", "\n")+"\n"), target)); got != "" {
			t.Errorf("%s: %s", lines, got)
		}
	}
}

func FuzzEveryFindingHasALineAndAFix(f *testing.F) {
	f.Add("#!/bin/sh\n#SBATCH -N2 --mem=1 -a 1-2 -o x#y\n# SBATCH -t\ncat <<E\nE\n")
	target := smallCluster(f)
	f.Fuzz(func(t *testing.T, script string) {
		// These would have the check read the host's files.
		if strings.Contains(script, "/dev") || strings.Contains(script, "/proc") {
			return
		}
		for _, finding := range Script("job.sh", []byte(script), target) {
			if finding.Line < 1 || finding.Message == "" || finding.Fix == "" {
				t.Errorf("got %+v", finding)
			}
		}
	})
}
