package spawn

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ProbeNamespaces tries all that a Hostname takes, and says what the host forbids.
func ProbeNamespaces() error {
	request := Request{Hosts: "/etc/hosts"}
	request.Hostname = "probe"
	_, err := start(request) // with no program, it fails at the latest in exec
	if forbidden, ok := errors.AsType[namespaceError](err); ok {
		return forbidden
	}
	return nil
}

// namespaceError is a failure to make or to furnish namespaces.
type namespaceError struct{ error }

// pretend names the child's host. A user namespace gives an ordinary user the power to.
func (s *script) pretend(name, hosts string) error {
	if os.Geteuid() != 0 {
		fd, err := userNamespace()
		if err != nil {
			return fmt.Errorf("cannot create a user namespace: %w", err)
		}
		s.add(call{op: "setns", role: furnishes, trap: unix.SYS_SETNS, args: arguments{uintptr(fd), unix.CLONE_NEWUSER}})
	}
	s.add(call{op: "unshare", role: furnishes, trap: unix.SYS_UNSHARE, args: arguments{unix.CLONE_NEWUTS | unix.CLONE_NEWNS}})
	s.add(call{op: "sethostname", role: furnishes, trap: unix.SYS_SETHOSTNAME, args: arguments{s.text(name), uintptr(len(name))}})
	// As a slave, the namespace still sees what the host mounts later.
	s.add(call{op: "mount", path: "/", role: furnishes, trap: unix.SYS_MOUNT, args: arguments{0, s.text("/"), 0, unix.MS_REC | unix.MS_SLAVE}})
	s.add(call{op: "mount", path: "/etc/hosts", role: furnishes, trap: unix.SYS_MOUNT,
		args: arguments{s.text(hosts), s.text("/etc/hosts"), 0, unix.MS_BIND}})
	if os.Geteuid() != 0 {
		// That power would also open the user's own closed directories.
		header, none := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &[2]unix.CapUserData{}
		s.add(call{op: "capset", role: furnishes, trap: unix.SYS_CAPSET, args: arguments{s.address(unsafe.Pointer(header)), s.address(unsafe.Pointer(none))}})
	}
	return nil
}

// userNamespace returns a descriptor of the one user namespace that all our
// children enter. With one each, they could not read each other's memory and
// descriptors, as MPI ranks and debuggers do. A passing shell founds it.
var userNamespace = sync.OnceValues(func() (int, error) {
	const policy = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
	if text, _ := os.ReadFile(policy); string(text) == "1\n" {
		return 0, errors.New(policy + " is set")
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	defer writer.Close()
	itself := func(id int) []syscall.SysProcIDMap {
		return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
	}
	pid, err := syscall.ForkExec("/bin/sh", []string{"sh"}, &syscall.ProcAttr{
		Files: []uintptr{reader.Fd()},
		Sys:   &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER, UidMappings: itself(os.Geteuid()), GidMappings: itself(os.Getegid())},
	})
	if err != nil {
		return 0, err
	}
	namespace, err := os.Open(fmt.Sprintf("/proc/%d/ns/user", pid))
	_ = syscall.Kill(pid, syscall.SIGKILL)
	_, _ = syscall.Wait4(pid, nil, 0, nil)
	if err != nil {
		return 0, err
	}
	defer namespace.Close()
	const aboveAnyChilds = 256 // so that a child's own descriptors never replace it
	return unix.FcntlInt(namespace.Fd(), unix.F_DUPFD_CLOEXEC, aboveAnyChilds)
})
