package live_test

import (
	"go/build"
	"slices"
	"testing"
)

func TestTheRulesHaveNoLockClockOrFile(t *testing.T) {
	barred := []string{"os", "os/exec", "os/user", "net", "log", "sync", "sync/atomic", "time", "crypto/rand"}
	for _, dir := range []string{".", "../commit", "../accounts", "../sched"} {
		p, err := build.ImportDir(dir, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range p.Imports {
			if slices.Contains(barred, path) {
				t.Errorf("package %s imports %s", p.Name, path)
			}
		}
	}
}
