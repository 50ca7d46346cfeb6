package salloc

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"sloop/compat/job"
	"sloop/compat/jobenv"
	"sloop/runner/choose"
	"sloop/runner/term"
	"sloop/spool/site"
	"sloop/spool/supervise"
	"sloop/spool/supervise/standin"
	"sloop/spool/wire"
)

const console = term.Console(0)

// runCommand runs argv, or else a shell, gives the job up, and returns the exit status.
func (s *session) runCommand(argv []string) int {
	command, err := s.command(argv)
	interactive := console.Foreground()
	restore, _ := console.Save() // without a terminal there is nothing to restore
	if err == nil {
		err = s.start(command, len(argv) > 0)
	}
	if err != nil {
		s.call.Errorf("_fork_command: Unable to find command %q", command.Args[0])
		s.relinquish(job.ExitCode(1))
		return 1
	}
	exit := s.wait(command, interactive)
	if interactive {
		// A shell that was killed has not given the terminal back.
		_ = console.GiveTo(syscall.Getpgrp())
		restore()
	}
	if exit.Signal() == syscall.SIGHUP {
		s.relinquish(job.ExitCode(1))
	} else {
		s.relinquish(exit)
	}
	return exitStatus(exit)
}

// start starts a command, which beside salloc needs mounts of its own for the job's paths.
func (s *session) start(command *exec.Cmd, beside bool) error {
	places := &s.held.Places
	if !beside || len(places.Maps) == 0 {
		return command.Start()
	}
	command.Dir = s.siteDir
	if places.Unmounted || choose.Namespaces() != nil {
		rewritten := places.Rewritable(strings.Join(command.Args, " "))
		command.Path, command.Dir = places.Maps.Resolve(command.Path), places.Maps.Resolve(command.Dir)
		command.Args, command.Env = rewritten.RewriteArguments(command.Args), rewritten.RewriteEnvironment(command.Env)
	} else {
		supervise.ViewHelper().Wrap(command, site.Mounts(places.Maps))
	}
	return command.Start()
}

func exitStatus(exit job.Exit) int {
	switch exit.Signal() {
	case 0, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL: // the usual ways to leave a shell
		return exit.Code()
	}
	return 1
}

func (s *session) command(argv []string) (*exec.Cmd, error) {
	env := s.environment()
	command := &exec.Cmd{Args: argv, Env: env.Entries(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if len(argv) == 0 {
		command.Path, command.Args = wire.Self(), []string{"srun", "--interactive", "--preserve-env", "--pty"}
		if s.siteDir != "" {
			command.Args = append(command.Args, "--chdir="+s.siteDir)
		}
		command.Args = append(command.Args, cmp.Or(os.Getenv("SHELL"), "/bin/sh"))
		return command, nil
	}
	if _, mapped := s.held.Places.Maps.Find(argv[0]); mapped {
		command.Path = argv[0]
		return command, nil
	}
	err := os.Setenv("PATH", env.Get("PATH"))
	if err == nil {
		command.Path, err = exec.LookPath(argv[0])
	}
	if errors.Is(err, exec.ErrDot) {
		err = nil
	} else if err != nil && !strings.Contains(argv[0], "/") {
		command.Path, err = exec.LookPath("./" + argv[0])
	}
	return command, err
}

func (s *session) environment() *jobenv.Env {
	env := jobenv.NewEnv(os.Environ())
	records := s.held.Components
	env.Add(s.held.Environment...)
	s.held.Places.Offer(env, false)
	standin.OfferCommandsOutside(env)
	standin.OfferPath(env, s.held.Path, site.LastWrappers(env.Get("PATH")))
	jobenv.Submitted(env, records[0])
	jobenv.Launchers(env)
	jobenv.Unbound(env, records[0])
	if len(records) == 1 {
		env.Add(append(s.options.SizeVariables(), s.options.Variables()...)...)
		jobenv.Allocation(env, records[0], s.held.Setting.ClusterName)
		if s.options.MemoryPer != 0 {
			jobenv.Memory(env, records[0].Sized())
		}
		jobenv.PaidCPUs(env, records[0])
		return env
	}
	tasks := 0
	for i, o := range s.components {
		own := jobenv.NewEnv(append(o.SizeVariables(), o.Variables()...))
		jobenv.Allocation(own, records[i], "")
		jobenv.Memory(own, &o.Resources)
		own.Unset("SLURM_CLUSTER_NAME")
		jobenv.AddComponent(env, own, i)
		tasks += o.Tasks
	}
	jobenv.HetLeader(env, records, s.held.Setting.ClusterName, tasks)
	return env
}

// wait passes on signals and the job's news until command has exited.
func (s *session) wait(command *exec.Cmd, interactive bool) job.Exit {
	exited := make(chan struct{})
	go func() {
		_ = command.Wait() // the state tells
		close(exited)
	}()
	tell := func(signal os.Signal) { _ = command.Process.Signal(signal) } // it may have exited just now
	for events := s.held.Events; ; {
		select {
		case <-exited:
			return job.ExitOf(command.ProcessState.Sys().(syscall.WaitStatus))
		case signal := <-s.signals:
			switch {
			case signal == syscall.SIGHUP:
				tell(signal)
				return job.KilledBy(syscall.SIGHUP)
			case signal == syscall.SIGTERM:
				tell(signal)
			case interactive && (signal == syscall.SIGINT || signal == syscall.SIGQUIT):
				// These are keys, which were meant for the command.
			case !s.revoked:
				s.held.Release(job.KilledBy(signal.(syscall.Signal)))
			}
		case event, open := <-events:
			if event.Message != "" {
				s.infof("%s", event.Message)
			}
			if !open {
				events = nil
			}
			if signal := s.options.KillSignal; (!open || event.Revoked != "") && s.revoke(event.Revoked) && (signal != 0 || interactive) {
				tell(cmp.Or(signal, syscall.SIGHUP))
			}
		}
	}
}

// revoke says that someone else has ended the job, and reports whether that is news.
func (s *session) revoke(why job.State) bool {
	if s.revoked {
		return false
	}
	if why == job.NodeFail {
		s.call.Errorf("%s", s.held.NodeFailure())
	}
	s.revoked = true
	if why == job.Timeout {
		s.infof("Job %d has exceeded its time limit and its allocation has been revoked.", s.held.ID)
	} else {
		s.infof("Job allocation %d has been revoked.", s.held.ID)
	}
	return true
}

func (s *session) relinquish(exit job.Exit) {
	if !s.revoked {
		s.infof("Relinquishing job allocation %d", s.held.ID)
		if why := s.held.Release(exit); why != "" {
			s.revoke(why)
		}
	}
}
