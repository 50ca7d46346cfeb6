package test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"sloop/test/harness"
)

// onTerminal returns what shell text sends to a terminal.
func onTerminal(box *harness.Box, script string) string {
	master, slave, err := pty.Open()
	if err != nil {
		box.T.Skip("needs a terminal: ", err)
	}
	defer master.Close()
	command := box.Command("bash", "-c", script)
	command.Stdout, command.Stderr = slave, slave
	err = command.Start()
	slave.Close()
	screen, _ := io.ReadAll(master) // a terminal ends with an error
	if err != nil || command.Wait() != nil {
		box.T.Fatalf("%s failed: %v\n%s", script, err, screen)
	}
	return strings.ReplaceAll(string(screen), "\r\n", "\n")
}

func TestControlCharactersInAJobDoNotReachATerminal(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Run(`sbatch -H -J $'a\e[2J\rb' --comment $'c\e[2J\nd' --wrap $'true \e[2J'`)
	for _, script := range []string{"squeue", "squeue -O comment", "sacct -j 1", "sacct -j 1 -P -o ALL", "sacct -B -j 1", "scontrol show job 1"} {
		if screen := onTerminal(box, script); strings.ContainsAny(screen, "\x1b\r") || !strings.Contains(screen, `\x1b`) {
			t.Errorf("%s showed %q", script, screen)
		}
	}
	if screen := onTerminal(box, `squeue -h -o $'\e[1m%16k|'`); screen != "\x1b[1m"+`c\x1b[2J\x0ad   |`+"\n" {
		t.Errorf("a format of the user's own showed %q", screen)
	}
	if screen := onTerminal(box, "scontrol show job 1"); !strings.Contains(screen, `Comment=c\x1b[2J\x0ad`) {
		t.Errorf("a comment has a line of its own: %q", screen)
	}
	box.Expect("squeue -h -o %j", "a\x1b[2J\rb")
}
