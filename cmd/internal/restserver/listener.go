package restserver

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"

	"sloop/spool/wire"
)

func listen(address string) (net.Listener, error) {
	path, local := strings.CutPrefix(address, "unix:")
	if !local {
		return net.Listen("tcp", address)
	}
	if other, err := wire.Dial(path); err == nil {
		other.Close()
		return nil, fmt.Errorf("another server listens at %s", path)
	}
	// Whoever connects must still prove who they are.
	listener, err := wire.Listen(path, 0o666)
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(listener.Addr().String() == path) // a long path has had a stand-in
	return listener, nil
}

// boundedListener leaves a client waiting while open is full.
type boundedListener struct {
	net.Listener
	open  chan struct{}
	ended <-chan struct{}
}

// stream can be half closed, without which a client that is still sending would lose its refusal.
type stream interface {
	net.Conn
	CloseWrite() error
}

type countedConn struct {
	stream
	release func()
}

func (l *boundedListener) Accept() (net.Conn, error) {
	select {
	case l.open <- struct{}{}:
	case <-l.ended:
		return nil, net.ErrClosed
	}
	conn, err := l.Listener.Accept()
	if err != nil {
		<-l.open
		return nil, err
	}
	return &countedConn{conn.(stream), sync.OnceFunc(func() { <-l.open })}, nil
}

func (c *countedConn) Close() error {
	c.release()
	return c.stream.Close()
}

// peerKey finds the wire.Peer in the context of a request that came over a Unix socket.
type peerKey struct{}

func withPeer(ctx context.Context, conn net.Conn) context.Context {
	if socket, local := conn.(*countedConn).stream.(*net.UnixConn); local {
		if peer, err := wire.NewConn(socket).Peer(); err == nil {
			return context.WithValue(ctx, peerKey{}, peer)
		}
	}
	return ctx
}
