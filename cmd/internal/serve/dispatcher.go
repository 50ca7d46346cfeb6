// Package serve owns the commands that look after a spool: the dispatcher that runs
// on demand, and `sloop serve`, `stop`, `resume`, `repair` and `prune`.
package serve

import (
	"errors"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"sloop/cmd/internal/cli"
	"sloop/runner/tree"
	"sloop/spool/dispatch"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// Dispatcher is the process that the first command starts. Commands returns the
// names that jobs should find on their PATH.
func Dispatcher(commands func() []string) *cli.Command {
	return &cli.Command{Name: wire.DispatcherName, Run: func(call *cli.Call) int {
		if len(call.Args) != 1 {
			return call.Fail("", errors.New("only sloop's commands start this process"))
		}
		tree.Name(call.Name)
		shedInheritance()
		raiseSoftLimits()
		syscall.Umask(0o077)
		syscall.CloseOnExec(wire.LockFD)
		listener, err := wire.ListenerOf(os.NewFile(wire.ListenerFD, "socket"))
		if err == nil {
			err = dispatch.Run(dispatch.Options{
				Spool: layout.Spool(call.Args[0]), Lock: os.NewFile(wire.LockFD, "lock"), Listener: listener, Commands: commands(),
			})
		}
		if err != nil {
			return call.Fail("", err)
		}
		return 0
	}}
}

// shedInheritance drops what the starter's shell leaked: descriptors, which would
// keep a pipe or a lock open for as long as we live, and ignored signals, which
// would stay ignored in every job.
func shedInheritance() {
	entries, _ := os.ReadDir("/dev/fd") // where there is no such list, there is nothing to do
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		// Go opens all of its own descriptors with FD_CLOEXEC.
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > wire.LockFD && err == nil && flags&unix.FD_CLOEXEC == 0 {
			unix.Close(fd)
		}
	}
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

// raiseSoftLimits raises those that the starter chose for itself, and that would
// end the dispatcher or reach every job.
func raiseSoftLimits() {
	for _, resource := range raisedLimits {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < limit.Max {
			limit.Cur = limit.Max
			_ = syscall.Setrlimit(resource, &limit) // anyone may raise a soft limit that far
		}
	}
}
