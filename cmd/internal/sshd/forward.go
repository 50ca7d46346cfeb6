package sshd

import (
	"io"
	"net"
	"strconv"

	"golang.org/x/crypto/ssh"
)

// tunnel opens a channel of either kind of TCP forwarding: RFC 4254, section 7.
type tunnel struct {
	Host       string
	Port       uint32
	OriginHost string
	OriginPort uint32
}

// forwardToPort serves ssh -L, -D, -W and -J.
func forwardToPort(offer ssh.NewChannel) {
	var t tunnel
	err := ssh.Unmarshal(offer.ExtraData(), &t)
	forward(offer, "tcp", net.JoinHostPort(t.Host, strconv.Itoa(int(t.Port))), err)
}

// forwardToSocket serves ssh -L to a Unix socket.
func forwardToSocket(offer ssh.NewChannel) {
	var target struct {
		Path     string
		Reserved []byte `ssh:"rest"`
	}
	err := ssh.Unmarshal(offer.ExtraData(), &target)
	forward(offer, "unix", target.Path, err)
}

func forward(offer ssh.NewChannel, network, address string, err error) {
	var socket net.Conn
	if err == nil {
		socket, err = net.DialTimeout(network, address, loginTime)
	}
	if err != nil {
		_ = offer.Reject(ssh.ConnectionFailed, err.Error()) // the client may be gone
		return
	}
	defer socket.Close()
	if channel, requests, err := offer.Accept(); err == nil {
		join(socket, channel, requests)
	}
}

// join copies both ways, and passes on the end of each, until both have ended or the channel is closed.
func join(socket net.Conn, channel ssh.Channel, requests <-chan *ssh.Request) {
	defer channel.Close()
	answered, closed := make(chan struct{}), make(chan struct{})
	go func() {
		ssh.DiscardRequests(requests)
		close(closed)
	}()
	// To either end, a failure is the end of the stream.
	go func() {
		_, _ = io.Copy(channel, socket)
		_ = channel.CloseWrite()
		close(answered)
	}()
	_, _ = io.Copy(socket, channel)
	_ = socket.(interface{ CloseWrite() error }).CloseWrite()
	select {
	case <-answered:
	case <-closed:
	}
}

// remotePort is a port that a client wants forwarded to itself, as with ssh -R.
type remotePort struct {
	Host string
	Port uint32
}

// serveRemoteForwards answers the requests of a connection, for as long as that lasts.
func serveRemoteForwards(conn ssh.Conn, requests <-chan *ssh.Request) {
	listeners := map[remotePort]net.Listener{}
	for request := range requests {
		var port remotePort
		var done bool
		var answer []byte
		switch wellFormed := ssh.Unmarshal(request.Payload, &port) == nil; {
		case wellFormed && request.Type == "tcpip-forward":
			// As in OpenSSH, only this machine can connect, whatever host is named.
			listener, err := net.Listen("tcp", net.JoinHostPort(loopback, strconv.Itoa(int(port.Port))))
			if err != nil {
				break
			}
			if port.Port == 0 {
				port.Port = uint32(listener.Addr().(*net.TCPAddr).Port)
				answer = ssh.Marshal(struct{ Port uint32 }{port.Port})
			}
			listeners[port], done = listener, true
			go forwardToClient(conn, listener, port)
		case wellFormed && request.Type == "cancel-tcpip-forward" && listeners[port] != nil:
			done = listeners[port].Close() == nil
			delete(listeners, port)
		}
		_ = request.Reply(done, answer) // the client may be gone
	}
	for _, listener := range listeners {
		listener.Close()
	}
}

func forwardToClient(conn ssh.Conn, listener net.Listener, port remotePort) {
	for {
		socket, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer socket.Close()
			origin := socket.RemoteAddr().(*net.TCPAddr)
			opening := ssh.Marshal(tunnel{port.Host, port.Port, origin.IP.String(), uint32(origin.Port)})
			if channel, requests, err := conn.OpenChannel("forwarded-tcpip", opening); err == nil {
				join(socket, channel, requests)
			}
		}()
	}
}
