package wire

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/spool/layout"
)

// A command starts the dispatcher as
//
//	sloop-dispatcher SPOOL
//
// with ListenerFD listening on the spool's socket and LockFD holding its lock,
// so that callers queue up at once and never poll for it.

// ServiceMarker is the file that marks a spool as a service's, which no command
// may start a dispatcher for.
const ServiceMarker = "service"

// ErrLocked says that another process holds a lock.
var ErrLocked = errors.New("locked by another process")

// TryLock takes the lock at path, which lasts until every copy of the file is closed.
func TryLock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, ErrLocked
		}
		return nil, &os.PathError{Op: "lock", Path: path, Err: err}
	}
	return file, nil
}

// Build identifies this binary's file by its time of modification.
func Build() int64 {
	info, err := os.Stat(Self())
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// StartDispatcher starts the dispatcher of a personal spool, which it creates
// if need be. It does nothing where one is running, starting or leaving.
func StartDispatcher(spool layout.Spool) error {
	if _, err := os.Stat(string(spool) + "/" + ServiceMarker); err == nil {
		return errors.New("Unable to contact slurm controller (connect failure)")
	}
	if err := claim(spool); err != nil {
		return err
	}
	lock, err := TryLock(spool.Lock())
	if errors.Is(err, ErrLocked) {
		return nil
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	listener, err := Listen(spool.Socket(), 0o600)
	if err != nil {
		return err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	process, err := Spawn(spool, []string{DispatcherName, string(spool)}, nil, socket, lock)
	if err != nil {
		return fmt.Errorf("cannot start the dispatcher: %w", err)
	}
	return process.Release()
}

// claim creates the spool, or checks that it is this user's, so that `sudo -E`
// leaves no files of root's in it.
func claim(spool layout.Spool) error {
	existing := string(spool)
	info, err := os.Stat(existing)
	for os.IsNotExist(err) && existing != "" {
		existing = existing[:strings.LastIndexByte(existing, '/')]
		info, err = os.Stat(existing + "/")
	}
	if err != nil {
		return fmt.Errorf("cannot use the spool: %w", err)
	}
	owner := job.UID(info.Sys().(*syscall.Stat_t).Uid)
	foreign := int(owner) != os.Geteuid()
	if existing == string(spool) {
		if foreign {
			return foreignSpool(spool, owner)
		}
		return os.Chmod(existing, 0o700)
	}
	if foreign && os.Geteuid() == 0 && os.Getenv(layout.SpoolVariable) == "" {
		return foreignSpool(spool, owner)
	}
	if err := os.MkdirAll(string(spool), 0o700); err != nil {
		return fmt.Errorf("cannot create the spool (%s chooses another place): %w", layout.SpoolVariable, err)
	}
	return nil
}

// Spawn starts this binary as one of the spool's long-lived processes: in its
// own session, in the root directory, writing to the spool's log, and with
// files as its descriptors from 3 on.
func Spawn(spool layout.Spool, argv []string, files ...*os.File) (*os.Process, error) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	log, err := os.OpenFile(spool.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	return os.StartProcess(Self(), argv, &os.ProcAttr{
		Dir:   "/",
		Env:   hostEnvironment(),
		Files: append([]*os.File{null, log, log}, files...),
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
}

// hostEnvironment keeps what leads to the host's services and programs, and
// nothing that could be a secret.
func hostEnvironment() []string {
	entries := []string{}
	for _, name := range []string{"PATH", "HOME", "XDG_RUNTIME_DIR"} {
		if value, ok := os.LookupEnv(name); ok {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}
