package view

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Interfaces are numbered by us, which saves asking for their numbers.
const loopback, bridge, ethernet = 1, 1000, 1001

// makeNetwork returns a network namespace for each address. Each has an eth0, which
// leads to a bridge in one more namespace, whose descriptor comes last. This
// goroutine is left in one of them.
func makeNetwork(addresses []netip.Prefix) (namespaces []int, err error) {
	runtime.LockOSThread() // a namespace is a thread's
	hub, err := newHost()
	if err == nil {
		err = hub.ask(unix.RTM_NEWLINK, link(bridge), attribute(unix.IFLA_LINKINFO, attribute(unix.IFLA_INFO_KIND, []byte("bridge"))))
	}
	for i := 0; i < len(addresses) && err == nil; i++ {
		var namespace int
		namespace, err = hub.connect(addresses[i])
		namespaces = append(namespaces, namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("%w for networks (%w)", ErrForbidden, err)
	}
	return append(namespaces, hub.namespace), nil
}

// host is a network namespace, and the socket through which it is set up.
type host struct{ namespace, socket int }

func newHost() (h host, err error) {
	err = unix.Unshare(unix.CLONE_NEWNET)
	if err != nil {
		return h, os.NewSyscallError("unshare", err)
	}
	h.namespace, err = unix.Open("/proc/thread-self/ns/net", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return h, os.NewSyscallError("open", err)
	}
	h.socket, err = unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	return h, os.NewSyscallError("socket", err)
}

// connect makes a host with an address, joined to the bridge of h.
func (h host) connect(address netip.Prefix) (namespace int, err error) {
	other, err := newHost()
	if err != nil {
		return 0, err
	}
	defer unix.Close(other.socket)
	const peerInfo = 1 // VETH_INFO_PEER
	down := slices.Concat(number(0), number(ethernet), number(0), number(0))
	peer := attribute(peerInfo, down, attribute(unix.IFLA_IFNAME, []byte("eth0\x00")), attribute(unix.IFLA_NET_NS_FD, number(other.namespace)))
	pair := attribute(unix.IFLA_LINKINFO, attribute(unix.IFLA_INFO_KIND, []byte("veth")), attribute(unix.IFLA_INFO_DATA, peer))
	if err := h.ask(unix.RTM_NEWLINK, link(ethernet+1+other.namespace), attribute(unix.IFLA_MASTER, number(bridge)), pair); err != nil {
		return 0, err
	}
	for _, index := range []int{loopback, ethernet} {
		if err := other.ask(unix.RTM_SETLINK, link(index)); err != nil {
			return 0, err
		}
	}
	header := append([]byte{unix.AF_INET, byte(address.Bits()), 0, 0}, number(ethernet)...)
	// With no default route, a look-up in DNS fails at once.
	return other.namespace, other.ask(unix.RTM_NEWADDR, header, attribute(unix.IFA_LOCAL, address.Addr().AsSlice()))
}

// ask sends the kernel a request, and waits for its answer.
func (h host) ask(request uint16, parts ...[]byte) error {
	body := slices.Concat(parts...)
	message := binary.NativeEndian.AppendUint16(number(unix.SizeofNlMsghdr+len(body)), request)
	message = binary.NativeEndian.AppendUint16(message, unix.NLM_F_REQUEST|unix.NLM_F_ACK|unix.NLM_F_CREATE)
	if _, err := unix.Write(h.socket, slices.Concat(message, number(0), number(0), body)); err != nil {
		return os.NewSyscallError("netlink", err)
	}
	answer := make([]byte, 4096)
	if _, err := unix.Read(h.socket, answer); err != nil {
		return os.NewSyscallError("netlink", err)
	}
	if errno := -int32(binary.NativeEndian.Uint32(answer[unix.SizeofNlMsghdr:])); errno != 0 {
		return os.NewSyscallError("netlink", syscall.Errno(errno))
	}
	return nil
}

func number(n int) []byte { return binary.NativeEndian.AppendUint32(nil, uint32(n)) }

// link is a struct ifinfomsg that brings an interface up.
func link(index int) []byte {
	return slices.Concat(number(0), number(index), number(unix.IFF_UP), number(unix.IFF_UP))
}

func attribute(kind uint16, parts ...[]byte) []byte {
	value := slices.Concat(parts...)
	header := binary.NativeEndian.AppendUint16(nil, uint16(unix.SizeofRtAttr+len(value)))
	return slices.Concat(binary.NativeEndian.AppendUint16(header, kind), value, make([]byte, -len(value)&3))
}
