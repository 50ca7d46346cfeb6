package supervise

import (
	"errors"
	"sync"

	"sloop/compat/job"
	"sloop/spool/wire"
)

// What a command sends may stay in the supervisor's memory for as long as it is
// connected, and that memory is no part of the job's. So all that a user's open
// connections have sent is counted together.
const (
	// ownerBytes is room for some thousands of tasks with their environments.
	ownerBytes = 128 << 20
	// strangerBytes is for anyone else, who can only be refused.
	strangerBytes = 1 << 20
)

var errOverdrawn = errors.New("the job's commands have sent more than its supervisor holds")

// ledger counts those bytes. Any goroutine may use it.
type ledger struct {
	mu    sync.Mutex
	owner job.UID
	owed  map[job.UID]int
	// complaint keeps the owner from filling the log.
	complaint sync.Once
}

// tab is one connection's part of the ledger.
type tab struct {
	ledger  *ledger
	user    job.UID
	bytes   int
	settled bool
}

func (l *ledger) setOwner(owner job.UID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.owner = owner
}

// open begins to count what comes over conn, unless the spool is its user's own.
func (l *ledger) open(conn *wire.Conn, user job.UID) *tab {
	t := &tab{ledger: l, user: user}
	if !trusted(user) {
		conn.Charge = t.charge
	}
	return t
}

// charge counts bytes that have come, or refuses them.
func (t *tab) charge(bytes int) error {
	l := t.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	switch owed := l.owed[t.user] + bytes; {
	case t.settled || t.user != l.owner && owed > strangerBytes:
		return errOverdrawn
	case owed > ownerBytes:
		l.complaint.Do(func() { logFailure("take a message", errOverdrawn) })
		return errOverdrawn
	}
	if l.owed == nil {
		l.owed = map[job.UID]int{}
	}
	l.owed[t.user] += bytes
	t.bytes += bytes
	return nil
}

// settle gives the bytes back, and has any more refused.
func (t *tab) settle() {
	t.ledger.mu.Lock()
	defer t.ledger.mu.Unlock()
	if t.bytes > 0 {
		t.ledger.owed[t.user] -= t.bytes
	}
	t.bytes, t.settled = 0, true
}
