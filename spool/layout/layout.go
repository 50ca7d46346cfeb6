// Package layout owns the names of the files in a spool, and finds the spool
// and the configuration that a command should use.
package layout

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"sloop/compat/job"
)

// The service's places.
const (
	ServiceSpool  Spool  = "/var/lib/sloop"
	ServiceConfig string = "/etc/sloop/cluster.toml"
)

// The variables that lead a command to its spool.
const (
	SpoolVariable  = "SLOOP_SPOOL"
	ConfigVariable = "SLOOP_CONF"
	// JobVariable is set inside a job, to "JOBID:SUPERVISOR:SPOOL". It counts
	// only while SpoolVariable names that spool.
	JobVariable = "SLOOP_JOB"
)

// Spool is the absolute path of a spool's directory.
type Spool string

// Find returns the spool that this process should use. It may not exist yet.
func Find() (Spool, error) {
	if path := os.Getenv(SpoolVariable); path != "" {
		if spool, ok := displacing(path); ok {
			return spool, os.Setenv(SpoolVariable, string(spool))
		}
		path, err := filepath.Abs(path)
		return Spool(path), err
	}
	if spool, ok := rejoinRehearsal(); ok {
		return spool, nil
	}
	if _, err := os.Stat(ServiceSpool.Socket()); err == nil {
		return ServiceSpool, nil
	}
	spool, err := personal()
	if err == nil && spool == "" {
		err = errors.New("cannot find a spool: set HOME or " + SpoolVariable)
	}
	return spool, err
}

// DefaultConfig is where a personal cluster.toml is kept, or "" with no home.
func DefaultConfig() string {
	if dir := baseDir("XDG_CONFIG_HOME", ".config"); dir != "" {
		return filepath.Join(dir, "sloop", "cluster.toml")
	}
	return ""
}

func baseDir(variable, underHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	if home := home(); filepath.IsAbs(home) {
		return filepath.Join(home, underHome)
	}
	return ""
}

func home() string {
	if dir := os.Getenv("HOME"); dir != "" {
		return dir
	}
	if me, err := user.Current(); err == nil {
		return me.HomeDir
	}
	return ""
}

func (s Spool) path(names ...string) string { return string(s) + "/" + strings.Join(names, "/") }

// Socket is where the dispatcher listens.
func (s Spool) Socket() string { return s.path("socket") }

// Lock is held by the dispatcher for as long as it lives. It is never unlinked.
func (s Spool) Lock() string { return s.path("lock") }

// ServiceMarker exists in the spool of a service, whose dispatcher no command may start.
func (s Spool) ServiceMarker() string { return s.path("service") }

// TokenKey signs the tokens of slurmrestd.
func (s Spool) TokenKey() string { return s.path("jwt.key") }

// Log takes what the dispatcher and the supervisors have to say.
func (s Spool) Log() string { return s.path("log") }

// Data holds the store's files, which only the spool's owner may read.
func (s Spool) Data() string { return s.path("data") }

// GPUCache keeps what was found out about the host's GPUs.
func (s Spool) GPUCache() string { return s.path("gpus") }

// Bin holds a link for each command, and is on every job's PATH.
func (s Spool) Bin() string { return s.path("bin") }

// Binary is a link to the binary of the latest dispatcher.
func (s Spool) Binary() string { return s.path("bin", "sloop") }

// Mailbox takes the mail of the user's jobs where no mail program is set.
func (s Spool) Mailbox(user string) string { return s.path("mail", user) }

// Supervisors holds a directory for each supervisor.
func (s Spool) Supervisors() string { return s.path("run") }

// Supervisor returns one supervisor's directory.
func (s Spool) Supervisor(id job.SupervisorID) Supervisor {
	return Supervisor(s.path("run", string(id)))
}

// Supervisor is the directory of a supervisor, which may keep more files there.
// The dispatcher makes it, and removes it once the supervisor is gone.
type Supervisor string

// Socket is where the supervisor listens.
func (s Supervisor) Socket() string { return string(s) + "/socket" }

// Lock is held for as long as the supervisor lives.
func (s Supervisor) Lock() string { return string(s) + "/lock" }

// SpoolOfLock returns the spool in which path is a supervisor's lock.
func SpoolOfLock(path string, id job.SupervisorID) (Spool, bool) {
	spool, ok := strings.CutSuffix(path, Spool("").Supervisor(id).Lock())
	return Spool(spool), ok
}

// LastStatus is what a supervisor leaves for a dispatcher that it could not reach.
// Supervisors outlive an upgrade, so the name of the file cannot change.
func (s Supervisor) LastStatus() string { return string(s) + "/farewell" }

// Launched is made before the supervisor is sent its first job. Without it, nothing ever ran there.
func (s Supervisor) Launched() string { return string(s) + "/launched" }

// ScriptName is that of the copy of its script that a job runs.
const ScriptName = "slurm_script"

// Script is that copy, alone in its directory.
func (s Supervisor) Script() string { return string(s) + "/job/" + ScriptName }

// Events takes what goes wrong in the supervisor's job.
func (s Supervisor) Events() string { return string(s) + "/events" }
