package srun

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"sloop/cmd/internal/broadcast"
	"sloop/cmd/internal/relay"
	"sloop/cmd/internal/submit"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/compat/multiprog"
	"sloop/compat/option"
	"sloop/compat/steplog"
	"sloop/spool/wire"
)

// prepare does all that can fail before the first task starts.
func (s *step) prepare() error {
	s.out.Tasks, s.out.Failed = len(s.tasks), s.outputFailed
	if s.out.Unbuffered = s.options.Unbuffered; s.options.Label {
		s.out.Label = func(rank int) string { return relay.Label(rank, len(s.tasks[rank].part.tasks)) }
	}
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

// raiseFileLimit makes room for the few descriptors that srun keeps for each task.
func raiseFileLimit() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil && limit.Cur < limit.Max {
		limit.Cur = min(limit.Max, 8*job.MaxStepTasks)
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) // a small step needs no more
	}
}

// settleCommands gives each task its command, and a directory to run it in.
func (s *step) settleCommands() error {
	for _, p := range s.parts {
		if err := enterable(p.dir); err != nil {
			s.log(p.tasks[0], daemonError(steplog.ChdirFailure(p.dir, err)))
			p.dir = steplog.FallbackDir
		}
		commands, err := p.commands()
		if err != nil {
			return err
		}
		paths := map[string]string{}
		for i, t := range p.tasks {
			if t.argv = commands[i]; p.Given("bcast") {
				if err := s.broadcast(t, paths); err != nil {
					return err
				}
			}
			if paths[t.argv[0]] == "" {
				paths[t.argv[0]] = p.locate(t.argv[0])
			}
			t.path = paths[t.argv[0]]
		}
	}
	return nil
}

func (p *part) locate(name string) string { return locate(name, p.dir, p.env.Get("PATH")) }

// commands returns that of each of the part's tasks.
func (p *part) commands() ([][]string, error) {
	if !p.MultiProg {
		return slices.Repeat([][]string{p.Operands}, len(p.tasks)), nil
	}
	file, err := readMultiProg(p.Options)
	if err != nil {
		return nil, err
	}
	commands, err := file.Commands(len(p.tasks))
	for i := range commands {
		commands[i] = append(commands[i], p.Operands[1:]...)
	}
	return commands, err
}

func readMultiProg(o *option.Options) (*multiprog.File, error) {
	name := o.Operands[0]
	file, err := os.Open(name)
	if err != nil {
		return nil, failuref("Could not open multi_prog config file %s", name)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, multiprog.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return multiprog.Parse(name, string(text))
}

// broadcast has a task run a copy of its program, and makes the copy unless it is among made.
func (s *step) broadcast(t *task, made map[string]string) error {
	p := t.part
	copyPath := p.Text("bcast")
	if !strings.HasPrefix(copyPath, "/") { // Slurm passes over a relative path
		copyPath = p.dir + "/"
	}
	if strings.HasSuffix(copyPath, "/") {
		copyPath += fmt.Sprintf("slurm_bcast_%d.%s_%s", p.record.ID, s.id, t.node)
	}
	source := locate(t.argv[0], s.caller.Dir, os.Getenv("PATH"))
	if t.argv = append([]string{copyPath}, t.argv[1:]...); made[copyPath] != "" {
		return nil
	}
	copier := broadcast.Options{Force: true}
	err := copier.CopyPath(source, copyPath)
	if err == nil && p.Given("send-libs") && !strings.HasPrefix(strings.ToLower(p.Text("send-libs")), "n") {
		var dir string
		dir, err = copier.CopyLibraries(source, copyPath, cmp.Or(p.Text("bcast-exclude"), broadcast.SystemLibraries))
		p.env.Set("LD_LIBRARY_PATH", strings.TrimSuffix(dir+":"+p.env.Get("LD_LIBRARY_PATH"), ":"))
	}
	if err != nil && !errors.Is(err, broadcast.ErrSameFile) {
		s.call.Errorf("REQUEST_FILE_BCAST(%s): %s", t.node, message.Strerror(err))
		return fatal("Failed to broadcast '%s'. Step launch aborted.", source)
	}
	return nil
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
	if p.env.Add(variables...); s.terminal != nil {
		p.env.SetInt("SLURM_PTY_WIN_ROW", s.terminal.size.Rows)
		p.env.SetInt("SLURM_PTY_WIN_COL", s.terminal.size.Columns)
	}
	start := &wire.TaskStart{
		Rank: t.rank - p.firstRank, Path: t.path, Argv: t.argv, Dir: p.dir, Environment: job.PackEnvironment(p.env.Entries()),
		Umask: s.view.Umask, Limits: p.limits, Terminal: s.terminal != nil && t.rank == 0, Epilog: p.TaskEpilog,
	}
	if err := s.wrap(t, start); err != nil {
		return err
	}
	// If the step has been ended meanwhile, the events will tell.
	_ = wire.Send(p.conn, &wire.StepOrder{Start: start}, files...)
	return nil
}

// wrap puts a task's prolog in front of its command.
func (s *step) wrap(t *task, start *wire.TaskStart) (err error) {
	if prolog := t.part.TaskProlog; prolog != "" {
		start.Argv = append([]string{TaskProlog.Name, prolog}, start.Argv...)
		start.Path, err = os.Executable()
	}
	return err
}
