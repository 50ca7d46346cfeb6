package supervise

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/spool/codec"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// The pauses between attempts to get a dispatcher.
const (
	firstPause   = 2 * time.Millisecond
	longestPause = time.Second
)

// link is the supervisor's side of its bond with the dispatcher.
type link struct {
	// conn is nil while there is no dispatcher.
	conn *wire.Conn
	// leaving is set where the dispatcher was told to stop, and retired where it
	// has all that this supervisor knows.
	leaving, retired bool
	retry            timer
}

func (s *supervisor) useLink(conn *wire.Conn) {
	if s.link.conn != nil {
		s.link.conn.Close()
	}
	s.link.retry.stop()
	s.link = link{conn: conn}
	go func() {
		for {
			order := new(wire.Order)
			if err := wire.Receive(conn, order); err != nil {
				s.post(func() { s.onLinkBroken(conn) })
				return
			}
			s.deliver(order)
		}
	}()
}

// adopt takes the link of a new dispatcher, and tells it all that it missed.
func (s *supervisor) adopt(conn *wire.Conn) {
	conn.Limit = wire.MaxFrameBytes
	s.useLink(conn)
	s.report(&wire.Report{Status: &s.status})
}

// report tells the dispatcher, if there is one. The status keeps it for the next.
func (s *supervisor) report(report *wire.Report) {
	if s.link.conn != nil {
		_ = wire.Send(s.link.conn, report) // the reader notices a broken link
	}
}

func (s *supervisor) onLinkBroken(conn *wire.Conn) {
	conn.Close()
	if s.link.conn == conn {
		s.link.conn = nil
		s.seekDispatcher(firstPause)
	}
}

// seekDispatcher goes on until the running attempt is adopted or over. With no
// dispatcher to do it, it also watches for the end of the spool.
func (s *supervisor) seekDispatcher(pause time.Duration) {
	switch {
	case s.attempt == nil:
		return
	case s.spoolDeleted():
		s.attempt.onEnd(&wire.EndOrder{Why: job.Cancelled, Kill: true})
		return
	case !s.link.leaving:
		s.startDispatcher()
	}
	s.after(&s.link.retry, pause, func() { s.seekDispatcher(min(2*pause, longestPause)) })
}

// followSpool notes where the spool is, if it has been moved.
func (s *supervisor) followSpool() {
	if _, err := os.Stat(s.spoolNow.Supervisor(s.id).Lock()); errors.Is(err, fs.ErrNotExist) {
		if spool, ok := layout.SpoolOfLock(wire.PathOf(wire.LockFD), s.id); ok {
			s.spoolNow = spool
		}
	}
}

func (s *supervisor) spoolDeleted() bool {
	s.followSpool()
	_, lockErr := os.Stat(s.spoolNow.Supervisor(s.id).Lock())
	_, spoolErr := os.Stat(s.spoolNow.Lock())
	return errors.Is(lockErr, fs.ErrNotExist) || errors.Is(spoolErr, fs.ErrNotExist)
}

// startDispatcher has a dispatcher started. The service's is systemd's to
// start, which a call on its socket brings about.
func (s *supervisor) startDispatcher() {
	if s.shared() {
		s.dispatcherListens()
		return
	}
	logFailure("start a dispatcher", wire.StartDispatcher(s.spoolNow))
}

func (s *supervisor) dispatcherListens() bool {
	conn, err := wire.Dial(s.spoolNow.Socket())
	if err == nil {
		conn.Close()
	}
	return err == nil
}

func (s *supervisor) shared() bool { return s.setting != nil && s.setting.Shared }

// leave hands over what no dispatcher is known to have.
func (s *supervisor) leave() error {
	saved, err := s.keepStatus()
	s.door.close()
	if !saved {
		return err
	}
	if err := syscall.Close(wire.LockFD); err != nil {
		return err
	}
	if s.status.Result == nil || s.link.leaving {
		return nil
	}
	// A dispatcher that has just died may hold its lock for a moment more.
	for pause := firstPause; pause < longestPause && !s.spoolDeleted(); pause *= 2 {
		s.startDispatcher()
		time.Sleep(pause)
		if s.dispatcherListens() {
			break
		}
	}
	return nil
}

// keepStatus saves the last status, unless no dispatcher needs it. On a full disk the
// supervisor holds the only copy of the job's result, so it stays until the status
// can be saved, a dispatcher has stored it, or a signal says to stop.
func (s *supervisor) keepStatus() (saved bool, err error) {
	for !s.link.retired && !s.spoolDeleted() {
		err = s.saveLastStatus()
		if err == nil || s.retiring {
			return err == nil, err
		}
		if !s.link.leaving {
			s.startDispatcher()
		}
		s.awaitAdoption()
		s.loop()
	}
	return false, nil
}

// awaitAdoption answers visitors for a while, or until one of them is a dispatcher.
func (s *supervisor) awaitAdoption() {
	pause := time.After(longestPause)
	for s.link.conn == nil && !s.retiring {
		select {
		case do := <-s.posts:
			do()
		case <-s.stop:
			s.retiring = true
		case <-pause:
			return
		}
	}
}

func (s *supervisor) saveLastStatus() error {
	encoded := codec.Append(nil, &s.status)
	path := s.spoolNow.Supervisor(s.id).LastStatus()
	draft := path + ".new"
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(encoded)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
