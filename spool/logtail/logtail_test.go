package logtail

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for text, want := range map[string][]string{
		"":          nil,
		"a\nb\nc\n": {"b", "c"},
		"a\nb":      {"a", "b"},
		strings.Repeat("x", 2*maxBytes) + "\nend\n": {"end"},
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := Lines(path, 2); !slices.Equal(got, want) {
			t.Errorf("%.20q: got %q, want %q", text, got, want)
		}
	}
}

func TestFIFODoesNotBlock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := Lines(path, 2); got != nil {
		t.Errorf("got %q", got)
	}
}
