package sshd

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const getModes, setModes = unix.TCGETS, unix.TCSETS

// isOwnUser reports whether the client's end of a connection is this user's or root's.
func isOwnUser(client, server *net.TCPAddr) bool {
	// A table that changes while it is read can skip a line.
	for range 3 {
		for table, form := range map[string]func(net.IP) net.IP{"/proc/net/tcp": net.IP.To4, "/proc/net/tcp6": net.IP.To16} {
			if uid, found := socketOwner(table, tableAddress(form(client.IP), client.Port), tableAddress(form(server.IP), server.Port)); found {
				return uid == "0" || uid == strconv.Itoa(os.Geteuid())
			}
		}
	}
	return false
}

func tableAddress(ip net.IP, port int) (text string) {
	for word := range slices.Chunk(ip, 4) {
		text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(word))
	}
	return fmt.Sprintf("%s:%04X", text, port)
}

func socketOwner(table, from, to string) (uid string, found bool) {
	const localField, remoteField, stateField, uidField = 1, 2, 3, 7
	// A socket that has been closed is listed as root's.
	const established = "01"
	text, _ := os.ReadFile(table) // a host without IPv6 has no such table
	for line := range strings.Lines(string(text)) {
		if f := strings.Fields(line); len(f) > uidField && f[localField] == from && f[remoteField] == to && f[stateField] == established {
			return f[uidField], true
		}
	}
	return "", false
}
