// Package rehearse is `sloop run`: a private cluster for one command, and a verdict
// on every job that it led to.
package rehearse

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/submit"
	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/option"
	"sloop/runner/tree"
	"sloop/spool/site"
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
	call *cli.Call
	argv []string
	// submits is set where argv is a job script. Otherwise own is the shell text that it runs, if any.
	submits bool
	own     finding.Script
	// dir is where the run began, and scratch where its jobs have left files, if they have.
	dir, scratch string
	began        time.Time
	tree         *tree.Tree
	signals      chan os.Signal
	// deadline is nil without --timeout.
	deadline <-chan time.Time

	// leftovers are the jobs that the run has cancelled, as they stood before.
	leftovers map[job.ID]*job.Job
	// exit is the command's own status.
	exit int
	// interruption, if not nil, is why the run was cut short.
	interruption *interruption
	// abandoned is set by a second signal, or when jobs outstay a timeout. Nothing is waited for then.
	abandoned bool
	// showedProgress is set by the first line of progress.
	showedProgress bool
	triggerFailure string
}

type interruption struct {
	cause  string
	status int
}

func run(call *cli.Call, commands []string) int {
	r := &rehearsal{call: call, began: time.Now(), signals: make(chan os.Signal, 8), leftovers: map[job.ID]*job.Job{}}
	var status int
	var done bool
	r.argv, status, done = syntax.Parse(call, &r.settings)
	if done {
		return status
	}
	if len(r.argv) == 0 {
		return syntax.Report(call, errors.New("give a script to submit, or -- and a command to run"))
	}
	if r.stub != "" && r.ssh.wanted {
		return syntax.Report(call, errDryLogin)
	}
	r.dir = workDir()
	r.submits = isJobScript(r.argv[0], slices.Contains(call.Args[:len(call.Args)-len(r.argv)], "--"))
	r.catchSignals()
	if r.stub == "" || !isInOverlay() {
		if err := errors.Join(checkReport("--json", r.json, '{'), checkReport("--junit", r.junit, '<')); err != nil {
			return syntax.Report(call, err)
		}
		if err := checkKeep(r.keep); err != nil {
			return r.failFiles(&verdict{}, err, syntax.Report(call, err))
		}
		if r.stub != "" {
			return r.runInOverlay()
		}
	}
	err := r.prepare()
	if err == nil {
		r.sandbox, err = newSandbox(&r.settings, commands)
	}
	if err != nil {
		return r.failFiles(&verdict{}, err, syntax.Report(call, err))
	}
	if err := r.startLogin(); err != nil {
		status = syntax.Report(call, err)
	} else {
		status = r.rehearse()
	}
	if err := r.cleanUp(); err != nil {
		return cmp.Or(status, call.Fail("", err))
	}
	return status
}

// prepare takes up the project's profile.
func (r *rehearsal) prepare() error {
	if r.stub != "" {
		syscall.CloseOnExec(realRootFD)
		r.timeout = cmp.Or(r.timeout, dryTimeout)
	}
	script := ""
	if r.submits {
		script = r.argv[0]
	}
	profile, err := submit.AdoptProfile(r.call, &option.Caller{}, script)
	if profile != nil {
		r.cluster = cmp.Or(r.cluster, profile.Cluster)
	}
	return err
}

func (r *rehearsal) rehearse() (status int) {
	if status, err := r.start(); err != nil {
		r.call.Fail("", err)
		return r.failFiles(&verdict{}, err, status)
	}
	if r.timeout > 0 {
		r.deadline = time.After(r.timeout)
	}
	striking, stopStriking := context.WithCancel(context.Background())
	var injector sync.WaitGroup
	if r.injections != nil {
		injector.Go(func() { r.inject(striking) })
	}
	r.followCommand()
	verdict, err := r.followJobs()
	stopStriking()
	injector.Wait()
	r.scratch = site.EndRehearsal(r.spool)
	if err == nil {
		verdict.dry, err = r.gatherDryRun(verdict)
	}
	if err == nil && r.stub != "" && r.keep != "" {
		err = r.keepLogs(verdict)
	}
	if err != nil {
		r.call.Fail("", err)
		return r.failFiles(verdict, err, cmp.Or(r.status(verdict), statusFailed))
	}
	if err := r.report(verdict); err != nil {
		r.call.Fail("", err)
		return cmp.Or(r.status(verdict), statusFailed)
	}
	return r.status(verdict)
}

// failFiles is for a run that cannot be judged. An earlier run's reports must not stand for it.
func (r *rehearsal) failFiles(v *verdict, cause error, status int) int {
	r.interruption = &interruption{cause.Error(), status}
	if err := r.writeFiles(v); err != nil {
		r.call.Fail("", err)
	}
	return status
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

func (r *rehearsal) status(v *verdict) int {
	switch {
	case r.interruption != nil:
		return r.interruption.status
	case v.stoppedByGuard():
		return statusFailed
	case r.exit != 0:
		return r.exit
	case v.failed() && !r.judgeCommand, r.commandFailure(v) != "":
		return statusFailed
	}
	return 0
}

func (r *rehearsal) cleanUp() (err error) {
	r.call.Out.Flush()
	r.stop()
	if r.keep != "" {
		err = r.keepRecords(r.real(r.keep))
		if err == nil && !r.quiet {
			r.call.Infof("to look at its jobs, set SLOOP_SPOOL=%s for sacct or sloop why", r.short(r.keep))
		}
	}
	grace := partingGrace
	if r.abandoned {
		_ = r.remove() // it is tried again below
		grace = time.Second
	}
	if r.tree != nil {
		r.tree.Close(grace, servesQueue)
	}
	return errors.Join(err, r.remove())
}

func servesQueue(argv []string) bool {
	return len(argv) > 0 && (argv[0] == wire.DispatcherName || argv[0] == wire.SupervisorName)
}
