package live_test

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestTheRulesHaveNoLockClockOrFile(t *testing.T) {
	barred := []string{"os", "os/exec", "os/user", "net", "log", "sync", "sync/atomic", "crypto/rand"}
	clock := regexp.MustCompile(`\btime\.(Now|Since|Until|Sleep|After|Tick|NewT)`)
	for _, dir := range []string{".", "../commit", "../accounts", "../admin", "../sched"} {
		p, err := build.ImportDir(dir, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range p.Imports {
			if slices.Contains(barred, path) {
				t.Errorf("package %s imports %s", p.Name, path)
			}
		}
		for _, name := range p.GoFiles {
			if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || clock.Match(text) {
				t.Errorf("%s/%s uses %s: %v", dir, name, clock.Find(text), err)
			}
		}
	}
}
