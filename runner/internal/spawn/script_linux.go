package spawn

import (
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Go has no hook between fork and exec, and a task needs one: for its own
// process id in its environment, its resource limits and its host name. Running
// a second program for that would cost more than a short job does. So this file
// forks as package syscall does, through the two functions that Go keeps
// linkable for the purpose, and the child plays a list of system calls that the
// parent wrote out. The child may neither allocate nor grow its stack.

//go:linkname beforeFork syscall.runtime_BeforeFork
func beforeFork()

//go:linkname afterFork syscall.runtime_AfterFork
func afterFork()

// vfork makes a system call that returns twice on one stack. A negative result is an errno.
func vfork(trap, a1, a2 uintptr) (result int)

// script is what a child does between fork and exec.
type script struct {
	// files become its descriptors from 0 on. None from spare on is among them.
	files []uintptr
	spare uintptr
	calls []call
	// pidDigits takes its process id, and a NUL.
	pidDigits []byte
	// report is a pipe that takes its failure.
	report uintptr
	// placed says that it was born in its cgroup.
	placed bool

	// kept holds what the calls point at, on the heap, where it cannot move.
	kept []unsafe.Pointer
	err  error
}

// call is a system call, with the words for its failure.
type call struct {
	trap uintptr
	args arguments
	role role
	// chained passes it the result of the call before as its first argument.
	chained  bool
	op, path string
}

type arguments [4]uintptr

// role says what a call's failure means.
type role int

const (
	required    role = iota
	optional         // nothing
	furnishes        // the host forbids namespaces
	joinsCgroup      // as required, but a child that is placed skips it
)

// failure is the index of the call that failed, or -1 for the descriptors.
type failure struct {
	index int
	errno syscall.Errno
}

func (s *script) add(c call) { s.calls = append(s.calls, c) }

func (s *script) write(role role, path, text string) {
	here := unix.AT_FDCWD
	s.add(call{op: "open", path: path, role: role, trap: unix.SYS_OPENAT, args: arguments{uintptr(here), s.text(path), unix.O_WRONLY | unix.O_CLOEXEC}})
	s.add(call{op: "write", path: path, role: role, trap: unix.SYS_WRITE, chained: true, args: arguments{0, s.text(text), uintptr(len(text))}})
}

func (s *script) address(pointer unsafe.Pointer) uintptr {
	s.kept = append(s.kept, pointer)
	return uintptr(pointer)
}

func (s *script) text(text string) uintptr {
	pointer, err := syscall.BytePtrFromString(text)
	if err != nil {
		s.err = err
	}
	return s.address(unsafe.Pointer(pointer))
}

func (s *script) explain(failed failure) error {
	if failed.index < 0 {
		return os.NewSyscallError("dup", failed.errno)
	}
	c := s.calls[failed.index]
	err := os.NewSyscallError(c.op, failed.errno)
	if c.path != "" {
		err = &fs.PathError{Op: c.op, Path: c.path, Err: failed.errno}
	}
	if c.role == furnishes {
		return namespaceError{err}
	}
	return err
}

// run forks with the given system call, and returns in the parent alone.
//
//go:norace
func (s *script) run(trap, a1, a2 uintptr) (int, syscall.Errno) {
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	beforeFork() // blocks all signals
	result := s.clone(trap, a1, a2)
	afterFork()
	return max(result, 0), syscall.Errno(max(-result, 0))
}

// clone has a frame of its own for the child to spoil, as they may share a stack.
//
//go:noinline
//go:nosplit
//go:norace
func (s *script) clone(trap, a1, a2 uintptr) int {
	if result := vfork(trap, a1, a2); result != 0 {
		return result
	}
	failed := failure{-1, s.arrangeFiles()}
	if failed.errno == 0 {
		s.writePID()
		resetSignals()
		failed = s.play()
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_WRITE, s.report, uintptr(unsafe.Pointer(&failed)), unsafe.Sizeof(failed), 0, 0, 0)
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT, 127, 0, 0, 0, 0, 0)
	}
}

// arrangeFiles first moves away each descriptor that stands in another's place.
//
//go:nosplit
//go:norace
func (s *script) arrangeFiles() (errno syscall.Errno) {
	count := uintptr(len(s.files))
	if s.report < count {
		s.report, _, errno = syscall.RawSyscall6(unix.SYS_FCNTL, s.report, unix.F_DUPFD_CLOEXEC, s.spare, 0, 0, 0)
		if errno != 0 {
			return errno
		}
	}
	for i := 0; i < len(s.files) && errno == 0; i++ {
		if s.files[i] < count {
			s.files[i], _, errno = syscall.RawSyscall6(unix.SYS_FCNTL, s.files[i], unix.F_DUPFD_CLOEXEC, s.spare, 0, 0, 0)
		}
	}
	for i := 0; i < len(s.files) && errno == 0; i++ {
		_, _, errno = syscall.RawSyscall6(unix.SYS_DUP3, s.files[i], uintptr(i), 0, 0, 0, 0)
	}
	return errno
}

//go:nosplit
//go:norace
func (s *script) writePID() {
	if s.pidDigits == nil {
		return
	}
	pid, _, _ := syscall.RawSyscall6(unix.SYS_GETPID, 0, 0, 0, 0, 0, 0)
	length := 0
	for rest := pid; rest > 0; rest /= 10 {
		length++
	}
	s.pidDigits[length] = 0
	for ; length > 0; length, pid = length-1, pid/10 {
		s.pidDigits[length-1] = '0' + byte(pid%10)
	}
}

// resetSignals undoes Go's handlers, and whatever our own starter ignored or blocked.
//
//go:nosplit
//go:norace
func resetSignals() {
	const setSize, lastSignal = 8, 64
	var zero [4]uint64 // both SIG_DFL and the empty set
	for signal := uintptr(1); signal <= lastSignal; signal++ {
		_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(&zero)), 0, setSize, 0, 0)
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&zero)), 0, setSize, 0, 0)
}

// play returns only where a call fails, as the last is exec.
//
//go:nosplit
//go:norace
func (s *script) play() failure {
	var result uintptr
	var errno syscall.Errno
	for i := range s.calls {
		c := &s.calls[i]
		if c.role == joinsCgroup && s.placed {
			continue
		}
		if !c.chained {
			result = c.args[0]
		}
		result, _, errno = syscall.RawSyscall6(c.trap, result, c.args[1], c.args[2], c.args[3], 0, 0)
		if errno != 0 && c.role != optional {
			return failure{i, errno}
		}
	}
	return failure{}
}
