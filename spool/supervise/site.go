package supervise

import (
	"cmp"
	"fmt"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/jobtext"
	"sloop/runner"
	"sloop/spool/steps"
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
	name    string
	left    int
	err     error
	timeout timer
	then    func(error)
}

// runSiteProgram runs a prolog or an epilog as the spool's owner, with its
// output in the spool's log, and then calls then.
func (a *attempt) runSiteProgram(role siteRole, path string, then func(error)) {
	if path == "" || a.confined == nil {
		then(nil)
		return
	}
	group, err := a.openChore()
	if err != nil {
		then(err)
		return
	}
	run := &siteRun{attempt: a, name: "the site's " + string(role) + " " + path, then: then}
	a.chore, a.watchers[group] = group, run
	for _, c := range a.components {
		for _, share := range c.job.Allocation.Shares {
			_, err := group.Start(runner.Command{
				Path:       path,
				Argv:       []string{path},
				Env:        a.siteEnvironment(role, c.job, share),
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

// siteEnvironment holds nothing of the user's own environment.
func (a *attempt) siteEnvironment(role siteRole, j *job.Job, share job.Share) []string {
	env := jobenv.NewEnv(a.spoolEntries())
	jobenv.Allocation(env, j, a.setting.ClusterName)
	jobenv.OnNode(env, j, share.Node)
	jobenv.Array(env, j)
	env.Set("PATH", a.spool.Bin()+":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
	env.Set("SLURM_SCRIPT_CONTEXT", string(role)+"_slurmd")
	env.Set("SLURM_JOB_WORK_DIR", j.WorkDir)
	env.Set("SLURM_JOB_COMMENT", j.Comment)
	env.SetInt("SLURM_JOB_RESTART_COUNT", j.Restarts)
	if gpus := steps.GPUsOf(share); len(gpus) > 0 {
		env.Set("SLURM_JOB_GPUS", jobenv.List(gpus))
	}
	if role == epilog {
		exit := a.result.Exit
		env.SetInt("SLURM_JOB_EXIT_CODE", int(exit))
		env.Set("SLURM_JOB_EXIT_CODE2", string(jobtext.AppendExit(nil, exit)))
	}
	return env.Entries()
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
		r.attempt.closeGroup(r.attempt.chore)
		r.then(r.err)
	}
}
