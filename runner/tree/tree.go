// Package tree is for commands that deal with processes and are no supervisor.
// It finds processes by their environment. And it runs one command in the
// foreground and answers for all that it leaves behind, as process 1 of a
// container must: unlike a runner it sets no limits, and the command keeps its terminal.
package tree

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"sloop/runner/internal/proc"
	"sloop/runner/term"
)

// Tree is a command with its descendants.
type Tree struct {
	// Exited gets the command's status.
	Exited <-chan syscall.WaitStatus

	command *os.Process
}

// Start runs a program with this process's streams. From then on this process
// adopts the orphans among its descendants, and is their only waiter.
func Start(program *exec.Cmd) (*Tree, error) {
	if err := proc.Adopt(); err != nil {
		return nil, err
	}
	command, err := os.StartProcess(program.Path, program.Args, &os.ProcAttr{
		Files: append([]*os.File{os.Stdin, os.Stdout, os.Stderr}, program.ExtraFiles...), Sys: program.SysProcAttr,
	})
	if err != nil {
		return nil, err
	}
	exited := make(chan syscall.WaitStatus, 1)
	go reap(command.Pid, exited)
	return &Tree{Exited: exited, command: command}, nil
}

// reap collects children for as long as there are any.
func reap(command int, exited chan<- syscall.WaitStatus) {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case pid == command:
			exited <- status
			command = 0 // the id may be used again
		case err != nil && !errors.Is(err, syscall.EINTR):
			return
		}
	}
}

// Signal sends the command a signal, unless it has ended.
func (t *Tree) Signal(signal os.Signal) { _ = t.command.Signal(signal) }

// Pass hands on a signal that this process got, unless the terminal has sent it
// to the command as well.
func (t *Tree) Pass(signal os.Signal) {
	typed := (signal == syscall.SIGINT || signal == syscall.SIGQUIT) && term.Console(syscall.Stdin).Foreground()
	if !typed {
		t.Signal(signal)
	}
}

// Close kills every descendant and waits until they are gone. Those whose
// arguments leaving picks out have grace to exit by themselves.
func (t *Tree) Close(grace time.Duration, leaving func(argv []string) bool) {
	began := time.Now()
	// A process that is stuck in the kernel, or is not ours to kill, must not hold us up for ever.
	for pause := time.Millisecond; time.Since(began) < 2*grace; pause = min(2*pause, 20*time.Millisecond) {
		for reaped := true; reaped; {
			_, reaped = proc.Reap(func(int) bool { return true })
		}
		left := proc.OwnChildren()
		if len(left) == 0 {
			return
		}
		for _, pid := range left {
			if time.Since(began) > grace || !leaving(proc.Argv(pid)) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended since
			}
		}
		time.Sleep(pause)
	}
}

// Continue wakes the descendants of this process that picks chooses by their arguments.
func Continue(picks func(argv []string) bool) {
	for _, entry := range proc.List() {
		if !picks(proc.Argv(entry.PID)) {
			continue
		}
		for info, ok := proc.Stat(entry.PID); ok && info.Parent > 0; info, ok = proc.Stat(info.Parent) {
			if info.Parent == os.Getpid() {
				_ = syscall.Kill(entry.PID, syscall.SIGCONT) // it may have ended since
				break
			}
		}
	}
}
