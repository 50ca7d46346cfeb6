package tidy

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func shell(t *testing.T, dir, text string) {
	t.Helper()
	command := exec.Command("sh", "-ec", text)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", text, err, output)
	}
}

func TestRemovesClosedDirectoriesAndFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `mkdir -p kept tree/a/b tree/c; touch kept/file tree/a/b/file tree/c/file; ln -s ../kept tree/link; ln -s kept link
		chmod 500 kept tree/a/b; chmod 0 tree/c tree/a`)
	if err := errors.Join(RemoveAll(dir+"/tree"), RemoveAll(dir+"/link"), RemoveAll(dir+"/absent")); err != nil {
		t.Error(err)
	}
	shell(t, dir, `[ "$(ls)" = kept ]; [ -e kept/file ]; ls -ld kept | grep -q '^dr-x'; chmod 700 kept`)
}

func TestStopsAtMounts(t *testing.T) {
	const inside = "TIDY_TEST_DIR"
	dir := os.Getenv(inside)
	if dir == "" {
		if exec.Command("unshare", "-Urm", "true").Run() != nil {
			t.Skip("namespaces are not permitted here")
		}
		t.Setenv(inside, t.TempDir())
		if output, err := exec.Command("unshare", "-Urm", os.Args[0], "-test.run=^"+t.Name()+"$").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	shell(t, dir, `mkdir -p data/empty tree/a/bound tree/z root; touch data/file tree/z/file tree/file
		mount --bind data tree/a/bound; mount --bind data root; mount --bind data/file tree/file`)
	for _, name := range []string{"/tree", "/root"} {
		if RemoveEmpty(dir + name) {
			t.Errorf("%s is said to be gone", name)
		}
		if err := RemoveAll(dir + name); !errors.Is(err, syscall.EBUSY) {
			t.Errorf("removing %s: %v", name, err)
		}
	}
	shell(t, dir, `[ -e data/file ]; [ -e data/empty ]; [ ! -e tree/z ]`)
}

func TestRemoveEmptyKeepsFiles(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `mkdir -p bare/a/b used/a used/b; touch used/b/file`)
	if !RemoveEmpty(dir+"/bare") || RemoveEmpty(dir+"/used") {
		t.Error("the answers are wrong")
	}
	shell(t, dir, `[ "$(echo $(find . | sort))" = '. ./used ./used/b ./used/b/file' ]`)
}
