package supervise

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/runner"
	"sloop/spool/wire"
)

// ErrandName is the name of the child that runs an errand.
const ErrandName = "sloop-errand"

const (
	// errandFD is the child's socket. The job's error log, if any, comes with the errand.
	errandFD = 3
	// sayTime and wrapUpTime are how long the supervisor waits for those errands.
	sayTime    = 2 * time.Second
	wrapUpTime = 5 * time.Minute
)

// errand is work on the paths of a job's owner. One field is set.
//
// The supervisor of a personal spool does most errands itself. The service's,
// being root, does none: a child with the owner's ids does, and hands back the
// descriptors. Nothing that the child answers is used with root's rights.
type errand struct {
	Prepare *preparation
	Say     string
	WrapUp  *wrapping
}

// outcome is what came of an errand.
type outcome struct {
	Error    string
	Prepared *prepared
	Tail     string
	Findings *job.Findings

	files []*os.File
	// needsChild is set where the supervisor has tried an errand that it must delegate.
	needsChild bool
}

func (e *errand) do(log *os.File) (done outcome) {
	var err error
	switch {
	case e.Prepare != nil:
		done.Prepared, done.files, err = e.Prepare.do()
	case e.WrapUp != nil:
		if e.WrapUp.Case != nil {
			done.Findings = e.WrapUp.Case.Findings()
		}
		done.Tail, err = e.WrapUp.do()
	default:
		_, err = log.WriteString(e.Say)
	}
	if err != nil {
		done.Error, done.needsChild = err.Error(), errors.Is(err, errNeedsChild)
	}
	return done
}

// RunErrand is the life of the child that does one errand.
func RunErrand() error {
	conn, err := wire.ConnOf(os.NewFile(errandFD, "supervisor"))
	if err != nil {
		return err
	}
	conn.AcceptFiles()
	var e errand
	files, err := wire.ReceiveFiles(conn, &e)
	if err != nil {
		return err
	}
	var log *os.File
	if len(files) > 0 {
		log = files[0]
	}
	done := e.do(log)
	return wire.Send(conn, &done, done.files...)
}

// delegate starts a child on an errand, and returns the wait for its outcome,
// which any goroutine may call. The caller closes the group afterwards.
func (a *attempt) delegate(e *errand, patience time.Duration) (runner.Group, func() outcome, error) {
	group, err := a.openChore()
	if err != nil {
		return nil, nil, err
	}
	conn, err := startErrand(group)
	if err != nil {
		a.closeGroup(group)
		return nil, nil, fmt.Errorf("cannot start a process as the job's owner: %w", err)
	}
	var files []*os.File
	if e.Say != "" {
		files = append(files, a.log.file)
	}
	return group, func() (done outcome) {
		defer conn.Close()
		if patience > 0 {
			_ = conn.SetDeadline(time.Now().Add(patience)) // it fails only if closed already
		}
		err := wire.Send(conn, e, files...)
		if err == nil {
			files, err = wire.ReceiveFiles(conn, &done)
		}
		if err != nil {
			return outcome{Error: "the process that handles the job's files gave no answer: " + err.Error()}
		}
		done.files = files
		return done
	}, nil
}

func startErrand(group runner.Group) (*wire.Conn, error) {
	conn, theirs, err := wire.Pair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	conn.Limit = taskBytes
	conn.AcceptFiles()
	// All three streams are the supervisor's empty input: the spool's log is root's.
	files := descriptors([]*os.File{os.Stdin, os.Stdin, os.Stdin, theirs})
	if _, err := group.Start(runner.Command{Path: wire.Self(), Argv: []string{ErrandName}, Dir: "/", Files: files, Umask: 0o077}); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// inChild has a child do an errand while the loop goes on, and then calls then.
func (a *attempt) inChild(e *errand, patience time.Duration, then func(outcome)) {
	group, wait, err := a.delegate(e, patience)
	if err != nil {
		then(outcome{Error: err.Error()})
		return
	}
	a.errand = group
	go func() {
		done := wait()
		a.post(func() {
			a.closeGroup(group)
			then(done)
		})
	}()
}

// setUmask returns the function that undoes it.
func setUmask(mask uint32) (restore func()) {
	before := syscall.Umask(int(mask))
	return func() { syscall.Umask(before) }
}
