package site

import (
	"os"
	"strings"
	"testing"

	"sloop/compat/job"
)

func TestSurveyFindsTheDirectoriesThatAJobNeeds(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(dir+"/stage.sh", []byte("cd /t-big/x; . stage.sh"), 0o600))
	for _, c := range []struct {
		script  string
		request job.Request
		want    string
	}{
		{script: "mkdir -p /t-scratch/$USER/a /t-big/ann/b /t-big/bob", want: "/t-scratch/ann /t-big/ann /t-big"},
		{script: "bash stage.sh", want: "/t-big"},
		{script: "cd $WORK", want: "/t-work/ann"},
		{script: "cd /path/to/project /nonexistent /usr/absent; echo km /hour; source /t-apps/env"},
		{script: "if [ -d /t-scratch ]; then cd /t-scratch/a; fi"},
		{script: "if [ -d /t-scratch/$USER ]; then cd /t-scratch/$USER/a; else cd /tmp; fi"},
		{script: "S=/t-scratch/${USER}\nif [[ ! -w \"$S/\" ]]; then S=.; fi; mkdir -p $S/a"},
		{script: "test -d $WORK/.. && mkdir $WORK"},
		{script: "[ -d /t-scratch/$USER ] || mkdir -p /t-scratch/$USER", want: "/t-scratch/ann"},
		{script: "[ -e /t-scratch/$USER/done ] || ./fit /t-scratch/$USER/done", want: "/t-scratch/ann"},
		{script: "set -e; cd /t-data; wc -l *.csv >$SLURM_SUBMIT_DIR/result 2>&1", want: "input /t-data"},
		{script: "IN=${IN:-/t-data}; python stats.py $IN >result", want: "input /t-data"},
		{script: "rsync -a --delete /t-scratch/$USER/ results/ 2>log", want: "input /t-scratch/ann"},
		{script: "cd /t-scratch/$USER; tar czf ~/all.tgz .", want: "input /t-scratch/ann"},
		{script: "cd /t-scratch/$USER; $HOME/fit", want: "/t-scratch/ann"},
		{script: "cd /t-data; ./make-data >all", want: "/t-data"},
		{script: "cp -r in /t-data 2>/dev/null; ls /t-data", want: "/t-data"},
		{script: "tar xf in.tar -C /t-data; find /t-data", want: "/t-data"},
		{script: "./fit --out-dir /t-data/$USER; ls /t-data", want: "/t-data/ann /t-data"},
		{script: "curl 'http://host/get?file=/t-data/a'"},
		{script: "cd /t-scratch", request: job.Request{Container: &job.Container{Mounts: []string{"/t-big/a:/t-data"}}}, want: "/t-big"},
		{request: job.Request{Stdout: "/t-big/%u/%j.out", WorkDir: "/t-scratch/a/b"}, want: "/t-big/ann /t-scratch/a/b"},
	} {
		request := c.request
		if request.WorkDir == "" {
			request.WorkDir, request.SubmitDir = dir, dir
		}
		Survey{Environment: []string{"USER=ann", "WORK=/t-work/ann/x", "OTHER=/t-other/x"}}.Complete(&request, []byte(c.script))
		var got string
		if request.Site != nil {
			got = strings.Join(request.Site.Directories, " ")
			if request.Site.Inputs != nil {
				got += "input " + strings.Join(request.Site.Inputs, " ")
			}
		}
		if got != c.want || got == "" && request.Site != nil {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
}

func TestOnlyAProgramThatIsRunCostsAJobItsNamespaces(t *testing.T) {
	for script, want := range map[string]string{
		"# sudo apt install gromacs\ngmx # or sudo gmx": "", "echo 'try sudo make install'; ./fit --model sg": "", "cat pseudo podman.txt": "",
		"srun /usr/bin/sudo\ttrue": "sudo", "sh -c 'cd a; podman run b'": "podman", "sg lab ./fit": "sg",
	} {
		request := job.Request{Site: &job.Site{}}
		Survey{}.Complete(&request, []byte(script))
		if got := request.Site.NeedsIDs; got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestTheFixLeadsToNoFilesOfTheUsers(t *testing.T) {
	dir := t.TempDir()
	check(t, os.MkdirAll(dir+"/site-files/home/ann/my run", 0o700))
	if got, want := Fix("/home/ann/my run/", dir), "--map '/home/ann/my run="+dir+"/site-files-2/home/ann/my run'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryNodeHasItsOwnAddress(t *testing.T) {
	hosts := Hosts{System: "127.0.0.1 localhost head # c\n", Names: []string{"head", "b"}, Private: true}
	if got := hosts.File(); got != "10.77.0.1 head\n10.77.0.2 b\n127.0.0.1 localhost\n" {
		t.Errorf("the file is\n%s", got)
	}
	hosts.Private, hosts.Names = false, []string{"HEAD"}
	if got := hosts.File(); got != "" {
		t.Errorf("a listed name needs the file\n%s", got)
	}
}
