package broadcast

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestTheSourceIsNeverReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("data", []byte("kept"), 0o600), os.Symlink("data", "soft"), os.Link("data", "hard")); err != nil {
		t.Fatal(err)
	}
	for _, destination := range []string{"data", "soft", "hard"} {
		if err := (Options{Force: true}).CopyPath("data", destination); !errors.Is(err, ErrSameFile) {
			t.Errorf("copying to %s: %v", destination, err)
		}
	}
}

func TestAFailedCopyLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("old", []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Options{Force: true}.CopyPath(t.TempDir(), "old")
	text, _ := os.ReadFile("old")
	if left, _ := filepath.Glob("*"); err == nil || string(text) != "kept" || len(left) != 1 {
		t.Errorf("got %v, %q and the files %q", err, text, left)
	}
}
