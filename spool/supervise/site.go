package supervise

import (
	"cmp"
	"fmt"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/runner"
)

// siteTime is how long a site's prolog or epilog may take.
const siteTime = 5 * time.Minute

// siteRole names a program that a site runs around its jobs.
type siteRole string

const (
	prolog siteRole = "prolog"
	epilog siteRole = "epilog"
)

// siteRun is one such program, running once for each of the job's nodes.
type siteRun struct {
	attempt *attempt
	group   runner.Group
	name    string
	left    int
	err     error
	timeout timer
	then    func(error)
}

// runSiteProgram runs a prolog or an epilog as the spool's owner, with its
// output in the spool's log, and then calls then.
func (a *attempt) runSiteProgram(role siteRole, path string, then func(error)) {
	if path == "" || a.confined == nil || a.rehearsal.OfService {
		then(nil)
		return
	}
	group, err := a.openChore()
	if err != nil {
		then(err)
		return
	}
	run := &siteRun{attempt: a, group: group, name: "the site's " + string(role) + " " + path, then: then}
	a.watchers[group] = run
	for _, c := range a.components {
		for node := range c.job.Allocation.Shares {
			_, err := group.Start(runner.Command{
				Path:       path,
				Argv:       []string{path},
				Env:        a.siteEnvironment(role, c.job, node),
				Dir:        "/",
				Files:      descriptors([]*os.File{os.Stdin, os.Stderr, os.Stderr}),
				Privileged: true,
				Umask:      0o022,
			})
			if err != nil {
				run.err = fmt.Errorf("%s cannot be run: %w", run.name, errnoOf(err))
				continue
			}
			run.left++
		}
	}
	a.after(&run.timeout, siteTime, func() { logFailure("kill "+run.name, group.Signal(syscall.SIGKILL)) })
	run.check()
}

func (r *siteRun) onKill(*runner.Kill) {}

func (r *siteRun) onExit(exit *runner.Exit) {
	if status := job.ExitOf(exit.Status); status != 0 {
		r.err = cmp.Or(r.err, fmt.Errorf("%s failed with status %d", r.name, status.ShellStatus()))
	}
	r.left--
	r.check()
}

func (r *siteRun) check() {
	if r.left == 0 {
		r.timeout.stop()
		r.attempt.closeGroup(r.group)
		r.then(r.err)
	}
}
