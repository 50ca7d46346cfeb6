package spawn

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Start starts a process. Nothing may reap children meanwhile.
func Start(request Request) (int, error) {
	pid, err := start(request)
	if _, ok := errors.AsType[namespaceError](err); ok && request.Namespaces == nil {
		request.Host = nil
		return start(request)
	}
	return pid, err
}

func start(request Request) (int, error) {
	s, err := compose(request)
	if err != nil {
		return 0, err
	}
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return 0, os.NewSyscallError("pipe", err)
	}
	defer unix.Close(pipe[0])
	s.report = uintptr(pipe[1])
	s.spare = max(s.spare, s.report+1)
	pid, err := s.fork(request)
	unix.Close(pipe[1])
	runtime.KeepAlive(s)
	if err != nil {
		return 0, err
	}
	var failed failure
	if n, _ := unix.Read(pipe[0], unsafe.Slice((*byte)(unsafe.Pointer(&failed)), unsafe.Sizeof(failed))); n <= 0 {
		return pid, nil // exec closed the pipe
	}
	_, _ = syscall.Wait4(pid, nil, 0, nil) // it has said all
	return 0, s.explain(failed)
}

// fork places the child in its cgroup with clone3 where it can: a later move
// waits for a lock that is common to the whole host, for milliseconds.
func (s *script) fork(request Request) (int, error) {
	// Sharing memory until exec saves copying it, but halts this whole process
	// meanwhile. Another user, who can stop the child, must not have that power.
	var flags uint64
	if request.Owner == nil {
		flags = unix.CLONE_VM | unix.CLONE_VFORK
	}
	pid, errno := 0, syscall.ENOSYS
	if request.Cgroup != "" {
		if fd, err := unix.Open(request.Cgroup, unix.O_PATH|unix.O_CLOEXEC, 0); err == nil {
			args := &cloneArgs{flags: flags | unix.CLONE_INTO_CGROUP, exitSignal: uint64(unix.SIGCHLD), cgroup: uint64(fd)}
			s.placed = true
			pid, errno = s.run(unix.SYS_CLONE3, s.address(unsafe.Pointer(args)), unsafe.Sizeof(*args))
			unix.Close(fd)
		}
	}
	// Linux before 5.7 lacks that, and Docker's seccomp filter denies it.
	if errno == syscall.ENOSYS || errno == syscall.E2BIG {
		s.placed = false
		pid, errno = s.run(unix.SYS_CLONE, uintptr(flags)|uintptr(unix.SIGCHLD), 0)
	}
	if errno != 0 {
		return 0, os.NewSyscallError("fork", errno)
	}
	return pid, nil
}

// cloneArgs is struct clone_args.
type cloneArgs struct {
	flags, _, _, _, exitSignal, _, _, _, _, _, cgroup uint64
}

// compose lists what the child has to do. All that needs privilege comes before
// the change of user, and all that touches the user's paths after it.
func compose(request Request) (*script, error) {
	s := &script{files: slices.Clone(request.Files), spare: uintptr(len(request.Files))}
	for _, fd := range s.files {
		s.spare = max(s.spare, fd+1)
	}
	s.add(call{op: "setsid", trap: unix.SYS_SETSID})
	if request.Cgroup != "" {
		s.write(joinsCgroup, request.Cgroup+"/cgroup.procs", "0")
	}
	var empowered bool
	if request.Host != nil {
		var err error
		empowered, err = s.enter(request)
		if err != nil {
			return nil, namespaceError{err}
		}
		if !empowered {
			s.mount(request)
		}
	}
	if owner := request.Owner; owner != nil {
		groups := s.address(unsafe.Pointer(unsafe.SliceData(owner.Groups)))
		s.add(call{op: "setgroups", trap: unix.SYS_SETGROUPS, args: arguments{uintptr(len(owner.Groups)), groups}})
		s.add(call{op: "setgid", trap: unix.SYS_SETGID, args: arguments{uintptr(owner.Gid)}})
		s.add(call{op: "setuid", trap: unix.SYS_SETUID, args: arguments{uintptr(owner.Uid)}})
	}
	if empowered {
		s.mount(request)
		s.dropPowers()
	}
	if request.Terminal {
		s.add(call{op: "take the terminal", trap: unix.SYS_IOCTL, args: arguments{0, unix.TIOCSCTTY}})
	}
	if request.Dir != "" {
		s.add(call{op: "chdir", path: request.Dir, trap: unix.SYS_CHDIR, args: arguments{s.text(request.Dir)}})
	}
	if request.TmpDir != "" {
		here := unix.AT_FDCWD
		s.add(call{role: optional, trap: unix.SYS_MKDIRAT, args: arguments{uintptr(here), s.text(request.TmpDir), 0o700}})
	}
	s.limit(request)
	s.exec(request)
	if s.err != nil {
		return nil, &fs.PathError{Op: "exec", Path: request.Path, Err: s.err}
	}
	return s, nil
}

func (s *script) limit(request Request) {
	s.add(call{role: optional, trap: unix.SYS_UMASK, args: arguments{uintptr(request.Umask)}})
	if len(request.CPUs) > 0 {
		mask := make([]uint64, slices.Max(request.CPUs)/64+1)
		for _, cpu := range request.CPUs {
			mask[cpu/64] |= 1 << (cpu % 64)
		}
		// Where these CPUs were all taken away from us, the child runs on those that are left.
		s.add(call{role: optional, trap: unix.SYS_SCHED_SETAFFINITY, args: arguments{0, uintptr(8 * len(mask)), s.address(unsafe.Pointer(&mask[0]))}})
	}
	if request.Nice > 0 {
		s.add(call{role: optional, trap: unix.SYS_SETPRIORITY, args: arguments{unix.PRIO_PROCESS, 0, uintptr(request.Nice)}})
	}
	for _, want := range request.Rlimits {
		if limit, ok := softLimit(want); ok {
			s.add(call{role: optional, trap: unix.SYS_PRLIMIT64, args: arguments{0, uintptr(want.Resource), s.address(unsafe.Pointer(&limit))}})
		}
	}
	// No descriptor that we inherited may leak (Linux 5.11).
	s.add(call{role: optional, trap: unix.SYS_CLOSE_RANGE, args: arguments{uintptr(len(s.files)), 1<<32 - 1, unix.CLOSE_RANGE_CLOEXEC}})
}

func (s *script) exec(request Request) {
	env, prefix := request.Env, request.PIDVariable+"="
	const room = "0000000000"
	if request.PIDVariable != "" {
		env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, prefix) })
		env = append(env, prefix+room)
	}
	argv, err1 := syscall.SlicePtrFromStrings(request.Argv)
	envp, err2 := syscall.SlicePtrFromStrings(env)
	if err1 != nil || err2 != nil {
		s.err = syscall.EINVAL
		return
	}
	if request.PIDVariable != "" {
		s.pidDigits = unsafe.Slice(envp[len(env)-1], len(prefix+room)+1)[len(prefix):]
	}
	s.add(call{op: "exec", path: request.Path, trap: unix.SYS_EXECVE,
		args: arguments{s.text(request.Path), s.address(unsafe.Pointer(&argv[0])), s.address(unsafe.Pointer(&envp[0]))}})
}
