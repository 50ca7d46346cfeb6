package profile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sloop/compat/job"
)

// tree makes files, and directories for the names that end in a slash.
func tree(t *testing.T, names ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for _, name := range names {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(dir+"/"+name), 0o755))
		if !strings.HasSuffix(name, "/") {
			err = errors.Join(err, os.WriteFile(dir+"/"+name, nil, 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv(Variable, "")
	t.Setenv(AppliedVariable, "")
	return dir
}

func TestEveryKey(t *testing.T) {
	dir := tree(t, "site.sh", "data/", "big.toml")
	text := `Cluster = "big.toml"
source = "site.sh"
[paths]
"/home/$USER/fit/" = "."
"/projects/data" = { here = "data", read-only = true }
"$WORK" = ""
[variables]
WORK = "/work/${USER}"
PATH = "$SLOOP_PROJECT/bin:$WORK:$PATH"
PRICE = "$$${COST:-5}"
THREADS = 4
OUT = "${OUT:-$HOME/a}:${OUT:-${TO:-~/b}/c}"
[conda]
torch = "torch-cpu"
"/apps/envs/x" = "~/envs/x"
[commands]
"python3.9" = "python3"
`
	want := &Profile{Cluster: dir + "/big.toml", Site: job.Site{
		Profile: dir + "/sloop.toml", Sources: []string{dir + "/site.sh"},
		Maps:      []job.PathMap{{Path: "/home/me/fit", Here: dir}, {Path: "/projects/data", Here: dir + "/data", ReadOnly: true}, {Path: "/work/me"}},
		Variables: []string{"WORK=/work/me", "PATH=" + dir + "/bin:/work/me:/bin", "PRICE=$5", "THREADS=4", "OUT=/h/a:/h/b/c"},
		Conda:     map[string]string{"torch": "torch-cpu", "/apps/envs/x": "/h/envs/x"},
		Commands:  map[string]string{"python3.9": "python3"},
	}}
	environment := []string{"USER=me", "HOME=/h", "PATH=/bin", "WORK=/mine"}
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		got, err := Parse(dir+"/sloop.toml", []byte(saved), environment)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	// A job that submits another has the variables already, and may have changed them.
	nested, err := Parse(dir+"/sloop.toml", []byte(text), append(append(environment, want.Entries()...), "THREADS=8"))
	if diff := cmp.Diff(append(want.Variables[:3:3], "THREADS=8", want.Variables[4]), nested.Variables); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAMistakeHasItsLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\n[path]\n":                                        "2: path: unknown key",
		"[[nodes]]\ncpus = 2":                               "1: nodes: this belongs in a cluster.toml",
		"[cluster]\nname = 'x'":                             "1: cluster: write cluster =",
		"cluster = 'vast'":                                  `1: cluster: "vast" is neither a file nor a preset`,
		"\nsource = ['gone.sh']":                            "2: source: there is no file /none/gone.sh",
		"paths = '/a'":                                      "1: paths: write [paths]",
		"[paths]\n'/a' = 'a'\n'b' = 'b'":                    "3: b: the site's path must be absolute",
		"[paths]\n'/proc/1' = 'a'":                          "2: /proc/1: /proc/1 cannot be mapped",
		"[paths]\n'/a' = { here = 'a', read_only = true }":  "2: /a: a read-only path needs",
		"[paths]\n'/a' = { there = 'a' }":                   "2: there: unknown key",
		"[variables]\nA = '1'\nB = '$UNSET/x'":              "3: B: $UNSET has no value",
		"[variables]\nA = '${B-x}'":                         "2: A: ${B-x} is not expanded here",
		"[paths]\n'/a' = '~bob/a'":                          "2: /a: ~bob is not expanded here",
		"[variables]\nA = '$(date)'":                        "2: A: no command is run here",
		"[variables]\nA-B = '1'":                            "2: A-B: a variable's name",
		"[variables]\nSLOOP_SPOOL = '/x'":                   "2: SLOOP_SPOOL: a profile sets the site's variables",
		"[variables]\nA = '1'\nsource = 'x.sh'":             "3: source: here this is an entry of [variables]",
		"[variables]\nWORK = /work":                         "2: ",
		"[commands]\npython3.9 = 'python3'":                 "2: python3: this takes text, not a table",
		"[commands]\n'/opt/gmx' = 'true'":                   "2: /opt/gmx: a stand-in is found on PATH",
		"[conda]\na = ''":                                   "2: a: give the name",
		"[variables]\nA = '" + strings.Repeat("x", maxSize): " larger than the limit",
	} {
		if _, err := Parse("/none/sloop.toml", []byte(text), nil); err == nil || !strings.HasPrefix(err.Error(), "/none/sloop.toml:"+want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestWhereAProfileIsFound(t *testing.T) {
	dir := tree(t, "sloop.toml", "loose/", "bare/.git/", "repo/.git", "repo/sloop.toml", "repo/jobs/deep/", "repo/own/sloop.toml", "repo/inner/.git/")
	for _, c := range []struct{ cwd, script, want string }{
		{"loose", "../job.sh", "sloop.toml"},
		{"loose", "job.sh", ""},
		{"bare", "job.sh", ""},
		{"loose", "../repo/jobs/deep/job.sh", "repo/sloop.toml"},
		{"repo", "own/job.sh", "repo/own/sloop.toml"},
		{"loose", dir + "/repo/inner/job.sh", ""},
		{"repo/jobs", "", "repo/sloop.toml"},
		{"repo/jobs", dir + "/loose/generated.sh", "repo/sloop.toml"},
	} {
		t.Chdir(dir + "/" + c.cwd)
		p, err := For(c.script)
		got := ""
		if p != nil {
			got = strings.TrimPrefix(p.Profile, dir+"/")
		}
		if got != c.want || err != nil {
			t.Errorf("%s in %s: got %q, %v, want %q", c.script, c.cwd, got, err, c.want)
		}
	}
	t.Setenv(Variable, "none")
	if p, err := For(dir + "/job.sh"); p != nil || err != nil {
		t.Errorf("with %s=none: got %v, %v", Variable, p, err)
	}
}

func TestAnotherUsersProfileIsIgnoredUnlessNamed(t *testing.T) {
	dir := tree(t, "sloop.toml")
	path := dir + "/sloop.toml"
	if os.Geteuid() == 0 {
		if err := os.Chown(path, 1, 1); err != nil {
			t.Skip(err)
		}
	} else if err := errors.Join(os.Remove(path), os.Symlink(os.DevNull, path)); err != nil {
		t.Fatal(err)
	}
	if p, err := For(dir + "/job.sh"); p != nil || !errors.As(err, new(*Ignored)) {
		t.Errorf("got %v, %v", p, err)
	}
	t.Setenv(Variable, path)
	if _, err := For(dir + "/job.sh"); errors.As(err, new(*Ignored)) {
		t.Errorf("named: got %v", err)
	}
}

func TestAPipeIsRefusedAtOnce(t *testing.T) {
	dir := tree(t)
	if err := syscall.Mkfifo(dir+"/sloop.toml", 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := For(dir + "/job.sh"); err == nil {
		t.Error("a pipe was read")
	}
}

func TestADraftLoadsAndShowsTheProjectOnlyToScriptsThatRemoveNothing(t *testing.T) {
	dir := tree(t, "src/fit.py")
	const script = "#!/bin/bash\nbase=/elsewhere/al/fit\nsource /apps/site/setup.sh\ncd $base\ncat $base/src/fit.py >$WORK/out\n"
	t.Chdir(dir)
	if err := os.WriteFile("finish", []byte("#!/bin/sh\nrm -r *\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for ending, here := range map[string]string{
		"": dir, "echo rm it yourself": dir, "rm -f *.tmp": "", "trap 'rm -rf $base' EXIT": "", "bash tidy.sh": "", ". ./after": "", "srun ./finish": "", "make clean": "",
	} {
		text := script + ending
		draft := &Draft{Dir: dir}
		if err := draft.Read("job.sh", []byte(text)); err != nil {
			t.Fatal(err)
		}
		got, err := Parse(dir+"/sloop.toml", []byte(draft.Text()), nil)
		want := &Profile{Site: job.Site{
			Profile: dir + "/sloop.toml", Variables: []string{"WORK=/site/work"},
			Maps: []job.PathMap{{Path: "/apps/site/setup.sh", Here: os.DevNull}, {Path: "/elsewhere/al/fit", Here: here}, {Path: "/site/work"}},
		}}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff, draft.Text())
		}
	}
}

func TestADraftNeverPutsNothingInPlaceOfAnEnvironment(t *testing.T) {
	draft := &Draft{Dir: tree(t)}
	if err := draft.Read("job.sh", []byte("#!/bin/bash\n. /t-apps/venv/bin/activate\n. /t-apps/miniconda3/bin/activate\n. /t-apps/load-python.sh\n")); err != nil {
		t.Fatal(err)
	}
	got, err := Parse("/none/sloop.toml", []byte(draft.Text()), nil)
	if err != nil || got.Maps != nil || !strings.Contains(draft.Text(), `# "/t-apps/venv" = "venv"`) || strings.Contains(draft.Text(), "miniconda3") {
		t.Error(err, draft.Text())
	}
}

func TestADraftFollowsPathsThroughTheUsersHomeAndName(t *testing.T) {
	const home = "/t-home/ada"
	t.Setenv("HOME", home)
	t.Setenv("USER", "ada")
	for script, line := range map[string]string{
		"cd ~/fit/code":                            `"~/fit" = "."`,
		"top=/t-site/$USER/fit; cat $top/in":       `"/t-site/$USER/fit" = "."`,
		"source $HOME/tools/setup.sh":              `"~/tools/setup.sh" = "/dev/null"`,
		". ~/venv/bin/activate":                    `# "~/venv" = "venv"`,
		"conda activate /t-site/$USER/env":         `# "/t-site/${USER}/env" = "env"`,
		"out=$MYGROUP/results; mkdir -p $out":      `MYGROUP = "/site/mygroup"`,
		"/t-site/envs/torch/bin/python3 train.py":  `# "/t-site/envs/torch" = "/path/to/torch"`,
		"source ~/.bashrc; mkdir ~/out; cd ~/data": "[paths]\n",
	} {
		draft := &Draft{Dir: home + "/src/fit"}
		if err := draft.Read("job.sh", []byte("#!/bin/bash\n"+script)); err != nil {
			t.Fatal(err)
		}
		text := draft.Text()
		if _, err := Parse(draft.Dir+"/sloop.toml", []byte(text), os.Environ()); err != nil || !strings.Contains(text, "\n"+line) || strings.Contains(text, "bashrc") {
			t.Error(script, err, text)
		}
	}
}

func TestACommonNameIsNotTakenForTheProject(t *testing.T) {
	draft := &Draft{Dir: tree(t, "work/data/") + "/work"}
	err := draft.Read("job.sh", []byte("#!/bin/bash\nls /elsewhere/work/x /elsewhere/al/data\n"))
	if text := draft.Text(); err != nil || strings.Contains(text, `= "."`) {
		t.Error(err, text)
	}
}
