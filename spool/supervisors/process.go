package supervisors

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/spool/codec"
	"sloop/spool/layout"
	"sloop/spool/live"
	"sloop/spool/store"
	"sloop/spool/supervise"
	"sloop/spool/wire"
)

// attend looks after a supervisor from its start, or its adoption, to its end.
func (p *Pool) attend(s *process, spawn bool) {
	defer p.drop(s)
	var spawnErr error
	if spawn {
		var link *wire.Conn
		link, spawnErr = p.spawn(s.id)
		if spawnErr == nil {
			p.converse(s, link)
		}
	}
	if spawnErr == nil && !p.follow(s) {
		return
	}
	awaitUnlock(p.spool.Supervisor(s.id))
	leader, err := p.dispatcher.Dismiss(s.id)
	if err != nil {
		return
	}
	exit := live.Exit{Supervisor: s.id, SpawnErr: spawnErr}
	if leader != 0 && spawnErr == nil {
		exit = p.Examine(live.Exit{Supervisor: s.id}, leader)
	}
	if p.dispatcher.Exited(exit) == nil {
		p.Remove(s.id)
	}
}

// follow links up with a supervisor for as long as it listens. It reports false if
// the dispatcher has left first.
func (p *Pool) follow(s *process) bool {
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		link, err := wire.Dial(p.spool.Supervisor(s.id).Socket())
		if errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOENT) {
			return true
		}
		if err == nil && p.adopt(s, link) {
			p.converse(s, link)
			continue
		}
		select {
		case <-p.closed:
			return false
		case <-time.After(pause):
		}
	}
}

func (p *Pool) spawn(id job.SupervisorID) (*wire.Conn, error) {
	home := p.spool.Supervisor(id)
	if err := os.Mkdir(string(home), 0o711); err != nil {
		return nil, err
	}
	lock, err := wire.TryLock(home.Lock())
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	listener, err := wire.ListenFile(home.Socket(), p.socketMode)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	link, theirs, err := wire.Pair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	process, err := wire.Spawn(p.spool, wire.Self(), []string{wire.SupervisorName, string(p.spool), string(id)}, theirs, listener, lock)
	if err == nil {
		go process.Wait() //nolint:errcheck // only to reap it: its lock tells when it is gone
		err = os.WriteFile(home.Launched(), nil, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, link.Close()) // a process leaves when its link closes
	}
	return link, nil
}

// awaitUnlock returns when the supervisor is gone.
func awaitUnlock(home layout.Supervisor) {
	lock, err := os.Open(home.Lock())
	if err != nil {
		return
	}
	defer lock.Close()
	for errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH), syscall.EINTR) {
	}
}

// List returns the supervisors that have a directory, be they alive or not.
func (p *Pool) List() ([]job.SupervisorID, error) { return p.spool.ListSupervisors() }

// Lives reports whether a supervisor has a process.
func (p *Pool) Lives(id job.SupervisorID) bool { return lives(p.spool.Supervisor(id)) }

func lives(home layout.Supervisor) bool {
	lock, err := wire.TryLock(home.Lock())
	if err == nil {
		lock.Close()
	}
	return errors.Is(err, wire.ErrLocked)
}

// Examine reads a dead supervisor's directory, and kills whatever has survived it of
// the job that it had, which may be 0. It completes an exit that says what else is known.
func (p *Pool) Examine(exit live.Exit, leader job.ID) live.Exit {
	id, rebooted := exit.Supervisor, exit.Rebooted
	home := p.spool.Supervisor(id)
	_, err := os.Stat(home.Launched())
	exit.Launched, exit.LastStatus = err == nil, lastStatus(home)
	killed := !rebooted && exit.Launched && exit.LastStatus == nil
	if killed && leader != 0 {
		supervise.Sweep(p.spool, id, leader)
	}
	// A sweep goes by the spool's path, but a copy has the TMPDIRs of the original.
	if (killed || rebooted) && leader != 0 && !exit.Restored {
		supervise.RemoveTmpDir(leader, id)
	}
	return exit
}

// Remove deletes the directory of a dead supervisor, once its Exit is on disk.
func (p *Pool) Remove(id job.SupervisorID) {
	_ = p.spool.Supervisor(id).Remove() // the next dispatcher tries again
}

// lastStatus returns nil unless the supervisor has left one.
func lastStatus(home layout.Supervisor) *wire.Status {
	var status wire.Status
	if text, err := os.ReadFile(home.LastStatus()); err != nil || codec.Decode(text, &status) != nil {
		return nil
	}
	return &status
}

// answerWait is how long Ask waits for a supervisor.
const answerWait = 10 * time.Second

// Ask returns the status of each supervisor of a spool whose lock the caller holds.
// They then look for a dispatcher, as they do when one has died.
func Ask(spool layout.Spool) (store.Statuses, error) {
	ids, err := spool.ListSupervisors()
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	statuses := store.Statuses{}
	for _, id := range ids {
		home := spool.Supervisor(id)
		if link, err := wire.Dial(home.Socket()); err == nil {
			_ = link.SetDeadline(time.Now().Add(answerWait)) // without it we would only wait longer
			statuses[id], err = askStatus(link)
			link.Close()
			if errors.Is(err, os.ErrDeadlineExceeded) {
				return nil, fmt.Errorf("the supervisor in %s does not answer, so it is not known which job it runs", home)
			}
		}
		if statuses[id] == nil {
			statuses[id] = lastStatus(home)
		}
	}
	return statuses, nil
}

// askStatus makes link the supervisor's link to its dispatcher.
func askStatus(link *wire.Conn) (*wire.Status, error) {
	if err := wire.Send(link, &wire.Visit{Adopt: true}); err != nil {
		return nil, err
	}
	var report wire.Report
	err := wire.Receive(link, &report)
	return report.Status, err
}
