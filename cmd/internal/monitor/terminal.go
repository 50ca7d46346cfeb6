package monitor

import (
	"bufio"
	"io"
	"os"
	"slices"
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

// key is a character, or the name of a special key.
type key string

// The special keys.
const (
	keyUp        key = "up"
	keyDown      key = "down"
	keyPageUp    key = "page up"
	keyPageDown  key = "page down"
	keyHome      key = "home"
	keyEnd       key = "end"
	keyEnter     key = "\r"
	keyEscape    key = "\x1b"
	keyInterrupt key = "\x03"
)

// readKeys sends what is typed, and closes the channel when input ends.
func readKeys(in io.Reader) <-chan key {
	keys := make(chan key)
	go func() {
		defer close(keys)
		buffer := make([]byte, 4096)
		for {
			n, err := in.Read(buffer)
			if err != nil {
				return
			}
			for _, k := range decodeKeys(string(buffer[:n])) {
				keys <- k
			}
		}
	}()
	return keys
}

// decodeKeys drops the escape sequences that it does not know, whole, so that no
// letter in one is taken for a command.
func decodeKeys(typed string) []key {
	special := map[string]key{
		"A": keyUp, "B": keyDown, "5~": keyPageUp, "6~": keyPageDown,
		"H": keyHome, "1~": keyHome, "7~": keyHome, "F": keyEnd, "4~": keyEnd, "8~": keyEnd,
	}
	var keys []key
	for typed != "" {
		if !strings.HasPrefix(typed, "\x1b[") && !strings.HasPrefix(typed, "\x1bO") {
			keys, typed = append(keys, key(typed[:1])), typed[1:]
			continue
		}
		rest := strings.TrimLeft(typed[2:], "0123456789:;<=>?")
		end := len(typed) - len(rest) + min(1, len(rest))
		keys, typed = append(keys, special[typed[2:end]]), typed[end:]
	}
	return slices.DeleteFunc(keys, func(k key) bool { return k == "" })
}
