// Package rehearse is `sloop run`: a private cluster for one command, and a verdict
// on every job that it led to.
package rehearse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/runner/tree"
	"sloop/spool/wire"
)

// The exit statuses that are sloop run's own. The last three are those of timeout(1).
const (
	statusFailed    = 1
	statusUsage     = 2
	statusTimeout   = 124
	statusCannotRun = 126
	statusNotFound  = 127
)

// partingGrace is how long the dispatcher and the supervisors have to exit.
const partingGrace = 5 * time.Second

// NewCommand returns `sloop run`. commands lists the Slurm commands to put on the PATH.
func NewCommand(commands func() []string) *cli.Command {
	return &cli.Command{
		Name: "run", Summary: "run a script or a command on a private cluster, and judge its jobs", Manual: manual,
		Run: func(call *cli.Call) int { return run(call, commands()) },
	}
}

// rehearsal is one run.
type rehearsal struct {
	settings
	*sandbox
	call    *cli.Call
	argv    []string
	began   time.Time
	tree    *tree.Tree
	signals chan os.Signal
	// deadline is nil without --timeout.
	deadline <-chan time.Time

	// leftovers are the jobs that the run has cancelled, as they stood before.
	leftovers map[job.ID]*job.Job
	// exit is the command's own status.
	exit int
	// interruption, if not nil, is why the run was cut short.
	interruption *interruption
	// abandoned is set by a second signal, after which nothing is waited for.
	abandoned bool
}

type interruption struct {
	cause  string
	status int
}

func run(call *cli.Call, commands []string) int {
	r := &rehearsal{call: call, began: time.Now(), signals: make(chan os.Signal, 8), leftovers: map[job.ID]*job.Job{}}
	var status int
	var done bool
	if r.argv, status, done = syntax.Parse(call, &r.settings); done {
		return status
	}
	if len(r.argv) == 0 {
		return syntax.Report(call, errors.New("give a script to submit, or -- and a command to run"))
	}
	r.catchSignals()
	var err error
	if r.sandbox, err = newSandbox(&r.settings, commands); err != nil {
		return syntax.Report(call, err)
	}
	defer r.cleanUp()
	if status, err := r.start(); err != nil {
		call.Fail("", err)
		return status
	}
	r.followCommand()
	verdict, err := r.followJobs()
	if err == nil {
		err = r.report(verdict)
	}
	if err != nil {
		return cmp.Or(r.status(verdict), call.Fail("", err))
	}
	return r.status(verdict)
}

// catchSignals leaves alone those that nohup or a shell has had ignored. A closed
// output must not end the run before it has cleaned up.
func (r *rehearsal) catchSignals() {
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) {
			signal.Notify(r.signals, s)
		}
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

func (r *rehearsal) start() (status int, err error) {
	argv := r.argv
	own := r.call.Args[:len(r.call.Args)-len(argv)]
	if isJobScript(argv[0], slices.Contains(own, "--")) {
		argv = slices.Concat([]string{"sbatch", "--"}, argv)
	}
	path, err := exec.LookPath(argv[0])
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		return statusNotFound, fmt.Errorf("%s: no such script or command", argv[0])
	}
	if err == nil || errors.Is(err, exec.ErrDot) {
		r.tree, err = tree.Start(path, argv)
	}
	if r.timeout > 0 {
		r.deadline = time.After(r.timeout)
	}
	return statusCannotRun, err
}

// isJobScript reports whether name is a text file to submit. After "--" it is
// one only if it could not be run.
func isJobScript(name string, asCommand bool) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	if _, err := exec.LookPath(name); err != nil {
		return true
	}
	if asCommand {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	// Text that lacks its #! is for sbatch to refuse, in words that name the cause.
	start, err := io.ReadAll(io.LimitReader(file, 16))
	return err == nil && !bytes.Contains(start, []byte{0})
}

func (r *rehearsal) status(v *verdict) int {
	switch {
	case r.interruption != nil:
		return r.interruption.status
	case r.exit != 0:
		return r.exit
	case v != nil && v.failed():
		return statusFailed
	}
	return 0
}

func (r *rehearsal) cleanUp() {
	r.call.Out.Flush()
	if r.abandoned {
		_ = r.remove() // it is tried again below
	}
	r.stop()
	if r.tree != nil {
		r.tree.Close(partingGrace, func(argv []string) bool {
			return len(argv) > 0 && (argv[0] == wire.DispatcherName || argv[0] == wire.SupervisorName)
		})
	}
	if err := r.remove(); err != nil {
		r.call.Fail("cannot remove the private spool", err)
	}
}
