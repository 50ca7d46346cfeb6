package test

import (
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"sloop/test/harness"
)

// TestTop drives sloop top through a terminal: it reads a log, and holds,
// releases and cancels a job.
func TestTop(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(`sbatch -J talker --wrap 'echo from-the-log; exec sleep 600' && sbatch -J sleeper -b now+1hour --wrap true`)
	box.Await("cat slurm-1.out", "from-the-log")

	top := box.With("TERM=xterm").Command("sloop", "top", "--interval=0.1")
	top.SysProcAttr.Setctty = true
	terminal, err := pty.StartWithAttrs(top, &pty.Winsize{Cols: 80, Rows: 24}, top.SysProcAttr)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var lock sync.Mutex
	var screen strings.Builder
	go func() {
		buffer := make([]byte, 4096)
		for n, err := terminal.Read(buffer); err == nil; n, err = terminal.Read(buffer) {
			lock.Lock()
			screen.Write(buffer[:n])
			lock.Unlock()
		}
	}()
	typeAndSee := func(keys, want string) {
		t.Helper()
		if _, err := terminal.WriteString(keys); err != nil {
			t.Fatal(err)
		}
		var shown string
		if !harness.Eventually(func() bool {
			lock.Lock()
			defer lock.Unlock()
			shown = screen.String()
			return strings.Contains(shown, want)
		}) {
			t.Fatalf("after %q, the screen never had %q: %q", keys, want, shown)
		}
	}

	typeAndSee("", "1 running and 1 waiting")
	typeAndSee("\r", "from-the-log")
	typeAndSee("q\x1b[Bh", "Held job 2.")
	box.Expect("squeue -h -j 2 -o %r", "JobHeldUser")
	typeAndSee("r", "Released job 2.")
	typeAndSee("c", "Cancel job 2 (sleeper)?")
	typeAndSee("nkc", "Cancel job 1 (talker)?")
	typeAndSee("y", "0 running and 1 waiting")
	box.Expect("squeue -h -t all -S i -o %T | xargs", "CANCELLED PENDING")
	typeAndSee("q", "\x1b[?1049l")
	if err := top.Wait(); err != nil {
		t.Errorf("sloop top: %v", err)
	}
}
