package test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"sloop/test/harness"
)

// runReport is the part of sloop run's JSON that the tests read.
type runReport struct {
	Passed  bool
	Status  int
	Command struct{ Failure string }
	Jobs    []struct {
		Name, State, Stdout string
		Failed              bool
		Findings            []struct {
			Kind, File, Message string
			Remark              bool
			Line                int
		}
	}
}

func readReport(t *testing.T, box *harness.Box, name string) (report runReport) {
	t.Helper()
	if err := json.Unmarshal([]byte(box.ReadFile(name)), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

// scriptCase is a job script, and its findings as KIND:LINE. The script is for bash unless it says
// otherwise, and its second line is then the first of the text. A remark has a ~ in front.
type scriptCase struct{ text, findings string }

// helpers are in each case's directory. A guard that fails removes no more than precious.dat.
var helpers = map[string]string{
	"precious.dat": "",
	"fails":        "#!/usr/bin/perl\nexit 3;\n",
	"midway.sh":    "#!/bin/bash\n./fails\necho on\n",
	"last.sh":      "#!/bin/bash\n./fails\n",
	"plain.sh":     "#!/bin/sh\n./fails\necho on\n",
	"clean.sh":     "#!/bin/sh\ncd absent\nrm -f *.dat\n",
}

// playScripts runs the cases as the jobs of one rehearsal. HERE in a script is its directory.
func playScripts(t *testing.T, cases map[string]scriptCase) {
	t.Helper()
	box := runBox(t)
	names := map[string]string{}
	for name, c := range cases {
		if shell, _, _ := strings.Cut(c.text, "\n"); strings.HasSuffix(shell, "zsh") {
			if _, err := exec.LookPath("zsh"); err != nil {
				continue
			}
		} else if !strings.HasPrefix(shell, "#!") {
			c.text = "#!/bin/bash\n" + c.text
		}
		dir := fmt.Sprint("case", len(names))
		names[dir] = name
		box.Run("mkdir " + dir)
		box.WriteFile(dir+"/job", strings.ReplaceAll(c.text, "HERE", box.Path(dir))+"\n")
		for file, text := range helpers {
			box.WriteFile(dir+"/"+file, text)
		}
	}
	box.Try(`chmod -R +x case*; sloop run --json report -- sh -c 'for dir in case*; do (cd $dir && sbatch -J $dir job); done'`)
	for _, j := range readReport(t, box, "report").Jobs {
		name, ours := names[j.Name]
		if !ours {
			continue
		}
		delete(names, j.Name)
		var got []string
		faulty := false
		for _, f := range j.Findings {
			if f.Kind != "unwatched" {
				got = append(got, map[bool]string{true: "~"}[f.Remark]+fmt.Sprint(f.Kind, ":", f.Line))
				faulty = faulty || !f.Remark
			}
		}
		if want := cases[name].findings; strings.Join(got, " ") != want || j.Failed != faulty {
			t.Errorf("%s: %s, failed %v, with %+v, want %q. Its log:\n%s", name, j.State, j.Failed, j.Findings, want, box.ReadFile(j.Stdout))
		}
		if strings.Contains(cases[name].findings, "guard") && j.State != "FAILED" || box.Try("test -e "+j.Name+"/precious.dat").Status != 0 {
			t.Errorf("%s: the job, which is %s, was not stopped in time", name, j.State)
		}
	}
	if len(names) > 0 {
		t.Errorf("these led to no job: %v", names)
	}
}

func TestFindings(t *testing.T) {
	playScripts(t, map[string]scriptCase{
		"midway":                  {"./fails\necho on", "failed-command:2"},
		"in a function":           {"f() {\n./fails\necho on\n}\nf", "failed-command:3"},
		"last of a function":      {"f() {\n./fails\n}\nf\necho on", "failed-command:3"},
		"in a subshell":           {"(\n./fails\necho on\n)", "failed-command:3"},
		"in a loop, once":         {"for i in $(seq 50); do\n./fails\ndone\necho on", "failed-command:3"},
		"in an assignment":        {"x=$(./fails)\necho on", "failed-command:2"},
		"in a called script":      {"./midway.sh", "failed-command:2"},
		"in a called sh script":   {"./plain.sh", "failed-command:2"},
		"in a script given sh":    {"sh plain.sh", "failed-command:2"},
		"in bash's input":         {"bash <<END\n./fails\necho on\nEND", "failed-command:0"},
		"under sh":                {"#!/bin/sh\n./fails\necho on", "failed-command:2"},
		"under its own trap":      {"trap 'echo oh' ERR\n./fails\necho on", "failed-command:3"},
		"behind tee":              {"./fails | tee out", "failed-command:2"},
		"behind a filter":         {"cat absent | sort\necho on", "failed-command:2"},
		"in a $(...)'s pipe":      {"x=$(cat absent | sort)\necho on", "failed-command:2"},
		"in a loop's list":        {"cat ./fails\nfor x in $(sed -n 1p absent); do :; done\nfor x in `cat $PWD/gone`; do :; done", "failed-command:3 failed-command:4"},
		"ahead of head":           {"cat absent | head -n 1\necho on", "failed-command:2"},
		"a $(...) that is tested": {"if [ -n \"$(cat absent | sort)\" ]; then :; fi\nx=$(cat gone | sort) || true\necho $(ls lost)", ""},
		"another's complaint":     {"f=absent; cat $f || true\nf=fails; x=$(cat $f | sort)\necho 'sed: y: No such file or directory'; x=$(sed 1d fails | sort)", ""},
		"only printed":            {"./fails\necho \"status $?\"", "failed-command:2"},
		"tested for another":      {"timeout 99 ./fails\nif [ $? -eq 124 ]; then sbatch job; fi", "failed-command:2"},
		"a pipe, for another":     {"timeout 99 ./fails | tee log\nif [ $? -eq 124 ]; then sbatch job; fi", "failed-command:2"},
		"a launcher's daemon":     {"mkfifo up; printf '#!/bin/sh\\necho >up; exec sleep 99' >orted; chmod +x orted\nperl -e 'fork or exec qw(srun ./orted)'\ncat up", ""},
		"a step, for another":     {"srun ./fails\ns=$?\n[ $s = 124 ] && sbatch job\necho on", "failed-step:2"},
		"a program, for another":  {"absent-program\nif [ $? -eq 124 ]; then sbatch job; fi", "missing-program:2"},
		"tested for that status":  {"timeout 0.01 sleep 99\nif [ $? -eq 124 ]; then touch again; fi\ngrep x /dev/null\n[ $? = 2 ] && exit 1\necho on", ""},
		"in the background":       {"./fails &\nwait", "failed-command:2"},
		"beside a trap on exit":   {"trap 'echo bye' EXIT\n./fails &\nwait", "failed-command:3"},
		"grep's error":            {"grep x absent\necho on", "failed-command:2"},
		"a redirection":           {"echo x >absent/out\necho on", "failed-command:2"},
		"a program":               {"absent-program\necho on", "missing-program:2"},
		"a program by its path":   {"./absent --flag\necho on", "missing-program:2"},
		"a program in a pipe":     {"absent-program | cat", "missing-program:2"},
		"a program ahead of &&":   {"absent-program && echo done\necho on", "missing-program:2"},
		"a program, reported":     {"absent-program\nif [ $? = 0 ]; then echo good; else echo bad; fi", "missing-program:2"},
		"a program in zsh":        {"#!/usr/bin/env zsh\nabsent-program\necho on", "missing-program:2"},
		"a file to source":        {"source ./absent.sh\necho on", "missing-source:2"},
		"a step":                  {"srun ./fails\necho on", "failed-step:2"},
		"a step ahead of &&":      {"srun ./fails && echo done\necho on", "failed-step:2"},
		"a step behind tee":       {"srun ./fails | tee out", "failed-step:2"},
		"a step's program":        {"srun absent-program\necho on", "missing-program:2"},
		"a refused step":          {"srun --no-such-option true\necho on", "refused-step:2"},
		"a step that is killed":   {"mkfifo up\nsrun sh -c 'echo >up; exec sleep 99' &\nread <up", "killed-step:3"},
		"a refused submission":    {"sbatch --time=never --wrap true\necho on", "refused-submission:2"},
		"a directory for work":    {"cd absent && ./fails\necho on", "missing-directory:2"},
		"a test with no blanks":   {"if [\"$USER\" = me]; then :; fi", "missing-program:2"},
		"a test that is broken":   {"if [ $UNSET = 1 ]; then :; fi", "~failed-command:2"},
		"a monitor":               {"mkfifo up\nperl -e 'open F, \">up\"; close F; sleep 99' &\ncat up", "~killed-process:3"},
		"a failure on purpose":    {"false\necho \"status $?\"", "~failed-command:2"},
		"tested by if":            {"if ./fails; then :; fi\nif ! srun ./fails; then :; fi", ""},
		"tested by ||":            {"./fails || true\nabsent-program || true\nsrun ./fails && echo yes || echo no", ""},
		"tested by $?":            {"./fails\nstatus=$?\nif [ $status != 0 ]; then echo no; fi", ""},
		"tested by its caller":    {"f() { ./fails; }\nf || true\n./last.sh || true", ""},
		"tested by wait":          {"./fails &\nwait $! || true", ""},
		"a probe":                 {"absent-program >/dev/null 2>&1 && echo have\nabsent-program && have=1\necho on", ""},
		"a retry":                 {"for i in 1 2; do srun ./fails && break; done\necho on", ""},
		"a condition":             {"[ -f absent ] && echo y\n( [ -f absent ] && echo y )\nf() { [ -f absent ] && echo y; }\nf\necho on", ""},
		"answers":                 {"grep x /dev/null\ndiff fails last.sh\nwhich absent\nls absent\ni=0; ((i++))\necho x | grep y | cat\necho on", ""},
		"no loss":                 {"mkdir d; mkdir d\nrm absent\nyes | head -n 1\nsleep 99 & kill $!; wait\necho on", ""},
		"excused":                 {"./fails # sloop: ignore\n# sloop: ignore\nabsent-program\n./midway.sh # sloop: ignore\necho on", ""},
		"an installed program's":  {"make -f /dev/stdin <<<'a: ; -false' || true\nperl -e 'system q(bash -c \"false; true\")'", ""},
	})
}

func TestGuard(t *testing.T) {
	playScripts(t, map[string]scriptCase{
		"a cd that fails":         {"cd absent\nrm -f *.dat", "guard:2"},
		"a pushd":                 {"pushd absent\nrm -f *.dat", "guard:2"},
		"a cd to nothing":         {"cd \"$UNSET\"\nrm -f *.dat", "guard:2"},
		"a cd to an argument":     {"cd \"$1\"\nrm -f *.dat", "guard:2"},
		"with a trap that cleans": {"trap 'rm -f *.dat' EXIT\ncd absent", "guard:3"},
		"in a subshell":           {"(cd absent; rm -f *.dat)", "guard:2"},
		"ahead of &&":             {"cd absent && echo in\nrm -f *.dat", "guard:2"},
		"after a mkdir":           {"mkdir -p /proc/absent && cd /proc/absent\nrm -f *.dat", "guard:2"},
		"in a trap":               {"trap 'cd \"$UNSET\"; rm -f *.dat' EXIT\ntrue", "guard:1"},
		"under sh":                {"#!/bin/sh\ncd absent\nrm -f *.dat", "guard:2"},
		"under zsh":               {"#!/usr/bin/env zsh\ncd absent\nrm -f *.dat", "guard:2"},
		"in a called sh script":   {"./clean.sh", "guard:2"},
		"in a script given sh":    {"sh clean.sh", "guard:2"},
		"in bash's input":         {"bash <<END\ncd absent\nrm -f *.dat\nEND", "guard:0"},
		"in a step's bash":        {"srun bash -c 'cd absent; rm -f *.dat'", "guard:0"},
		"in a step's sh":          {"srun sh -c 'cd absent; rm -f *.dat'", "guard:0"},
		"in a step's script":      {"srun ./clean.sh", "guard:2"},
		"rm":                      {"rm -f $UNSET/HERE/*.dat", "guard:2"},
		"rm under zsh":            {"#!/usr/bin/env zsh\nrm -f $UNSET/HERE/*.dat", "guard:2"},
		"rm by its path":          {"/bin/rm -f $UNSET/HERE/*.dat", "guard:2"},
		"mv":                      {"mv $UNSET/HERE/precious.dat other", "guard:2"},
		"find":                    {"find $UNSET/HERE -name '*.dat' -delete", "guard:2"},
		"through a variable":      {"dir=$UNSET/HERE\nrm -f $dir/*.dat", "guard:3"},
		"through a loop":          {"for f in $UNSET/HERE/*.dat; do\nrm \"$f\"\ndone", "guard:3"},
		"through a function":      {"f() { rm -f \"$1\"/*.dat; }\nf $UNSET/HERE", "guard:2"},
		"through xargs":           {"ls $UNSET/HERE/*.dat | xargs rm", "guard:2"},
		"rm in a variable":        {"RM='rm -f'\n$RM $UNSET/HERE/*.dat", "guard:3"},
		"rm in a trap":            {"trap 'rm -f $UNSET/HERE/*.dat' EXIT\ntrue", "guard:1"},
		"rm in a trap's function": {"f() {\nrm -f $UNSET/HERE/*.dat\n}\ntrap f EXIT\ntrue", "guard:3"},
		"a mirror of lost work":   {"mkdir made\nabsent-program\nrsync -a --delete made/ ./", "missing-program:3 guard:4"},
		"a mirror after a probe":  {"rsync() { :; }\nabsent-program || true\nrsync -a --delete made/ ./", ""},
		"a cd that is tested":     {"cd absent || echo staying\nif cd absent; then rm -f *.dat; fi\n(cd absent && rm -f *.dat) || true", ""},
		"a cd that is looked at":  {"cd absent 2>/dev/null\nif [ \"$PWD\" != /absent ]; then echo staying; fi", ""},
		"a cd tested under zsh":   {"#!/usr/bin/env zsh\ncd absent || echo staying\nrm -f other", ""},
		"a cd tested in input":    {"bash <<END\ncd absent || echo staying\nEND", "~missing-directory:0"},
		"a cd that is excused":    {"cd absent # sloop: ignore\necho on", ""},
		"back on its way":         {"cd absent && echo in\ncd HERE\nrm -f other", ""},
		"variables that are set":  {"d=$PWD/d\nmkdir $d\nfor f in $d/*; do rm -f $f; done\ncd $d; cd; rm -rf $d ${UNSET:-HERE}/other", ""},
		"an empty prefix":         {"prefix=\nrm -f ${prefix}other $UNSET", ""},
	})
}

// The log of a job is what the shell alone would have written.
func TestScriptsDoNotNoticeTheWatch(t *testing.T) {
	for name, text := range map[string]string{
		"statuses":     "false; echo $?\ntrue | false | true; echo ${PIPESTATUS[*]}\n(exit 3); echo $?\nabsent-program; echo $?",
		"last word":    "mkdir -p d/e; echo $_\ncd d; echo $_\necho a | cat; echo one two; echo $_\nfalse x; echo $_",
		"xtrace":       "set -x\nmkdir -p d; cd d; false; echo a | cat >/dev/null 2>&1 &\nwait\nrm -f x; cd ..; sh -c 'echo $0 >&2' name",
		"options":      "echo $-; set -o | grep -E 'errtrace|functrace|posix'\nset -eu; cd .; echo $-",
		"allexport":    "set -a; x=1; false; cd .; echo a | cat; env | grep -c '^sloop_'",
		"own traps":    "trap 'echo failed $?' ERR; trap 'echo bye $?' EXIT\nfalse\nf() { false; true; }; f\ntrap -p ERR\nexit 4",
		"errexit":      "set -e\ncd absent || echo no\nrm absent\necho never",
		"matches":      "[[ abc =~ b ]]; false; cd .; rm -f $HOME/absent; echo a | cat; echo $BASH_REMATCH",
		"sh, later on": "mkfifo up\nsh -c 'cd /'; test -x \"$(command -v sh)\"; echo $?\nA=1 sh -c 'echo $$ >up; exec sleep 99' &\nread pid <up; echo $((pid == $!)); kill $!; wait $!",
		"a killed sh":  "mkfifo up\nsh -c 'cd .; echo $$ >up; exec sleep 99' &\nread pid <up; echo $((pid == $!)); kill $!; wait $!; echo $?",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			box.WriteFile("job", "#!/bin/bash\n"+text+"\n")
			const show = `; echo "status $?"; sed 's/^[^ ]*: line/line/' out | LC_ALL=C sort`
			box.Expect("mkdir b; cd b; sbatch -QW -o out ../job"+show, box.Run("mkdir a; cd a; bash ../job >out 2>&1"+show))
		})
	}
}
