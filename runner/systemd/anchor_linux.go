package systemd

import (
	"os"
	"os/exec"
	"os/user"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/runner/cgroup"
)

// Unless a user lingers, their manager stops with its scopes ten seconds after
// their last session, and a session lasts while any process is left in it. That
// is why nohup works. So one process is left there as an anchor: a cat that reads
// a FIFO, which all of the user's dispatchers and supervisors hold open. It ends
// with the last of them, and no setting of the account is changed. Where any of
// this fails, jobs last as long as the user is logged in, as Logout then reports.

func anchorPath() string { return runtimeDir() + "/sloop-anchor" }

// holdAnchor keeps any anchor alive for as long as this process is.
var holdAnchor = sync.OnceFunc(func() {
	if os.Geteuid() != 0 {
		_ = unix.Mkfifo(anchorPath(), 0o600)
		_, _ = unix.Open(anchorPath(), unix.O_RDWR|unix.O_CLOEXEC, 0)
	}
})

// dropAnchor starts an anchor, where own is a login session's cgroup and there is none.
func dropAnchor(own cgroup.Dir) {
	holdAnchor()
	if os.Geteuid() == 0 || !strings.HasPrefix(own.Name(), "session-") {
		return
	}
	fifo, free := lockAnchor()
	if !free {
		return
	}
	defer fifo.Close()
	anchor := exec.Command("cat")
	anchor.Stdin, anchor.Dir, anchor.Env = fifo, "/", []string{}
	anchor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if anchor.Start() == nil {
		_ = anchor.Process.Release() // it outlives us
	}
}

// lockAnchor opens the FIFO to read, with the lock that an anchor holds.
func lockAnchor() (fifo *os.File, free bool) {
	fd, err := unix.Open(anchorPath(), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, false
	}
	if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) != nil || unix.SetNonblock(fd, false) != nil {
		unix.Close(fd)
		return nil, false
	}
	return os.NewFile(uintptr(fd), anchorPath()), true
}

// Logout says, after Prepare, why jobs outlive their user's last session, or returns "".
func Logout() string {
	if os.Geteuid() == 0 {
		return "they belong to the system's manager"
	}
	if me, err := user.Current(); err == nil && unix.Access("/var/lib/systemd/linger/"+me.Username, unix.F_OK) == nil {
		return "your account lingers"
	}
	if fifo, free := lockAnchor(); free {
		fifo.Close()
		return ""
	}
	return "as under nohup, a process stays in the login session"
}
