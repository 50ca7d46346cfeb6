package supervise

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobenv"
)

// loginTime is how long a user's start-up files may take, as in Slurm.
const loginTime = 2 * time.Minute

// login is whose login environment a job starts from.
type login struct{ User, Home, Shell string }

// environment runs the user's shell as a login would, and returns what it exports.
// A shell that fails leaves the variables that login itself sets.
func (l *login) environment() job.Environment {
	const marker = "SLOOP-LOGIN-ENVIRONMENT"
	shell := cmp.Or(l.Shell, "/bin/sh")
	basics := []string{"HOME=" + l.Home, "USER=" + l.User, "LOGNAME=" + l.User, "SHELL=" + shell, "MAIL=/var/mail/" + l.User, "PATH=" + defaultPath}
	ctx, cancel := context.WithTimeout(context.Background(), loginTime)
	defer cancel()
	command := exec.CommandContext(ctx, shell, "-c", "echo "+marker+"; /usr/bin/env -0; echo "+marker)
	command.Args[0] = "-" + filepath.Base(shell)
	command.Env = basics
	// A daemon that the start-up files leave behind may keep the pipe open.
	command.WaitDelay = 100 * time.Millisecond
	output, _ := command.Output() // only the marked text counts
	parts := bytes.Split(output, []byte(marker+"\n"))
	if len(parts) < 3 {
		return job.PackEnvironment(basics)
	}
	env := jobenv.NewEnv(job.Environment(parts[1]).Entries())
	env.Unset("PWD", "OLDPWD")
	return job.PackEnvironment(env.Entries())
}
