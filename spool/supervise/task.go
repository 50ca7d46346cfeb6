package supervise

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/compat/message"
	"sloop/compat/steplog"
	"sloop/runner"
	"sloop/spool/wire"
)

// task is one rank of a step.
type task struct {
	// ordered is set once srun has sent the task, and started once it runs or never will.
	ordered, started bool
	pid              int
	// lost is set once its node has failed under a step that goes on.
	lost bool
	// epilog is what is still to run after the task, and exit is how the task
	// ended, kept for as long as that runs.
	epilog *runner.Command
	exit   *wire.TaskExit
}

// standardStreams is how many descriptors every process is given.
const standardStreams = 3

// onStart takes srun's order for a task, and closes files.
func (s *step) onStart(start *wire.TaskStart, files []*os.File) {
	if start.Rank < 0 || start.Rank >= len(s.tasks) || s.tasks[start.Rank].ordered {
		closeAll(files)
		return
	}
	s.tasks[start.Rank].ordered = true
	s.attempt.whenAwake(func() {
		defer closeAll(files)
		if !s.tasks[start.Rank].started {
			s.startTask(start, files)
		}
	})
}

func (s *step) startTask(start *wire.TaskStart, files []*os.File) {
	t := &s.tasks[start.Rank]
	t.started = true
	fail := func(errno syscall.Errno) {
		s.endTask(wire.TaskExit{Rank: start.Rank, Exit: job.ExitCode(int(errno)), Errno: errno})
	}
	// A stream that was left out would be the supervisor's own: the spool's log.
	if len(start.Argv) == 0 || len(files) < standardStreams {
		fail(syscall.EINVAL)
		return
	}
	command := s.keepApart(s.taskCommand(start))
	command.Files = descriptors(files)
	pid, err := s.group.Start(s.attempt.contain(command, s.request.Container, s.record, s.name))
	// srun has tried the directory on one node only.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Op == "chdir" {
		s.logTaskError(start.Rank, steplog.ChdirFailure(command.Dir, err))
		command.Dir = steplog.FallbackDir
		pid, err = s.group.Start(s.attempt.contain(command, s.request.Container, s.record, s.name))
	}
	if err != nil {
		fail(errnoOf(err))
		return
	}
	t.pid, s.ranks[pid] = pid, start.Rank
	if start.Epilog != "" {
		command.Path, command.Argv, command.Terminal = start.Epilog, []string{start.Epilog}, false
		command.Env = append(command.Env, "SLURM_SCRIPT_CONTEXT=epilog_task")
		t.epilog = &command
	}
}

func (s *step) taskCommand(start *wire.TaskStart) runner.Command {
	a, allocation := s.attempt, s.component.job.Allocation
	place := s.lease.Tasks[start.Rank]
	share, node := s.lease.Shares[place.Node], s.lease.Nodes[place.Node]
	view := gpuView{allocation: allocation, node: node, share: share, bound: place.GPUs, variable: "SLURM_STEP_GPUS"}
	if shape := &s.request.StepShape; !shape.InheritsGRES && !shape.Interactive {
		view.missing = new(gpusAskedOn(shape.GRES, s.lease.Shares, place.Node))
	}
	if s.request.Interactive {
		view.variable = "SLURM_JOB_GPUS"
	}
	env := jobenv.NewEnv(start.Environment.Entries())
	a.addOwnVariables(env, share.Node)
	a.showGPUs(env, view)
	env.Set(stepVariable, s.name)
	env.Unset(jobenv.TaskPID)
	command := runner.Command{
		Path:        a.standIns.Resolve(a.commands().Resolve(start.Path, start.Argv, env), start.Argv[0], env),
		Argv:        start.Argv,
		Env:         env.Entries(),
		PIDVariable: jobenv.TaskPID,
		Dir:         start.Dir,
		Umask:       start.Umask,
		Nice:        start.Nice,
		Rlimits:     withMemory(rlimits(start.Limits), share.Memory),
		CPUs:        hostCPUs(allocation, node, place.CPUs),
		Terminal:    start.Terminal,
		TmpDir:      env.Get("TMPDIR"),
		Hostname:    a.hostname(share.Node),
	}
	return a.stubbed(a.guardTask(command))
}

func (s *step) onExit(exit *runner.Exit) {
	rank, awaited := s.ranks[exit.PID]
	if !awaited {
		return
	}
	delete(s.ranks, exit.PID)
	t, status := &s.tasks[rank], job.ExitOf(exit.Status)
	if t.exit != nil {
		if status != 0 {
			s.logEpilogFailure(status.ShellStatus())
		}
		s.endTask(*t.exit)
		return
	}
	t.exit = &wire.TaskExit{Rank: rank, Exit: status, CoreDumped: exit.Status.CoreDump()}
	// A shell that outlives its child's killing shows the signal in its status.
	t.exit.OutOfMemory = s.oomKills > 0 && (status.ShellStatus() == 128+int(syscall.SIGKILL) || len(s.tasks) == 1)
	if t.epilog == nil {
		s.endTask(*t.exit)
		return
	}
	s.attempt.whenAwake(func() {
		if !s.startEpilog(rank) {
			s.endTask(*t.exit)
		}
	})
}

func (s *step) startEpilog(rank int) bool {
	const notFound = 127
	command := *s.tasks[rank].epilog
	s.tasks[rank].epilog = nil
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err == nil {
		defer null.Close()
		command.Files = descriptors([]*os.File{null, null, null})
		var pid int
		pid, err = s.group.Start(command)
		if err == nil {
			s.ranks[pid] = rank
			return true
		}
	}
	s.logError("execve(" + command.Path + "): " + message.Strerror(err))
	s.logEpilogFailure(notFound)
	return false
}

func (s *step) logEpilogFailure(status int) {
	s.logError(fmt.Sprintf("TaskEpilog failed status=%d", status))
}

func (s *step) endTask(exit wire.TaskExit) {
	if exit.Exit.ShellStatus() > s.exit.ShellStatus() {
		s.exit = exit.Exit
	}
	s.left--
	if s.left == 0 && s.oomKills > 0 {
		s.logError(steplog.OutOfMemory(s.component.job.ID, s.record.ID, s.oomKills))
	}
	tell(s.client, &wire.StepEvent{Exited: []wire.TaskExit{exit}})
	if s.left == 0 {
		s.end()
	}
}
