package relay

import (
	"bytes"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"sloop/runner/term"
)

// Keyboard is an input that may be the terminal of a shell, which would stop a
// command that read it from the background.
type Keyboard struct {
	// file keeps fd open.
	file   *os.File
	fd     int
	buffer []byte
}

// NewKeyboard returns a keyboard that reads file.
func NewKeyboard(file *os.File) *Keyboard { return &Keyboard{file: file, fd: descriptor(file)} }

func (k *Keyboard) waiting() bool {
	return ready(k.fd, unix.POLLIN, now) && !term.Console(k.fd).Background()
}

// Read waits for some input, and returns none at its end.
func (k *Keyboard) Read() []byte {
	for {
		ready(k.fd, unix.POLLIN, forever)
		if term.Console(k.fd).Background() {
			time.Sleep(200 * time.Millisecond) // a shell's fg sends no signal to a running job
			continue
		}
		if k.buffer == nil {
			k.buffer = make([]byte, readBytes)
		}
		n, err := unix.Read(k.fd, k.buffer)
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return bytes.Clone(k.buffer[:max(n, 0)])
		}
	}
}
