package supervise

import (
	"errors"
	"os"
	"sync"
	"time"

	"sloop/spool/wire"
)

// visitor is a command at the other end of a connection. Messages to it are
// queued, so that one which does not read holds up nothing else.
type visitor struct {
	conn     *wire.Conn
	peer     wire.Peer
	visit    wire.Visit
	door     *door
	tab      *tab
	patience timer
	// closed is the loop's own note that nothing more may be sent.
	closed bool

	mu      sync.Mutex
	outbox  []func()
	writing bool
}

// tell queues a message, and closes files once they have gone with it.
func tell[T any](v *visitor, message *T, files ...*os.File) {
	if v.closed {
		closeAll(files)
		return
	}
	v.enqueue(func() {
		// The reader notices a visitor who has gone.
		if len(files) == 0 {
			_ = wire.Queue(v.conn, message)
		} else {
			_ = errors.Join(v.conn.Flush(), wire.Send(v.conn, message, files...))
			closeAll(files)
		}
	})
}

// answer is tell for the last message.
func answer[T any](v *visitor, message *T, files ...*os.File) {
	tell(v, message, files...)
	v.close()
}

// refuse answers any kind of visit, as each kind of answer has this field.
func (v *visitor) refuse(err error) { answer(v, &wire.Description{Refusal: wire.RefusalOf(err)}) }

// close hangs up after the queued messages.
func (v *visitor) close() {
	if !v.closed {
		v.closed = true
		v.tab.settle()
		_ = v.conn.SetWriteDeadline(time.Now().Add(partingTime)) // it fails only if closed already
		v.enqueue(func() { _ = errors.Join(v.conn.Flush(), v.conn.Close()) })
	}
}

// backlog is how many messages the visitor has yet to be sent.
func (v *visitor) backlog() int {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.outbox)
}

func (v *visitor) enqueue(write func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.outbox = append(v.outbox, write)
	if !v.writing {
		v.writing = true
		v.door.writers.Go(v.drain)
	}
}

// drain sends what has gathered in one write, which wakes the visitor once.
func (v *visitor) drain() {
	for {
		v.mu.Lock()
		writes := v.outbox
		v.outbox, v.writing = nil, len(writes) > 0
		v.mu.Unlock()
		if len(writes) == 0 {
			return
		}
		for _, write := range writes {
			write()
		}
		_ = v.conn.Flush() // it fails where the visitor has gone
	}
}

// listen posts each message of a visitor to the loop, and then its hanging
// up. The files that come with a message are onMessage's to close.
func listen[T any](s *supervisor, v *visitor, onMessage func(*T, []*os.File), onHangUp func()) {
	go func() {
		for {
			message := new(T)
			files, err := wire.ReceiveFiles(v.conn, message)
			if err != nil {
				s.post(onHangUp)
				return
			}
			s.post(func() { onMessage(message, files) })
		}
	}()
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
