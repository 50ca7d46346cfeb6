package container

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// Run runs argv in a container, with this process's descriptors and environment,
// and tells log of an import. Where nothing is left to do afterwards, this
// process becomes the engine.
func Run(spec Spec, argv []string, log io.Writer) (syscall.WaitStatus, error) {
	p, err := resolve(spec)
	if err != nil {
		return 0, err
	}
	if err := p.locatePaths(); err != nil {
		return 0, err
	}
	if p.name == "" && p.Save == "" && !p.engine.needsHome(p) {
		command, err := p.command("", argv)
		if err != nil {
			return 0, err
		}
		return 0, syscall.Exec(command.Path, command.Args, command.Environ())
	}
	t, err := p.moveIn(log)
	if err != nil {
		return 0, err
	}
	var status syscall.WaitStatus
	command, err := p.command(t.home, argv)
	if err == nil {
		status, err = p.await(command)
		err = errors.Join(err, p.engine.finish(p, t.home))
	}
	return status, errors.Join(err, t.moveOut())
}

// locatePaths makes the host's paths absolute, and checks that they exist: some
// engines would create a missing source.
func (p *plan) locatePaths() (err error) {
	if p.image.path != "" {
		if _, err := os.Stat(p.image.path); err != nil && (p.name == "" || madeBy(p.home()) == "") {
			return fmt.Errorf("cannot use the image: %w", err)
		}
	}
	if home := os.Getenv("HOME"); p.MountHome && home != "" {
		p.mounts = slices.Insert(p.mounts, 0, mount{source: home, target: home})
	}
	for i := range p.mounts {
		m := &p.mounts[i]
		m.target = filepath.Join("/", m.target)
		if m.special() {
			continue
		}
		if _, err := os.Stat(m.source); err != nil {
			return fmt.Errorf("cannot mount: %w", err)
		}
		m.source, err = filepath.Abs(m.source)
		if err != nil {
			return err
		}
	}
	if p.Save != "" {
		p.Save, err = filepath.Abs(p.Save)
	}
	return err
}

func (p *plan) command(home string, argv []string) (*exec.Cmd, error) {
	image, err := p.engine.inspect(p, home)
	if err != nil {
		return nil, err
	}
	return p.engine.command(p, home, argv, p.environment(os.Environ(), image))
}

// await runs the engine, and outlives the signals that are meant for the task.
func (p *plan) await(command *exec.Cmd) (syscall.WaitStatus, error) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2)
	defer signal.Stop(signals)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case received := <-signals:
			if p.Forward {
				_ = command.Process.Signal(received) // it may just have ended
			}
		case err := <-ended:
			if command.ProcessState == nil {
				return 0, err
			}
			return command.ProcessState.Sys().(syscall.WaitStatus), nil
		}
	}
}
