package monitor

import (
	"io"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/wire"

	// The rest of tcell builds tables at start-up, which every command would pay for.

	_ "github.com/gdamore/tcell/v2/terminfo/x/xterm" // its sequences are common to today's terminals
)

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

// distance is how many rows a key moves by.
func (b *board) distance(k key) int {
	return map[key]int{
		keyUp: -1, "k": -1, keyDown: 1, "j": 1, keyPageUp: -b.page, keyPageDown: b.page, " ": b.page,
		keyHome: -maxJobs, "g": -maxJobs, keyEnd: maxJobs, "G": maxJobs,
	}[k]
}

// press answers a key, and returns false for one that ends the view.
func (b *board) press(k key) bool {
	chosen, cancelling := b.chosen(), b.cancelling
	b.notice, b.cancelling = "", nil
	switch {
	case k == keyInterrupt:
		return false
	case cancelling != nil && k == "y":
		b.act(wire.Cancel, cancelling, "Cancelled")
	case cancelling != nil:
	case b.log != nil && (k == "q" || k == keyEscape || k == keyEnter):
		b.log = nil
	case b.log != nil:
		b.log.back -= b.distance(k)
	case k == "q":
		return false
	case k == "m":
		b.mine = !b.mine
		b.update()
	case chosen != nil:
		b.pressOn(chosen, k)
	}
	return true
}

func (b *board) pressOn(j *job.Job, k key) {
	switch k {
	case keyEnter, "l":
		b.log = &log{job: j}
		b.log.read(b.jobs)
	case "h":
		b.act(wire.UserHold, j, "Held")
	case "r":
		b.act(wire.Release, j, "Released")
	case "c":
		b.cancelling = j
	default:
		b.move(b.distance(k))
	}
}

// act applies a verb to the row of j, and to no other task of its array.
func (b *board) act(verb wire.Verb, j *job.Job, done string) {
	target := job.Ref{ID: j.ID}
	if j.ArrayID != 0 {
		target = job.Ref{ID: j.ArrayID, Tasks: j.ArrayTasks}
	}
	outcomes, err := wire.Act.Do(b.client, &wire.Action{Verb: verb, Targets: []job.Ref{target}})
	if err == nil && len(outcomes.Failures) > 0 {
		err = &outcomes.Failures[0].Refusal
	}
	b.notice = done + " job " + label(j) + "."
	if err != nil {
		b.notice = "Job " + label(j) + ": " + err.Error() + "."
	}
	b.update()
}
