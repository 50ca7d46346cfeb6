package sshd

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sys/unix"

	"sloop/spool/supervise/standin"
	"sloop/spool/watch"
)

// session is a channel that runs one command, shell or SFTP server: RFC 4254, section 6.
type session struct {
	channel ssh.Channel
	env     []string
	// terminal is nil unless one was asked for.
	terminal *terminal
	// finish is set once something has started. It relays the streams, and closes the channel.
	finish  func()
	process *os.Process
	// output is our end of the command's standard output, if that is a pipe.
	output *os.File
}

func serveSession(conn ssh.Conn, offer ssh.NewChannel) {
	channel, requests, err := offer.Accept()
	if err != nil {
		return
	}
	client, server := conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr)
	s := &session{channel: channel, env: append(os.Environ(),
		fmt.Sprintf("SSH_CLIENT=%s %d %d", client.IP, client.Port, server.Port),
		fmt.Sprintf("SSH_CONNECTION=%s %d %s %d", client.IP, client.Port, server.IP, server.Port),
	)}
	for request := range requests {
		idle := s.finish == nil
		err := s.answer(request)
		_ = request.Reply(err == nil, nil) // the client may be gone
		if idle && s.finish != nil {
			go s.finish() // only now, as a client expects the reply first
		}
	}
	// As in OpenSSH, a command with no terminal runs on without its client.
	s.terminal.hangUp()
}

func (s *session) answer(request *ssh.Request) error {
	var word struct{ Text string }
	wordErr := ssh.Unmarshal(request.Payload, &word)
	switch kind := request.Type; {
	case kind == "window-change" && s.terminal != nil:
		return s.terminal.resize(request.Payload)
	case kind == "signal" && wordErr == nil && s.process != nil:
		return s.signal(unix.SignalNum("SIG" + word.Text))
	case kind == "eow@openssh.com" && s.output != nil:
		return s.output.Close() // as in `ssh host yes | head`
	case s.finish != nil:
	case kind == "env":
		return s.setVariable(request.Payload)
	case kind == "pty-req" && s.terminal == nil:
		var err error
		s.terminal, err = openTerminal(request.Payload)
		return err
	case kind == "shell":
		return s.start("-" + filepath.Base(standin.UserShell()))
	case kind == "exec" && wordErr == nil:
		return s.start(filepath.Base(standin.UserShell()), "-c", word.Text)
	case kind == "subsystem" && word.Text == "sftp":
		s.finish = s.transferFiles
		return nil
	}
	return errors.ErrUnsupported
}

func (s *session) setVariable(payload []byte) error {
	var variable struct{ Name, Value string }
	if err := ssh.Unmarshal(payload, &variable); err != nil {
		return err
	}
	if variable.Name == "" || strings.ContainsAny(variable.Name, "=\x00") || strings.ContainsRune(variable.Value, 0) {
		return syscall.EINVAL
	}
	s.env = append(s.env, variable.Name+"="+variable.Value)
	return nil
}

// signal reaches all of the command, unless that has ended and its id may be another's.
func (s *session) signal(signal syscall.Signal) error {
	if signal == 0 {
		return syscall.EINVAL
	}
	if err := s.process.Signal(syscall.Signal(0)); err != nil {
		return err
	}
	return syscall.Kill(-s.process.Pid, signal)
}

// start starts the user's shell.
func (s *session) start(argv ...string) error {
	shell := &exec.Cmd{Path: standin.UserShell(), Args: argv, Env: s.env, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	shell.Env = append(shell.Env, standin.ForPrompts()...)
	// A session begins at home, where a failed cd does most harm, so it is watched as the run's command is.
	// A bash that takes itself for sshd's first would read ~/.bashrc and not BASH_ENV.
	shell.Env = append(shell.Env, watch.ShellVariable+"="+watch.ShellValue(os.Getpid(), ""), "SHLVL=1")
	start := s.startOnPipes
	if s.terminal != nil {
		start = func(shell *exec.Cmd) (func(), error) { return s.terminal.start(shell, s.channel) }
	}
	awaitOutput, err := start(shell)
	if err != nil {
		fmt.Fprintf(s.channel.Stderr(), "sloop run: %v\r\n", err)
		return err
	}
	s.process = shell.Process
	s.finish = func() {
		_ = shell.Wait() // its state says how it ended
		s.tellExit(shell.ProcessState.Sys().(syscall.WaitStatus))
		awaitOutput()
		s.close()
	}
	return nil
}

// startOnPipes returns a function that waits for the end of the output, which what
// the command has left in the background can put off.
func (s *session) startOnPipes(shell *exec.Cmd) (awaitOutput func(), err error) {
	var ours, theirs [3]*os.File
	var errs [3]error
	theirs[0], ours[0], errs[0] = os.Pipe()
	ours[1], theirs[1], errs[1] = os.Pipe()
	ours[2], theirs[2], errs[2] = os.Pipe()
	defer closeAll(theirs)
	shell.Stdin, shell.Stdout, shell.Stderr = theirs[0], theirs[1], theirs[2]
	err = errors.Join(errs[:]...)
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		closeAll(ours)
		return nil, err
	}
	s.output = ours[1]
	// The end of a pipe tells the other side of any failure.
	relay := func(to io.Writer, from io.Reader, pipe *os.File) {
		_, _ = io.Copy(to, from)
		pipe.Close()
	}
	go func() {
		relay(ours[0], s.channel, ours[0])
		_, _ = io.Copy(io.Discard, s.channel) // a client that is still sending must not block
	}()
	var output sync.WaitGroup
	output.Go(func() { relay(s.channel, ours[1], ours[1]) })
	output.Go(func() { relay(s.channel.Stderr(), ours[2], ours[2]) })
	return output.Wait, nil
}

func closeAll(files [3]*os.File) {
	for _, file := range files {
		file.Close()
	}
}

func (s *session) transferFiles() {
	if err := serveFiles(s.channel); err != nil {
		s.tellStatus(1)
	} else {
		s.tellStatus(0)
	}
	s.close()
}

func (s *session) tellExit(status syscall.WaitStatus) {
	if !status.Signaled() {
		s.tellStatus(status.ExitStatus())
		return
	}
	s.tell("exit-signal", ssh.Marshal(struct {
		Signal            string
		CoreDumped        bool
		Message, Language string
	}{Signal: strings.TrimPrefix(unix.SignalName(status.Signal()), "SIG"), CoreDumped: status.CoreDump()}))
}

func (s *session) tellStatus(status int) {
	s.tell("exit-status", ssh.Marshal(struct{ Status uint32 }{uint32(status)}))
}

func (s *session) tell(kind string, payload []byte) {
	_, _ = s.channel.SendRequest(kind, false, payload) // the client may be gone
}

func (s *session) close() {
	_ = s.channel.CloseWrite() // the client may be gone
	s.channel.Close()
}
