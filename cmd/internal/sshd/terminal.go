package sshd

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sys/unix"

	"sloop/runner/term"
)

// terminal is a session's pseudo-terminal.
type terminal struct {
	term.Pair
	// kind is the value of TERM.
	kind string
}

func openTerminal(payload []byte) (*terminal, error) {
	var request struct {
		Kind                         string
		Columns, Rows, Width, Height uint32
		Modes                        []byte
	}
	if err := ssh.Unmarshal(payload, &request); err != nil {
		return nil, err
	}
	pair, err := term.Open()
	if err != nil {
		return nil, err
	}
	t := &terminal{pair, request.Kind}
	if err := errors.Join(t.Resize(term.Size{Rows: int(request.Rows), Columns: int(request.Columns)}), t.applyModes(request.Modes)); err != nil {
		t.hangUp()
		return nil, err
	}
	return t, nil
}

// applyModes takes those of the client's modes that change what a program reads or shows.
func (t *terminal) applyModes(encoded []byte) error {
	modes, err := unix.IoctlGetTermios(int(t.Slave.Fd()), getModes)
	if err != nil {
		return err
	}
	keys := map[byte]int{
		ssh.VINTR: unix.VINTR, ssh.VQUIT: unix.VQUIT, ssh.VERASE: unix.VERASE, ssh.VKILL: unix.VKILL, ssh.VEOF: unix.VEOF, ssh.VSUSP: unix.VSUSP,
	}
	input := map[byte]uint32{ssh.ICRNL: unix.ICRNL, ssh.IXON: unix.IXON, ssh.IUTF8: unix.IUTF8}
	local := map[byte]uint32{ssh.ISIG: unix.ISIG, ssh.ICANON: unix.ICANON, ssh.ECHO: unix.ECHO, ssh.IEXTEN: unix.IEXTEN}
	output := map[byte]uint32{ssh.OPOST: unix.OPOST, ssh.ONLCR: unix.ONLCR}
	const entrySize, end, noKey = 5, 0, 255
	for ; len(encoded) >= entrySize && encoded[0] != end; encoded = encoded[entrySize:] {
		code, value := encoded[0], binary.BigEndian.Uint32(encoded[1:])
		if key, ok := keys[code]; ok && value != noKey {
			modes.Cc[key] = byte(value)
		}
		setBits(&modes.Iflag, input[code], value != 0)
		setBits(&modes.Lflag, local[code], value != 0)
		setBits(&modes.Oflag, output[code], value != 0)
	}
	return unix.IoctlSetTermios(int(t.Slave.Fd()), setModes, modes)
}

func setBits[Flags uint32 | uint64](flags *Flags, bits uint32, on bool) {
	*flags &^= Flags(bits)
	if on {
		*flags |= Flags(bits)
	}
}

func (t *terminal) resize(payload []byte) error {
	var window struct{ Columns, Rows, Width, Height uint32 }
	if err := ssh.Unmarshal(payload, &window); err != nil {
		return err
	}
	return t.Resize(term.Size{Rows: int(window.Rows), Columns: int(window.Columns)})
}

// start returns a function for after the shell's exit, which waits until what it wrote is sent.
func (t *terminal) start(shell *exec.Cmd, client io.ReadWriter) (awaitOutput func(), err error) {
	defer t.Slave.Close()
	shell.Stdin, shell.Stdout, shell.Stderr, shell.SysProcAttr.Setctty = t.Slave, t.Slave, t.Slave, true
	shell.Env = append(shell.Env, "TERM="+t.kind, "SSH_TTY="+t.Slave.Name())
	if err := shell.Start(); err != nil {
		return nil, err
	}
	go io.Copy(t.Master, client) //nolint:errcheck // it ends with either of them
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		if _, err := io.Copy(client, t.Master); errors.Is(err, os.ErrDeadlineExceeded) {
			t.sendRest(client)
		}
	}()
	return func() {
		_ = t.Master.SetReadDeadline(time.Now()) // it may have been hung up
		<-sent
	}, nil
}

// sendRest empties the terminal, which a process in the background may hold open and keep filling.
func (t *terminal) sendRest(client io.Writer) {
	const mostReads, quiet = 64, 100 * time.Millisecond
	buffer := make([]byte, 32<<10)
	for range mostReads {
		_ = t.Master.SetReadDeadline(time.Now().Add(quiet)) // the read then fails too
		n, readErr := t.Master.Read(buffer)
		if _, err := client.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
	}
}

func (t *terminal) hangUp() {
	if t != nil {
		t.Master.Close()
		t.Slave.Close()
	}
}
