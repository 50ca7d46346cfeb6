package layout

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sloop/compat/job"
)

// filled makes a directory from entries "NAME=TEXT" and "NAME/".
func filled(t *testing.T, entries ...string) Spool {
	t.Helper()
	dir := t.TempDir()
	for _, entry := range entries {
		name, text, isFile := strings.Cut(entry, "=")
		err := os.MkdirAll(filepath.Dir(dir+"/"+name), 0o700)
		if isFile {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return Spool(dir)
}

func TestOnlyAnUnusedDirectoryBecomesASpool(t *testing.T) {
	for entries, wanted := range map[string]bool{
		"":                               true,
		"lost+found/ cluster.toml= log=": true,
		"data/format=1 data/journal= data/history/ run/ notes=mine": true,
		"run/a/results=1":               false,
		"bin/sloop=mine":                false,
		"socket=mine":                   false,
		"log=mine":                      false,
		"data/format=csv data/history/": false,
		".git/":                         false,
		"sloop-spool/":                  false,
	} {
		spool := filled(t, strings.Fields(entries)...)
		if err := spool.Claim(); (err == nil) != wanted || spool.marked() != wanted {
			t.Errorf("with %q: got %v", entries, err)
		}
	}
}

func TestAClaimedSpoolStaysOneWithoutItsStore(t *testing.T) {
	spool := filled(t)
	if err := errors.Join(spool.Claim(), os.Mkdir(spool.Supervisors(), 0o700), spool.Claim()); err != nil {
		t.Error(err)
	}
}

func TestOnlySupervisorsDirectoriesAreListedAndRemoved(t *testing.T) {
	spool := filled(t, "run/1x2y3z4w5/lock=", "run/1x2y3z4w5/job/script=", "run/9q8r7s6t5/",
		"run/trial1/weights=mine", "run/trial2/", "run/trial3/lock=mine", "run/notes=mine")
	ids, err := spool.ListSupervisors()
	if want := []job.SupervisorID{"1x2y3z4w5", "9q8r7s6t5"}; err != nil || !slices.Equal(ids, want) {
		t.Errorf("listed %v, %v", ids, err)
	}
	for _, id := range append(ids, "trial1", "trial2", "trial3", "notes") {
		if err := spool.Supervisor(id).Remove(); err != nil {
			t.Error(err)
		}
	}
	if left, _ := os.ReadDir(spool.Supervisors()); len(left) != 4 {
		t.Errorf("left %v", left)
	}
}

func TestTheDefaultSpoolOutlastsTheHostsName(t *testing.T) {
	dir := string(filled(t, "home/", "other/"))
	expect := func(hostName, want string) {
		t.Helper()
		if got := personalIn(dir, hostName); got != Spool(filepath.Join(dir, want)) {
			t.Errorf("%s uses %s, not %s", hostName, got, want)
		}
	}
	expect("home", "home")
	expect("campus", "campus") // those may be the spools of other machines
	personalIn(dir, "home").linkMachine()
	expect("campus", "home")
	expect("other", "other")
	if err := os.Remove(dir + "/home"); err != nil {
		t.Fatal(err)
	}
	expect("campus", "campus")
}
