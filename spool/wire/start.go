package wire

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

// mainBinary is empty in sloop itself.
var mainBinary string

// SpeakFor has the calls of sloop-net count as those of sloop at path, which is the binary that can be a dispatcher.
// It must come before any call.
func SpeakFor(path string) { mainBinary = path }

func commandBinary() string { return cmp.Or(mainBinary, Self()) }

// Build identifies this binary's file by its time of modification.
func Build() int64 { return buildOf(commandBinary()) }

func buildOf(binary string) int64 {
	info, err := os.Stat(binary)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// StartDispatcher is how a supervisor starts a dispatcher.
func StartDispatcher(spool layout.Spool) error { return startDispatcher(spool, newestBinary(spool)) }

// newestBinary is for a process that may have outlived an upgrade. It is the binary
// that the spool's commands now are, as they would dismiss any older.
func newestBinary(spool layout.Spool) string {
	if buildOf(spool.Binary()) > Build() {
		return spool.Binary()
	}
	return commandBinary()
}

// startDispatcher starts that of a personal spool, which it creates if need be. It
// does nothing where one is running, starting or leaving.
func startDispatcher(spool layout.Spool, binary string) error {
	if spool.IsService() {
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
	socket, err := ListenFile(spool.Socket(), 0o600)
	if err != nil {
		return err
	}
	defer socket.Close()
	var process *os.Process
	unpinned(func() {
		process, err = Spawn(spool, binary, []string{DispatcherName, string(spool)}, nil, socket, lock)
	})
	if err != nil {
		return fmt.Errorf("cannot start the dispatcher: %w", err)
	}
	return process.Release()
}

// claim creates the spool, or checks that it is one, and this user's.
func claim(spool layout.Spool) error {
	err := CheckOwner(spool)
	if os.IsNotExist(err) {
		err = create(spool)
	}
	if err == nil {
		err = spool.Claim()
	}
	if err != nil {
		return err
	}
	spool.RememberMachine()
	return os.Chmod(string(spool), 0o700)
}

func create(spool layout.Spool) error {
	if err := spool.CheckPath(); err != nil {
		return err
	}
	if os.Geteuid() == 0 && os.Getenv(layout.SpoolVariable) == "" {
		// Under `sudo -E` this is someone's home, where root must leave nothing.
		dir := filepath.Dir(string(spool))
		for os.IsNotExist(CheckOwner(layout.Spool(dir))) {
			dir = filepath.Dir(dir)
		}
		if err := CheckOwner(layout.Spool(dir)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(string(spool), 0o700); err != nil {
		return fmt.Errorf("cannot create the spool (%s chooses another place): %w", layout.SpoolVariable, err)
	}
	return nil
}

// CheckOwner fails unless the spool exists, and belongs to this process's user.
func CheckOwner(spool layout.Spool) error {
	info, err := os.Stat(string(spool))
	if err != nil {
		return err
	}
	if owner := job.UID(info.Sys().(*syscall.Stat_t).Uid); int(owner) != os.Geteuid() {
		return foreignSpool(spool, owner)
	}
	return nil
}

// Spawn starts a binary as one of the spool's long-lived processes: in its
// own session, in the root directory, writing to the spool's log, and with
// files as its descriptors from 3 on.
func Spawn(spool layout.Spool, binary string, argv []string, files ...*os.File) (*os.Process, error) {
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
	return os.StartProcess(binary, argv, &os.ProcAttr{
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
