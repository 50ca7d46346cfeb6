package spawn

import (
	"os"
	"strconv"
	"syscall"
	"testing"

	"sloop/runner"
)

// A wanted descriptor may stand where another is to go.
func TestDescriptorsMayChangePlaces(t *testing.T) {
	out, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	files := make([]uintptr, out.Fd()+20) // all are our standard input, but for the first
	files[0] = out.Fd()
	pid, err := Start(Request{Command: runner.Command{Path: "/bin/sh", Argv: []string{"sh", "-c", "echo $ME >&0"}, PIDVariable: "ME", Files: files}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := syscall.Wait4(pid, nil, 0, nil); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(out.Name()); string(got) != strconv.Itoa(pid)+"\n" {
		t.Errorf("process %d wrote %q", pid, got)
	}
	if _, err := Start(Request{Command: runner.Command{Path: "/missing", Files: files}}); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}
