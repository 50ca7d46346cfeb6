package wire

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/runner/gpu"
	"sloop/runner/host"
	"sloop/spool/layout"
)

// patience is how long a command keeps trying to reach a dispatcher.
const patience = time.Minute

// These bound how long it waits between two tries.
const (
	shortestPause = time.Millisecond
	longestPause  = 200 * time.Millisecond
)

// ErrLeaving is the answer of a dispatcher that has stopped work. The call is made again.
var ErrLeaving = errors.New("the dispatcher is leaving")

// Client makes calls to the dispatcher of one spool, and starts it if need be.
// Each call has its own connection, and is retried if the dispatcher goes away.
type Client struct {
	Spool layout.Spool
	// Settings go with each call. They are nil inside a job.
	Settings *Settings
	// Passive has calls fail with ErrNoDispatcher where they would start one.
	Passive bool

	inside layout.Inside
}

// ErrNoDispatcher is a passive client's error for a spool with no dispatcher.
var ErrNoDispatcher = errors.New("no dispatcher is running")

// NewClient returns the client that this process's environment calls for.
func NewClient() (*Client, error) {
	spool, err := layout.Find()
	if err != nil {
		return nil, err
	}
	client := &Client{Spool: spool}
	if inside, ok := spool.Enclosing(); ok {
		client.inside = inside
		return client, nil
	}
	client.Settings, err = SettingsFromEnvironment(layout.DefaultConfig())
	return client, err
}

// SettingsFromEnvironment reads the SLOOP_* variables that describe the cluster.
func SettingsFromEnvironment(defaultConfig string) (settings *Settings, err error) {
	settings = &Settings{
		DefaultConfig: defaultConfig,
		CPUs:          os.Getenv("SLOOP_CPUS"),
		Memory:        os.Getenv("SLOOP_MEMORY"),
		Runner:        os.Getenv("SLOOP_RUNNER"),
		TimeScale:     os.Getenv("SLOOP_TIME_SCALE"),
		Affinity:      jobenv.List(host.Affinity()),
	}
	for _, name := range gpu.Hiding {
		if value, set := os.LookupEnv(name); set {
			settings.HiddenGPUs += name + "=" + value + ";"
		}
	}
	if path := os.Getenv(layout.ConfigVariable); path != "" {
		settings.Config, err = filepath.Abs(path)
	}
	return settings, err
}

// Visit connects to a supervisor and sends the first message.
func (c *Client) Visit(id job.SupervisorID, visit *Visit) (*Conn, error) {
	conn, err := c.dial(c.Spool.Supervisor(id).Socket())
	if err != nil {
		return nil, err
	}
	if err := Send(conn, visit); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// dial refuses a socket that anyone but this user or root listens on, who would
// be handed the user's environment.
func (c *Client) dial(path string) (*Conn, error) {
	conn, err := Dial(path)
	if err != nil {
		return nil, err
	}
	peer, err := conn.Peer()
	if err == nil && peer.UID != 0 && int(peer.UID) != os.Geteuid() && !c.isHiddenRoot(peer.UID) {
		err = foreignSpool(c.Spool, peer.UID)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// isHiddenRoot reports whether uid is what root looks like from a job's user namespace.
// So does every other user, so it counts only for the job's own spool and for the service's.
func (c *Client) isHiddenRoot(uid job.UID) bool {
	_, inside := c.Spool.Enclosing()
	info, err := os.Stat("/proc")
	return (inside || c.Spool == layout.ServiceSpool) && err == nil && info.Sys().(*syscall.Stat_t).Uid == uint32(uid)
}

func foreignSpool(spool layout.Spool, owner job.UID) error {
	return fmt.Errorf("%s belongs to uid %d, not to uid %d; set %s to a spool of your own",
		spool, owner, os.Geteuid(), layout.SpoolVariable)
}

// lostError is a failure after which a call may safely be made again.
type lostError struct{ error }

// retryable marks the errors that mean that the dispatcher went away.
func retryable(err error) error {
	for _, loss := range []error{ErrLeaving, io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE} {
		if errors.Is(err, loss) {
			return lostError{err}
		}
	}
	return err
}

func exchange[Request any](c *Client, method Method, request *Request, read func(*Conn) error) error {
	if method == Submit.Method {
		if err := c.Spool.CheckFitForJobs(); err != nil {
			return err
		}
	}
	header := &Header{
		Method:   method,
		Token:    strconv.FormatUint(rand.Uint64(), 36),
		Build:    Build(),
		Inside:   c.inside.Job,
		Strict:   IsStrict(os.Getenv(StrictVariable)),
		Settings: c.Settings,
	}
	if c.Settings != nil && !c.Passive {
		header.Powers = ownPowers()
	}
	var deadline time.Time
	binary := commandBinary()
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		began := time.Now()
		err := attempt(c, binary, header, request, read)
		lost, again := errors.AsType[lostError](err)
		if !again {
			return err
		}
		binary = newestBinary(c.Spool)
		leaving := errors.Is(lost.error, ErrLeaving)
		if leaving && c.inside.Supervisor != "" {
			// The next dispatcher is the supervisor's choice, and may be no newer.
			header.Build = 0
		}
		if pause >= longestPause {
			header.Powers = nil // other commands keep starting the next dispatcher first
		}
		switch {
		case deadline.IsZero() || time.Since(began) > time.Second:
			// A long wait, such as sbatch --wait, may see many dispatchers come and go.
			deadline = time.Now().Add(patience)
		case time.Now().After(deadline):
			return fmt.Errorf("cannot reach the dispatcher (see %s): %w", c.Spool.Log(), lost.error)
		case leaving:
			// Else an older command that waits would be the first to start the next.
			time.Sleep(shortestPause)
		default:
			time.Sleep(pause)
		}
	}
}

// attempt makes a call once. If no dispatcher runs, binary becomes one.
func attempt[Request any](c *Client, binary string, header *Header, request *Request, read func(*Conn) error) error {
	conn, err := c.connect(binary)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := Queue(conn, header); err != nil {
		return retryable(err)
	}
	// A dispatcher that refuses a request unread hangs up, but has said why.
	sendErr := Send(conn, request)
	if sendErr != nil && !errors.Is(sendErr, syscall.EPIPE) && !errors.Is(sendErr, syscall.ECONNRESET) {
		return sendErr
	}
	if err := readVerdict(conn); err != nil {
		return retryable(err)
	}
	return read(conn)
}

func (c *Client) connect(binary string) (*Conn, error) {
	conn, err := c.dial(c.Spool.Socket())
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) {
		if c.Passive {
			return nil, ErrNoDispatcher
		}
		if err := c.startDispatcher(binary); err != nil {
			return nil, err
		}
		conn, err = c.dial(c.Spool.Socket())
	}
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.EAGAIN) {
		return nil, lostError{err}
	}
	if errors.Is(err, syscall.EACCES) {
		return nil, fmt.Errorf("the spool %s is not open to you; set %s to one of your own", c.Spool, layout.SpoolVariable)
	}
	return conn, err
}

// startDispatcher has a dispatcher started. One started from inside a job would inherit
// the job's limits and namespaces, so there the supervisor does it.
func (c *Client) startDispatcher(binary string) error {
	if c.inside.Supervisor != "" {
		if conn, err := c.Visit(c.inside.Supervisor, &Visit{Revive: true}); err == nil {
			defer conn.Close()
			return retryable(Receive(conn, &None{}))
		}
	}
	return startDispatcher(c.Spool, binary)
}
