package supervise

import (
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
		_ = wire.Send(v.conn, message, files...) // the reader notices a visitor who has gone
		closeAll(files)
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
		_ = v.conn.SetWriteDeadline(time.Now().Add(partingTime)) // it fails only if closed already
		v.enqueue(func() { v.conn.Close() })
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

func (v *visitor) drain() {
	for {
		v.mu.Lock()
		if v.writing = len(v.outbox) > 0; !v.writing {
			v.mu.Unlock()
			return
		}
		write := v.outbox[0]
		v.outbox = v.outbox[1:]
		v.mu.Unlock()
		write()
	}
}

// listen posts each message of a visitor to the loop, and then its hanging up.
func listen[T any](s *supervisor, v *visitor, onMessage func(*T, []*os.File), onHangUp func()) {
	go func() {
		for {
			message := new(T)
			files, err := wire.ReceiveFiles(v.conn, message)
			if err != nil {
				s.post(onHangUp)
				return
			}
			s.post(func() {
				onMessage(message, files)
				closeAll(files)
			})
		}
	}()
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}
