package site

import (
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Hosts gives nodes their addresses.
type Hosts struct {
	// System is the text of this host's /etc/hosts.
	System string
	// Names are those of the nodes, in an order that is the same for every job.
	Names []string
	// Private puts them on a network of their own, and not on loopback.
	Private bool
}

// SystemHosts returns the text of /etc/hosts. Without one, no name is listed.
func SystemHosts() string {
	text, _ := os.ReadFile("/etc/hosts")
	return string(text)
}

// PrivateBits is the length of the prefix of a private network.
const PrivateBits = 16

// Addresses returns that of each node. On loopback, a name that the host lists keeps its
// address. DNS is not asked: a pretend node may be named after a real one, far away.
func (h Hosts) Addresses() map[string]netip.Addr {
	listed := h.listed()
	addresses := make(map[string]netip.Addr, len(h.Names))
	for i, name := range h.Names {
		const perOctet = 250 // leaving out those that look like a network or a broadcast
		low, middle, high := byte(i%perOctet+1), byte(i/perOctet%perOctet), byte(i/perOctet/perOctet+1)
		switch known, isListed := listed[strings.ToLower(name)]; {
		case h.Private:
			addresses[name] = netip.AddrFrom4([4]byte{10, 77, middle, low})
		case isListed:
			addresses[name] = known
		case runtime.GOOS == "linux":
			addresses[name] = netip.AddrFrom4([4]byte{127, high, middle, low})
		default: // macOS answers on no other
			addresses[name] = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
	}
	return addresses
}

func (h Hosts) listed() map[string]netip.Addr {
	listed := map[string]netip.Addr{}
	for line := range strings.Lines(h.System) {
		fields := fieldsOf(line)
		if len(fields) == 0 {
			continue
		}
		address, err := netip.ParseAddr(fields[0])
		for _, name := range fields[1:] {
			name = strings.ToLower(name)
			if err == nil && !listed[name].Is4() {
				listed[name] = address
			}
		}
	}
	return listed
}

func fieldsOf(line string) []string {
	line, _, _ = strings.Cut(line, "#")
	return strings.Fields(line)
}

// Additions returns the lines that the host's file lacks for the nodes.
func (h Hosts) Additions() []string {
	var lines []string
	listed, addresses := h.listed(), h.Addresses()
	for _, name := range h.Names {
		if addresses[name] != listed[strings.ToLower(name)] {
			lines = append(lines, addresses[name].String()+" "+name)
		}
	}
	return lines
}

// File returns the /etc/hosts that the nodes need, or "" if the host's own will do.
func (h Hosts) File() string {
	lines := h.Additions()
	if len(lines) == 0 {
		return ""
	}
	for line := range strings.Lines(h.System) {
		fields := fieldsOf(line)
		if h.Private {
			fields = slices.DeleteFunc(fields, func(name string) bool { return slices.Contains(h.Names, name) })
		}
		if len(fields) > 1 {
			lines = append(lines, strings.Join(fields, " "))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
