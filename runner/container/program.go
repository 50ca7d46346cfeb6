package container

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
)

// program is the path of an executable.
type program string

func (p program) with(env []string, args ...string) *exec.Cmd {
	command := exec.Command(string(p), args...)
	command.Env = env
	return command
}

// output runs the program, and makes an error of its complaints if it fails.
func (p program) output(args ...string) (string, error) {
	out, err := p.with(nil, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(string(p)), args[0], err, bytes.TrimSpace(failed.Stderr))
	}
	return string(out), err
}

func (p program) run(args ...string) error {
	_, err := p.output(args...)
	return err
}

// arguments collects a command line.
type arguments []string

func (a *arguments) add(words ...string) { *a = append(*a, words...) }

func (a *arguments) addIf(condition bool, words ...string) {
	if condition {
		a.add(words...)
	}
}
