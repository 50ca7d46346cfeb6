// Package wire owns the messages that commands, the dispatcher and supervisors
// exchange over Unix sockets, and the client that commands use.
//
// A message is a frame: the length of its body in four bytes, the number of
// descriptors that travel with it in one, and a JSON body. Unknown fields are
// ignored, so a supervisor that outlives an upgrade is still understood.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"

	"sloop/spool/codec"
)

const (
	headerBytes = 5
	readBytes   = 32 << 10
	// MaxFiles is the most descriptors that one frame can carry.
	MaxFiles = 250
	// MaxFrameBytes is the default bound on a frame's body.
	MaxFrameBytes = 256 << 20
)

// ErrTooLarge is the error for a frame beyond the connection's Limit.
var ErrTooLarge = errors.New("the request is too large")

// Conn is one end of a connection. Any goroutine may send; one may receive.
type Conn struct {
	*net.UnixConn
	// Limit bounds the frames that are received.
	Limit int
	// Charge, if set, is told how many bytes each read has brought. Its error ends the receiving.
	Charge func(bytes int) error

	sending sync.Mutex
	out     []byte

	in       []byte
	received int
	control  []byte
	files    []*os.File
}

// NewConn wraps a connected socket.
func NewConn(socket *net.UnixConn) *Conn { return &Conn{UnixConn: socket, Limit: MaxFrameBytes} }

// ConnOf wraps a socket that was inherited or received, and closes file.
func ConnOf(file *os.File) (*Conn, error) {
	defer file.Close()
	socket, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	unixSocket, ok := socket.(*net.UnixConn)
	if !ok {
		return nil, errors.Join(errors.New("not a Unix socket"), socket.Close())
	}
	return NewConn(unixSocket), nil
}

// AcceptFiles lets descriptors be received. Until then they are discarded.
func (c *Conn) AcceptFiles() { c.control = make([]byte, syscall.CmsgSpace(4*MaxFiles)) }

// Queue adds a message to those that the next Flush or Send writes.
func Queue[T any](c *Conn, message *T) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	appendFrame(c, message, 0)
	if len(c.out) < readBytes {
		return nil
	}
	return c.flush()
}

// QueueText is Queue for a frame that holds text as it is.
func (c *Conn) QueueText(text []byte) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	c.out = append(append(binary.BigEndian.AppendUint32(c.out, uint32(len(text))), 0), text...)
	if len(c.out) < readBytes {
		return nil
	}
	return c.flush()
}

// Flush writes the queued messages.
func (c *Conn) Flush() error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return c.flush()
}

// Send writes a message, with copies of files.
func Send[T any](c *Conn, message *T, files ...*os.File) error {
	if len(files) > MaxFiles {
		return fmt.Errorf("cannot send %d descriptors at once", len(files))
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	appendFrame(c, message, len(files))
	if len(files) > 0 {
		written, _, err := c.WriteMsgUnix(c.out, rights(files), nil)
		if err != nil {
			c.out = c.out[:0]
			return err
		}
		c.out = c.out[:copy(c.out, c.out[written:])]
	}
	return c.flush()
}

// rights avoids File.Fd, which would switch a shared descriptor to blocking.
func rights(files []*os.File) []byte {
	descriptors := make([]int, len(files))
	for i, file := range files {
		descriptors[i] = -1
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { descriptors[i] = int(fd) }) // -1 fails the send
		}
	}
	return syscall.UnixRights(descriptors...)
}

func appendFrame[T any](c *Conn, message *T, files int) {
	start := len(c.out)
	c.out = codec.Append(append(c.out, 0, 0, 0, 0, byte(files)), message)
	binary.BigEndian.PutUint32(c.out[start:], uint32(len(c.out)-start-headerBytes))
}

func (c *Conn) flush() error {
	if len(c.out) == 0 {
		return nil
	}
	_, err := c.Write(c.out)
	c.out = c.out[:0]
	return err
}

