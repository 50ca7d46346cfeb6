package spawn

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"sloop/runner"
	"sloop/runner/view"
)

// Namespaces are descriptors of those that the processes of a job have in common.
// One that is 0 is ours. Sharing one user namespace, the processes can read each
// other's memory and descriptors, as MPI ranks and debuggers do.
type Namespaces struct {
	user, mount int
	networks    []int
}

// Close lets go of them.
func (n *Namespaces) Close() {
	for _, fd := range append(n.networks, n.user, n.mount) {
		if fd != 0 {
			unix.Close(fd)
		}
	}
}

// ProbeNamespaces tries all that a pretend host takes, and says what this one forbids.
func ProbeNamespaces() error { return probed() }

var probed = sync.OnceValue(func() error {
	request := Request{Host: &runner.Host{Name: "probe"}, HostsFile: "/etc/hosts"}
	_, err := start(request) // with no program, it fails at the latest in exec
	if forbidden, ok := errors.AsType[namespaceError](err); ok {
		return fmt.Errorf("%w (%w)", view.ErrForbidden, forbidden)
	}
	return nil
})

// namespaceError is a failure to make or to furnish namespaces.
type namespaceError struct{ error }

// enter has the child join the job's namespaces, and make its own for its host. It
// reports whether that has given it powers, which the user does not have.
func (s *script) enter(request Request) (empowered bool, err error) {
	n, host := request.Namespaces, request.Host
	if n == nil && os.Geteuid() != 0 {
		n, err = plainNamespaces()
		if err != nil {
			return false, err
		}
	}
	join := func(fd int, kind uintptr) {
		if fd != 0 {
			s.add(call{op: "setns", role: furnishes, trap: unix.SYS_SETNS, args: arguments{uintptr(fd), kind}})
		}
	}
	if n != nil {
		join(n.user, unix.CLONE_NEWUSER)
		join(n.mount, unix.CLONE_NEWNS)
		if len(n.networks) > 0 {
			join(n.networks[host.Number], unix.CLONE_NEWNET)
		}
	}
	if host.Name != "" {
		s.add(call{op: "unshare", role: furnishes, trap: unix.SYS_UNSHARE, args: arguments{unix.CLONE_NEWUTS}})
		s.add(call{op: "sethostname", role: furnishes, trap: unix.SYS_SETHOSTNAME, args: arguments{s.text(host.Name), uintptr(len(host.Name))}})
	}
	return n != nil && n.user != 0, nil
}

// mount gives the child its host's own files.
func (s *script) mount(request Request) {
	if request.HostsFile == "" && len(request.Host.Mounts) == 0 {
		return
	}
	bind := func(role role, source, target string) {
		s.add(call{op: "mount", path: target, role: role, trap: unix.SYS_MOUNT, args: arguments{s.text(source), s.text(target), 0, unix.MS_BIND}})
	}
	s.add(call{op: "unshare", role: furnishes, trap: unix.SYS_UNSHARE, args: arguments{unix.CLONE_NEWNS}})
	// As a slave, the namespace still sees what the host mounts later.
	s.add(call{op: "mount", path: "/", role: furnishes, trap: unix.SYS_MOUNT, args: arguments{0, s.text("/"), 0, unix.MS_REC | unix.MS_SLAVE}})
	if request.HostsFile != "" {
		bind(furnishes, request.HostsFile, "/etc/hosts")
	}
	for _, m := range request.Host.Mounts {
		bind(optional, m.Source, m.Target) // the job may have removed them
	}
}

// dropPowers takes those of a user namespace, which would open the user's own closed directories.
func (s *script) dropPowers() {
	header, none := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &[2]unix.CapUserData{}
	s.add(call{op: "capset", role: furnishes, trap: unix.SYS_CAPSET, args: arguments{s.address(unsafe.Pointer(header)), s.address(unsafe.Pointer(none))}})
}

// plainNamespaces is a user namespace for all the jobs that need no other, which a passing shell founds.
var plainNamespaces = sync.OnceValues(func() (*Namespaces, error) {
	f, err := startFounder("/bin/sh", []string{"sh"}, view.Attributes(nil, false))
	if err != nil {
		return nil, err
	}
	defer f.dismiss()
	n := &Namespaces{}
	n.user, err = f.open("ns/user")
	return n, err
})

// foundingTime is how long a helper may take, as on a hung file system.
const foundingTime = 20 * time.Second

// Found has a helper make the namespaces of a plan, with the rights of owner, or
// with ours if that is nil. Nothing may reap children meanwhile.
func Found(helper view.Helper, plan view.Plan, owner *syscall.Credential) (_ *Namespaces, err error) {
	attributes := view.Attributes(owner, len(plan.Network) > 0)
	f, err := startFounder(helper.Path, helper.Command(plan), attributes)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", view.ErrForbidden, err)
	}
	defer f.dismiss()
	var answer view.Answer
	if err := errors.Join(f.link.SetReadDeadline(time.Now().Add(foundingTime)), json.NewDecoder(f.link).Decode(&answer)); err != nil {
		return nil, fmt.Errorf("the process that makes the job's mounts gave no answer: %w", err)
	}
	if answer.Failure != "" {
		return nil, answer
	}
	n := &Namespaces{}
	keep := func(name string) int {
		fd, openErr := f.open(name)
		err = errors.Join(err, openErr)
		return fd
	}
	n.mount = keep("ns/mnt")
	if attributes.Cloneflags&unix.CLONE_NEWUSER != 0 {
		n.user = keep("ns/user")
	}
	for _, fd := range answer.Networks {
		n.networks = append(n.networks, keep("fd/"+strconv.Itoa(fd)))
	}
	if err != nil {
		n.Close()
		return nil, fmt.Errorf("%w (%w)", view.ErrForbidden, err)
	}
	return n, nil
}

// founder is a process that lives only until we hold its namespaces.
type founder struct {
	pid int
	// link is its input and its output.
	link *os.File
}

func startFounder(path string, argv []string, attributes *syscall.SysProcAttr) (*founder, error) {
	// There the clone succeeds, and each use of it is denied and logged.
	const policy = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
	if text, _ := os.ReadFile(policy); string(text) == "1\n" && os.Geteuid() != 0 {
		return nil, errors.New(policy + " is set")
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	defer unix.Close(ends[1])
	_ = unix.SetNonblock(ends[0], true) // only its deadline depends on that
	f, theirs := &founder{link: os.NewFile(uintptr(ends[0]), "founder")}, uintptr(ends[1])
	f.pid, err = syscall.ForkExec(path, argv, &syscall.ProcAttr{Dir: "/", Files: []uintptr{theirs, theirs, theirs}, Sys: attributes})
	if err != nil {
		f.link.Close()
		return nil, os.NewSyscallError("clone", err)
	}
	return f, nil
}

// open returns a descriptor of one of its files in /proc, or 0.
func (f *founder) open(name string) (int, error) {
	file, err := os.Open("/proc/" + strconv.Itoa(f.pid) + "/" + name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	const aboveAnyChilds = 256 // so that a child's own descriptors never replace it
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, aboveAnyChilds)
	return max(fd, 0), err
}

func (f *founder) dismiss() {
	f.link.Close()
	_ = syscall.Kill(f.pid, syscall.SIGKILL)
	_, _ = syscall.Wait4(f.pid, nil, 0, nil)
}
