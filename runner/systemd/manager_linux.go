package systemd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/godbus/dbus/v5"

	"sloop/runner/cgroup"
)

// patience bounds a whole conversation with a manager.
const patience = 30 * time.Second

// runtimeDir trusts XDG_RUNTIME_DIR only where it is ours, which it is not after su.
func runtimeDir() string {
	if os.Geteuid() == 0 {
		return "/run"
	}
	dir := os.Getenv("XDG_RUNTIME_DIR")
	if info, err := os.Stat(dir); err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() {
		return dir
	}
	return "/run/user/" + strconv.Itoa(os.Geteuid())
}

// converse calls talk with a connection to the manager. It is closed afterwards,
// as the manager sends every signal to every client of its private socket.
func converse(talk func(context.Context, *systemd.Conn) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	manager, err := systemd.NewConnection(dial)
	if err != nil {
		return fmt.Errorf("no systemd manager answers: %w", err)
	}
	defer manager.Close()
	return talk(ctx, manager)
}

// dial uses the private socket, which needs no session bus. The library's own
// search for a bus would launch one, and change our environment.
func dial() (*dbus.Conn, error) {
	socket, err := net.Dial("unix", runtimeDir()+"/systemd/private")
	if err != nil {
		return nil, err
	}
	_ = socket.SetDeadline(time.Now().Add(patience)) // an open socket always takes one
	conn, err := dbus.NewConn(socket)
	if err == nil {
		err = conn.Auth([]dbus.Auth{dbus.AuthExternal(strconv.Itoa(os.Geteuid()))})
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return conn, nil
}

func property[T any](name string, value T) systemd.Property {
	return systemd.Property{Name: name, Value: dbus.MakeVariant(value)}
}

// enterScope moves this process to a new scope, and returns its cgroup. Where the
// name is taken, as by a job of another spool, our process id is added to it.
func enterScope(ctx context.Context, manager *systemd.Conn, name string, properties ...systemd.Property) (cgroup.Dir, error) {
	properties = append(properties,
		systemd.PropPids(0), // the caller, in whatever PID namespace
		property("CollectMode", "inactive-or-failed"))
	done := make(chan string, 1)
	unit := name + ".scope"
	_, err := manager.StartTransientUnitContext(ctx, unit, "fail", properties, done)
	if refusal, ok := errors.AsType[dbus.Error](err); ok && refusal.Name == "org.freedesktop.systemd1.UnitExists" {
		unit = name + "-" + strconv.Itoa(os.Getpid()) + ".scope"
		_, err = manager.StartTransientUnitContext(ctx, unit, "fail", properties, done)
	}
	if err != nil {
		return "", fmt.Errorf("cannot start %s: %w", unit, err)
	}
	result := "timeout"
	select {
	case result = <-done:
	case <-ctx.Done():
	}
	if own, err := cgroup.Own(); err == nil && own.Name() == unit {
		return own, nil
	}
	return "", fmt.Errorf("systemd did not move us to %s (its result: %s)", unit, result)
}
