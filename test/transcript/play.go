package transcript

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"sloop/test/harness"
)

const (
	caseLimit = 4 * time.Minute
	// Prelude defines the shell functions that every transcript can call.
	Prelude = "conformance/prelude.sh"
)

// Style is how a transcript is played and compared.
type Style uint8

// The styles.
const (
	// Recorded output is Slurm's, and must match to the byte.
	Recorded Style = iota
	// Written output may hold "...", which matches anything within a line or, on
	// a line of its own, any lines.
	Written
	// Documented is Written as a terminal shows it: one stream, no exit status,
	// and no regard for the width of blanks.
	Documented
)

// Check plays steps in one shell, and fails the test for each that prints
// anything but its Output.
func Check(box *harness.Box, file string, steps []Step, style Style) {
	box.T.Helper()
	play(box, steps, style)
	names := newMask(box)
	for n, step := range steps {
		// What is wanted is masked too, as it may hold this user's or host's name by chance.
		got, want := names.lines(printed(box, n, style)), names.lines(step.Output)
		if style == Documented {
			got, want = asDocumented(got), asDocumented(want)
		}
		if !matches(want, got, style != Recorded) {
			box.T.Errorf("%s:%d: $ %s\nwant:\n%s\ngot:\n%s", file, step.Line, step.Command,
				strings.Join(want, "\n"), strings.Join(got, "\n"))
		}
	}
}

func play(box *harness.Box, steps []Step, style Style) {
	prelude, err := os.ReadFile(Prelude)
	if err != nil {
		box.T.Fatal(err)
	}
	script := "umask 022\n__return() { return $1; }\n" + string(prelude)
	for n, step := range steps {
		stem := fmt.Sprintf("%s/%d", box.Dir, n)
		if style == Documented {
			// "$?" is carried over, so that an example can show the status of the one before.
			script += fmt.Sprintf("{ %s\n} >%s.out 2>&1; __s=$?; echo $__s >%[2]s.status; __return $__s\n", step.Command, stem)
		} else {
			script += fmt.Sprintf("{ %s\n} >%s.out 2>%[2]s.err; echo $? >%[2]s.status\n", step.Command, stem)
		}
	}
	box.WriteFile(box.Dir+"/play", script)
	shell := box.Command("bash", box.Dir+"/play")
	if err := shell.Start(); err != nil {
		box.T.Fatal(err)
	}
	watchdog := time.AfterFunc(caseLimit, func() { _ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) })
	defer watchdog.Stop()
	_ = shell.Wait() // each step's own status is what counts
}

func printed(box *harness.Box, n int, style Style) []string {
	stem := fmt.Sprintf("%s/%d", box.Dir, n)
	lines := append(marked("  ", box.ReadFile(stem+".out")), marked("! ", box.ReadFile(stem+".err"))...)
	switch status := strings.TrimSpace(box.ReadFile(stem + ".status")); {
	case status == "":
		return append(lines, "? never ended")
	case status != "0" && style != Documented:
		return append(lines, "? "+status)
	}
	return lines
}

func marked(mark, text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		if !ended {
			line += " (no-eol)"
		}
		lines = append(lines, mark+visible(line))
	}
	return lines
}

// visible spells out carriage returns and bytes that are not UTF-8.
func visible(line string) string {
	var out strings.Builder
	for i, r := range line {
		switch _, size := utf8.DecodeRuneInString(line[i:]); {
		case r == '\r':
			out.WriteString(`\r`)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, line[i])
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
