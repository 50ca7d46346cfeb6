package supervise

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/steplog"
	"sloop/runner"
	"sloop/spool/steps"
	"sloop/spool/supervise/standin"
)

// batch is the step that runs the job's script.
type batch struct {
	attempt *attempt
	record  *job.Step
	group   runner.Group
	pid     int
	exit    job.Exit
	// oomKills counts the processes that the memory limit took.
	oomKills int
	// endLogged is set once the log has its line about the cancellation.
	endLogged, exited, closed bool
}

func batchRecord(j *job.Job) *job.Step {
	share := j.Allocation.Shares[0]
	share.Tasks = 1
	return &job.Step{ID: job.BatchStep, Name: "batch", State: job.Running, StartTime: j.StartTime, Shares: []job.Share{share}}
}

func (a *attempt) startBatch(ready *prepared, streams []*os.File) {
	b := &batch{attempt: a, record: batchRecord(a.job())}
	command, err := a.batchCommand(ready)
	var name string
	if err == nil {
		b.group, name, err = a.openStepGroup(a.components[0], job.BatchStep, b.record.Shares, b)
	}
	if err != nil {
		a.failLaunch(err)
		return
	}
	a.batch = b
	if a.job().OpenMode == job.OpenAppend {
		a.watching.logFrom = a.logSize()
	}
	command.Env, command.Files = append(command.Env, stepVariable+"="+name), descriptors(streams)
	command.Dir = a.stubbedDirectory(command.Dir)
	command = a.contain(command, a.job().Container, b.record, name)
	b.pid, err = b.group.Start(command)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "chdir" {
		for range 2 { // Slurm tries twice
			a.logError(steplog.ChdirFailure(command.Dir, err))
		}
		a.noteMissingDirectory(command.Dir, steplog.FallbackDir)
		command.Dir = steplog.FallbackDir
		b.pid, err = b.group.Start(command)
	}
	if err != nil {
		a.logError(steplog.ExecFailure(command.Path, a.launch.Payload.Script, err))
		b.onEnded(job.ExitCode(int(errnoOf(err))))
	}
}

func (a *attempt) batchCommand(ready *prepared) (runner.Command, error) {
	j, payload := a.job(), a.launch.Payload
	script, err := a.script.provide(a, payload.Script)
	if err != nil {
		return runner.Command{}, err
	}
	share := j.Allocation.Shares[0]
	env := jobenv.NewEnv(append(ready.Login.Entries(), payload.Environment.Entries()...))
	jobenv.Batch(env, a.jobs(), a.setting.ClusterName)
	if ready.TmpDirError != "" {
		a.logError(clip(ready.TmpDirError))
		env.Unset("TMPDIR")
		a.logError("Setting TMPDIR to " + a.tmpDir)
	}
	env.Default("PATH", defaultPath)
	a.addOwnVariables(env, share.Node)
	a.showGPUs(env, gpuView{allocation: j.Allocation, share: share, bound: steps.GPUsOf(share), variable: "SLURM_JOB_GPUS"})
	env.Unset(jobenv.TaskPID, stepVariable)
	argv := a.watchScript(env, script)
	if j.Container == nil && argv[0] == script {
		argv = standin.Launch(payload.Script, argv, env.Has(standin.SourcesVariable))
	}
	return runner.Command{
		Path:        argv[0],
		Argv:        argv,
		Env:         env.Entries(),
		PIDVariable: jobenv.TaskPID,
		Dir:         j.WorkDir,
		Umask:       payload.Umask,
		Nice:        payload.Nice,
		Rlimits:     withMemory(rlimits(payload.Limits), share.Memory),
		CPUs:        hostCPUs(j.Allocation, 0, share.CPUs),
		Hostname:    a.hostname(share.Node),
	}, nil
}

func descriptors(files []*os.File) []uintptr {
	fds := make([]uintptr, len(files))
	for i, file := range files {
		fds[i] = file.Fd()
	}
	return fds
}

// errnoOf is why a program could not be run, as a number.
func errnoOf(err error) syscall.Errno {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return syscall.EINVAL
}

func (b *batch) onExit(exit *runner.Exit) { b.onEnded(job.ExitOf(exit.Status)) }

func (b *batch) onEnded(exit job.Exit) {
	b.exit, b.exited = exit, true
	if b.oomKills > 0 {
		b.exit = job.KilledBy(job.OutOfMemorySignal)
		b.attempt.logError(steplog.OutOfMemory(b.attempt.job().ID, job.BatchStep, b.oomKills))
	}
	if b.attempt.phase == running {
		b.attempt.noteLeftovers()
	}
	b.attempt.finish(b.exit)
}

func (b *batch) onKill(kill *runner.Kill) {
	if b.attempt.onLimitKill(kill) {
		b.oomKills += kill.Count
		if lookUp(b.attempt.launch.Payload.Environment, "SLURM_OOM_KILL_STEP") == "1" {
			b.kill()
		}
	}
}

// signal signals the shell, and with children all that it started.
func (b *batch) signal(signal syscall.Signal, children bool) {
	if b.exited {
		return
	}
	if signal == syscall.SIGTERM || signal == syscall.SIGKILL {
		b.logEnd(steplog.Signalled(signal))
	}
	if children {
		logFailure("signal the script", b.group.Signal(signal))
	} else {
		logFailure("signal the script", b.group.SignalTask(b.pid, signal))
	}
}

func (b *batch) logEnd(cause steplog.Cause) {
	if !b.endLogged && !b.exited {
		b.endLogged = true
		b.attempt.logError(steplog.Cancelled(b.attempt.job(), job.BatchStep, b.record.Shares[0].Node, time.Now(), cause))
	}
}

func (b *batch) terminate() {
	if !b.exited {
		b.signal(syscall.SIGCONT, true)
		b.signal(syscall.SIGTERM, true)
	}
}

func (b *batch) kill() {
	if !b.closed {
		logFailure("kill the script", b.group.Signal(syscall.SIGKILL))
	}
}

// close kills what the script left behind, and completes the step's record.
func (b *batch) close() {
	if !b.closed {
		b.closed = true
		b.record = b.attempt.ended(b.record, b.exit, usageOf(b.attempt.closeGroup(b.group), 0))
	}
}
