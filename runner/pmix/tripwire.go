package pmix

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
)

// Tripwire poses as a server, to catch a program that Needs could not see
// through to. With no server, each of its ranks would run as a world of one.
type Tripwire struct{ listener *net.TCPListener }

// SetTripwire calls tripped when a process of this user asks for a server.
// The process gets no answer.
func SetTripwire(tripped func()) (*Tripwire, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			if !ownSocket(caller.RemoteAddr().(*net.TCPAddr).Port) {
				caller.Close()
				continue
			}
			tripped()
			defer caller.Close() //nolint:gocritic // a caller that was hung up on would carry on alone
		}
	}()
	return &Tripwire{listener}, nil
}

// ownSocket reports whether this user has the given local port, where the
// system tells. Anyone may connect, but no one else may end the step.
func ownSocket(port int) bool {
	table, err := os.ReadFile("/proc/net/tcp")
	for row := range strings.Lines(string(table)) {
		const address, owner, inode = 1, 7, 9
		if f := strings.Fields(row); len(f) > inode && f[inode] != "0" && strings.HasSuffix(f[address], fmt.Sprintf(":%04X", port)) {
			return f[owner] == strconv.Itoa(os.Geteuid())
		}
	}
	return errors.Is(err, fs.ErrNotExist)
}

// Environment returns the variables that lead to the wire. They name no rank,
// which would keep MPICH from using PMI.
func (t *Tripwire) Environment() []string {
	uri := "=srun.0;tcp4://" + t.listener.Addr().String()
	return []string{"PMIX_SERVER_URI2" + uri, "PMIX_SERVER_URI4" + uri}
}

// Close takes the wire away.
func (t *Tripwire) Close() error { return t.listener.Close() }
