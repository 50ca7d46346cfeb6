package site

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sloop/spool/layout"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAPassingQueueLeavesTheUsualOneItsFiles(t *testing.T) {
	home := t.TempDir()
	usual := Queue{Spool: layout.Spool(home + "/.local/state/sloop/host"), Home: home}
	check(t, os.MkdirAll(string(usual.Spool), 0o700))
	check(t, os.MkdirAll(filepath.Join(home, firstScratch), 0o700))
	passing := Queue{Spool: layout.Spool(home + "/passing"), Home: home}
	first := passing.MakeScratch()
	if got := usual.MakeScratch(); got != filepath.Join(home, firstScratch) || got == first || passing.MakeScratch() != first {
		t.Errorf("the usual queue has %s, and the other %s", got, first)
	}
}

func rehearse(t *testing.T, home string) Queue {
	t.Helper()
	spool := layout.Spool(t.TempDir())
	check(t, Rehearse(spool, Rehearsal{}))
	r, err := ReadRehearsal(spool)
	check(t, err)
	return Queue{Spool: spool, Rehearsal: r.Name, Home: home}
}

func TestRehearsalsKeepTheirFilesApart(t *testing.T) {
	for _, home := range []string{t.TempDir(), "/dev/null/none"} {
		t.Setenv("HOME", home)
		busy, idle := rehearse(t, home), rehearse(t, home)
		used, unused := busy.MakeScratch(), idle.MakeScratch()
		check(t, os.WriteFile(used+"/result", nil, 0o600))
		check(t, os.MkdirAll(unused+"/1/empty", 0o700))
		if used == unused || strings.HasPrefix(used, string(busy.Spool)) || strings.HasSuffix(used, firstScratch) {
			t.Errorf("the scratches are %s and %s", used, unused)
		}
		if kept := EndRehearsal(idle.Spool); kept != "" || IsOwnDir(unused) {
			t.Errorf("an empty scratch is left: %q", kept)
		}
		if kept := EndRehearsal(busy.Spool); kept != used {
			t.Errorf("%q is kept, and not %s", kept, used)
		}
		check(t, os.Remove(used+"/result"))
		check(t, os.Remove(used))
	}
}
