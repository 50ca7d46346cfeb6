package serve

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/spool/dispatch"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

func withoutArguments(command cli.Command, description string, run func(*cli.Call) error) *cli.Command {
	command.Manual = func() *getopt.Manual { return cli.BareManual(description) }
	command.Run = func(call *cli.Call) int { return cli.RunBare(call, command.Manual, run) }
	return &command
}

// Serve is `sloop serve`. Commands is as for Dispatcher.
func Serve(commands func() []string) *cli.Command {
	return withoutArguments(cli.Command{Name: "serve", Summary: "run one queue for all users of this machine, as root"},
		"Run the dispatcher of a queue that all users share, in the foreground or on a socket from systemd. "+
			"Jobs run as the users who submit them.\n\n"+
			"The spool is $SLOOP_SPOOL or "+string(layout.ServiceSpool)+", and the configuration $SLOOP_CONF or "+layout.ServiceConfig+". "+
			"SIGHUP has the configuration read again. SIGTERM ends the dispatcher and leaves jobs running.",
		func(*cli.Call) error { return serve(commands()) })
}

func serve(commands []string) error {
	if os.Geteuid() != 0 {
		return errors.New("only root can run jobs for other users; a queue of your own needs no service")
	}
	path, err := filepath.Abs(cmp.Or(os.Getenv(layout.SpoolVariable), string(layout.ServiceSpool)))
	if err != nil {
		return err
	}
	spool := layout.Spool(path)
	settings, err := wire.SettingsFromEnvironment(layout.ServiceConfig)
	if err != nil {
		return err
	}
	syscall.Umask(0o022)
	lock, err := claimForService(spool)
	if err != nil {
		return err
	}
	listener, err := serviceListener(spool)
	if err != nil {
		return err
	}
	reload, quit := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(reload, syscall.SIGHUP)
	signal.Notify(quit, syscall.SIGTERM, syscall.SIGINT)
	if os.Getenv("JOURNAL_STREAM") != "" {
		log.SetFlags(0) // the journal adds the time
	}
	log.Printf("serving %s", spool)
	return dispatch.Run(dispatch.Options{
		Spool: spool, Lock: lock, Listener: listener, Commands: commands,
		Service: &dispatch.Service{Settings: *settings, Reload: reload, Quit: quit},
	})
}

// claimForService makes the spool root's, lets everyone reach the sockets in
// it, and takes its lock.
func claimForService(spool layout.Spool) (*os.File, error) {
	if err := os.MkdirAll(string(spool), 0o755); err != nil {
		return nil, err
	}
	if err := wire.CheckOwner(spool); err != nil {
		return nil, err
	}
	if err := spool.Claim(); err != nil {
		return nil, err
	}
	lock, err := wire.TryLock(spool.Lock())
	if errors.Is(err, wire.ErrLocked) {
		return nil, fmt.Errorf("%s already has a dispatcher; `sloop stop` ends it", spool)
	}
	if err != nil {
		return nil, err
	}
	return lock, errors.Join(os.Chmod(string(spool), 0o755), spool.MarkAsService())
}

// serviceListener takes the socket that systemd passes, or else makes one.
// go-systemd's activation package would link TLS into every command's start.
func serviceListener(spool layout.Spool) (*net.UnixListener, error) {
	const firstActivatedFD = 3
	if os.Getenv("LISTEN_PID") == strconv.Itoa(os.Getpid()) {
		return wire.ListenerOf(os.NewFile(firstActivatedFD, "socket"))
	}
	return wire.Listen(spool.Socket(), 0o666)
}
