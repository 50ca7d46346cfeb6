package monitor

import (
	"bufio"
	"os"
	"strings"

	// The rest of tcell builds tables at start-up, which every command would pay for.
	"github.com/gdamore/tcell/v2/terminfo"
	_ "github.com/gdamore/tcell/v2/terminfo/x/xterm" // its sequences are common to today's terminals
	"golang.org/x/term"
)

// terminal is the screen while the view has it.
type terminal struct {
	out    *bufio.Writer
	info   *terminfo.Terminfo
	cooked *term.State
	colors bool
	// painted is what each row shows, so that only changes are sent.
	painted []string
}

func openTerminal(out *bufio.Writer) (*terminal, error) {
	info, err := terminfo.LookupTerminfo("xterm")
	if err != nil {
		return nil, err
	}
	cooked, err := term.MakeRaw(0)
	if err != nil {
		return nil, err
	}
	out.WriteString(info.EnterCA + info.HideCursor + info.DisableAutoMargin)
	return &terminal{out: out, info: info, cooked: cooked, colors: os.Getenv("NO_COLOR") == ""}, nil
}

func (t *terminal) close() {
	t.out.WriteString(t.info.EnableAutoMargin + t.info.ShowCursor + t.info.ExitCA)
	t.out.Flush()
	_ = term.Restore(0, t.cooked) // It fails only once the terminal is gone.
}

func (t *terminal) size() (width, height int) {
	width, height, err := term.GetSize(1)
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

// paint shows lines, which fill the screen.
func (t *terminal) paint(lines []line) error {
	rows := make([]string, len(lines))
	for i, l := range lines {
		var row strings.Builder
		for _, s := range l {
			row.WriteString(t.sequence(s.style) + s.text + t.info.AttrOff)
		}
		rows[i] = row.String()
		if len(t.painted) != len(rows) || t.painted[i] != rows[i] {
			t.out.WriteString(t.info.TGoto(0, i) + rows[i])
		}
	}
	t.painted = rows
	return t.out.Flush()
}

func (t *terminal) sequence(s style) string {
	switch {
	case s == bold:
		return t.info.Bold
	case s == reverse:
		return t.info.Reverse
	case s == plain || !t.colors:
		return ""
	}
	return t.info.TColor(int(s), -1)
}
