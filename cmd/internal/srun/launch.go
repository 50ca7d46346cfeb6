package srun

import (
	"cmp"
	"os"
	"syscall"

	"sloop/cmd/internal/relay"
	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// prepare does all that can fail before the first task starts.
func (s *step) prepare() error {
	s.out.Tasks, s.out.Failed = len(s.tasks), s.outputFailed
	s.out.Unbuffered, s.out.Label = s.options.Unbuffered, s.label
	for _, p := range s.parts {
		p.limits = submit.Limits(p.Options)
		p.dir, p.env = cmp.Or(p.WorkDir, s.caller.Dir), s.environment(p)
	}
	raiseFileLimit()
	if s.options.Pty {
		if err := s.openTerminal(); err != nil {
			return err
		}
	}
	for _, step := range []func() error{s.openOutlets, s.openInput, s.settleCommands, s.serveMPI} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// label is what goes before each line of a task, or "".
func (s *step) label(rank int) string {
	if p := s.tasks[rank].part; p.Label {
		return relay.Label(rank, len(p.tasks))
	}
	return ""
}

// raiseFileLimit makes room for the few descriptors that srun keeps for each task.
func raiseFileLimit() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil && limit.Cur < limit.Max {
		limit.Cur = min(limit.Max, 8*job.MaxStepTasks)
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // a small step needs no more
	}
}

// launch hands each task over to the supervisor.
func (s *step) launch() error {
	s.announceLaunch()
	for _, t := range s.tasks {
		s.announceGPUs(t)
		if err := s.start(t); err != nil {
			return err
		}
	}
	s.announceStarted()
	if s.source != nil {
		s.in.Feed(s.source)
	}
	return nil
}

func (s *step) start(t *task) error {
	p := t.part
	files, handed, err := s.connect(t)
	defer func() {
		for _, file := range handed {
			file.Close()
		}
	}()
	if err != nil {
		return err
	}
	variables, link, err := s.joinMPI(t)
	if err != nil {
		return err
	}
	if link != nil {
		files, handed = append(files, link), append(handed, link)
	}
	s.view.Task(p.env, t.rank)
	p.env.Add(variables...)
	start := &wire.TaskStart{
		Rank: t.rank - p.firstRank, Path: t.path, Argv: t.argv, Dir: p.dir, Environment: job.PackEnvironment(p.env.Entries()),
		Umask: s.view.Umask, Limits: p.limits, Nice: s.caller.Nice, Terminal: s.terminal != nil && t.rank == 0, Epilog: p.TaskEpilog,
	}
	if p.TaskProlog != "" {
		start.Argv = append([]string{TaskProlog.Name, p.TaskProlog}, start.Argv...)
		start.Path, err = os.Executable()
		if err != nil {
			return err
		}
	}
	// If the step has been ended meanwhile, the events will tell.
	_ = wire.Send(p.conn, &wire.StepOrder{Start: start}, files...)
	return nil
}
