package dispatch

import (
	"sloop/compat/job"
	"sloop/spool/wire"
)

// caller is a command that has connected.
type caller struct {
	conn   *wire.Conn
	header wire.Header
	// uid and gid are the kernel's word for who is calling.
	uid job.UID
	gid job.GID
	// admin is set for the owner of the spool: root, in the service.
	admin bool
	// name is set by introduce.
	name string
	// configErr is what is wrong with the configuration that the caller asked for.
	configErr error
}

// owns reports whether the caller may control j, and read what it was given.
func (c *caller) owns(j *job.Job) bool { return c.admin || c.uid == j.UID }

func (c *caller) token() token { return token{c.uid, c.header.Token} }

// hangUp returns a channel that is closed when the command goes away.
func (c *caller) hangUp() <-chan struct{} {
	gone := make(chan struct{})
	go func() {
		_, _ = c.conn.Read(make([]byte, 1)) // it has nothing more to say
		close(gone)
	}()
	return gone
}