// Receive reads the next message. It returns io.EOF where the peer has closed
// the connection between two messages.
func Receive[T any](c *Conn, message *T) error {
	files, err := ReceiveFiles(c, message)
	closeAll(files)
	return err
}

// ReceiveFiles is Receive for a message that may bring descriptors, which the
// caller must close.
func ReceiveFiles[T any](c *Conn, message *T) ([]*os.File, error) {
	body, files, err := c.frame()
	if err == nil {
		err = codec.Decode(body, message)
	}
	if err != nil {
		closeAll(files)
		return nil, err
	}
	return files, nil
}

// frame returns the next frame's body.
func (c *Conn) frame() (body []byte, files []*os.File, err error) {
	defer func() {
		if err != nil {
			closeAll(c.files)
			c.files = nil
		}
	}()
	if err := c.fill(headerBytes); err != nil {
		return nil, nil, err
	}
	size, count := int(binary.BigEndian.Uint32(c.in)), int(c.in[4])
	if size > c.Limit {
		return nil, nil, fmt.Errorf("%w: %d bytes, where the limit is %d", ErrTooLarge, size, c.Limit)
	}
	if err := c.fill(headerBytes + size); err != nil {
		return nil, nil, err
	}
	if count > len(c.files) {
		return nil, nil, errors.New("descriptors were lost on the way")
	}
	body, c.in = c.in[headerBytes:headerBytes+size], c.in[headerBytes+size:]
	files, c.files = c.files[:count:count], c.files[count:]
	return body, files, nil
}

// fill reads until size bytes are buffered. The buffer grows with what has
// arrived, not with what the peer claims will.
func (c *Conn) fill(size int) error {
	for len(c.in) < size {
		if len(c.in) == cap(c.in) {
			c.in = slices.Grow(c.in, max(min(size-len(c.in), len(c.in)), c.nextRead()))
		}
		n, controlBytes, _, _, err := c.ReadMsgUnix(c.in[len(c.in):cap(c.in)], c.control)
		if controlBytes > 0 {
			err = errors.Join(err, c.keepFiles(c.control[:controlBytes]))
		}
		if errors.Is(err, io.EOF) || err == nil && n == 0 {
			if len(c.in) > 0 {
				return io.ErrUnexpectedEOF
			}
			return io.EOF
		}
		if err == nil && c.Charge != nil {
			err = c.Charge(n)
		}
		if err != nil {
			return err
		}
		c.in = c.in[:len(c.in)+n]
		c.received += n
	}
	return nil
}

// nextRead starts small, as most connections carry one short exchange.
func (c *Conn) nextRead() int { return min(max(c.received, 2048), readBytes) }

func (c *Conn) keepFiles(control []byte) error {
	messages, err := syscall.ParseSocketControlMessage(control)
	for _, message := range messages {
		descriptors, _ := syscall.ParseUnixRights(&message) // other kinds of control message bring none
		for _, fd := range descriptors {
			c.files = append(c.files, os.NewFile(uintptr(fd), "received"))
		}
	}
	if len(c.files) > 2*MaxFiles {
		return errors.New("too many descriptors were sent")
	}
	return err
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// HasInput reports whether Receive would find the start of a message, or an error,
// without waiting. It must not run beside a Receive.
func (c *Conn) HasInput() bool {
	ready := true
	if raw, err := c.SyscallConn(); err == nil && len(c.in) == 0 {
		_ = raw.Control(func(fd uintptr) { ready = readable(fd) }) // Receive reports a closed connection
	}
	return ready
}

// AwaitInput returns once the socket has something to read, or has ended. It reads nothing.
func (c *Conn) AwaitInput() {
	if raw, err := c.SyscallConn(); err == nil {
		_ = raw.Read(readable) // likewise
	}
}

func readable(fd uintptr) bool {
	var first [1]byte
	_, _, err := syscall.Recvfrom(int(fd), first[:], syscall.MSG_PEEK)
	return !errors.Is(err, syscall.EAGAIN)
}
