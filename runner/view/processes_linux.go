package view

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// keepApart runs the plan's program where it sees no other processes, and returns its status.
// A second helper is the first process of that namespace. Where the host forbids one, the program runs without.
func (p *Plan) keepApart() (int, error) {
	// A signal for the job's processes reaches the program by itself.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2)
	helper := Helper{Path: "/proc/self/exe", Argv: os.Args[:len(os.Args)-1]}
	switch {
	case p.Inner:
		return await(p.Program, p.Argv, nil)
	case os.Getpid() == 1:
		return p.beFirst(helper)
	}
	attributes := Attributes(nil, false)
	attributes.Cloneflags |= unix.CLONE_NEWPID
	if status, err := await(helper.Path, helper.Command(Plan{Apart: true}), attributes); err != nil || status != 0 {
		return 0, p.exec()
	}
	return await(helper.Path, helper.Command(*p), attributes)
}

// beFirst only tries the mounts, if the plan has no program.
func (p *Plan) beFirst(helper Helper) (int, error) {
	if unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, "") != nil || unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "") != nil {
		return 1, nil //nolint:nilerr // the status is the answer, and the caller does without
	}
	if err := DropPowers(); err != nil || p.Program == "" {
		return 0, err
	}
	// A program whose parent is process 1 may think itself an orphan.
	p.Inner = true
	return await(helper.Path, helper.Command(*p), nil)
}

// await runs a program, reaps whatever else ends meanwhile, and returns a shell's status.
func await(path string, argv []string, attributes *syscall.SysProcAttr) (int, error) {
	child, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: attributes})
	if err != nil {
		return 0, &os.PathError{Op: "exec", Path: path, Err: err}
	}
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case err != nil && err != syscall.EINTR: //nolint:errorlint // it is never wrapped
			return 0, os.NewSyscallError("wait", err)
		case pid == child && status.Signaled():
			return 128 + int(status.Signal()), nil
		case pid == child:
			return status.ExitStatus(), nil
		}
	}
}
