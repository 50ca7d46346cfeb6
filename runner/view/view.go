// Package view gives processes a view of the host that is their own: other
// directories under paths that need not exist, and a network of pretend hosts.
//
// It works inside namespaces that were made for the purpose. Go cannot act between
// fork and exec, so that is the work of a helper: this binary, in a role that calls Serve.
package view

import (
	"encoding/json"
	"errors"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
)

// ErrForbidden is wrapped by an error that is the host's doing, and no mount's.
var ErrForbidden = errors.New("this host forbids namespaces")

// Mount shows the file or directory Source at Target. Both are absolute and clean.
type Mount struct {
	Source, Target string
	ReadOnly       bool
}

// Plan is what a helper is asked for.
type Plan struct {
	Mounts []Mount
	// Network has the address of each host of a private network, with the length of its prefix.
	Network []netip.Prefix
	// Program, if set, is what the helper then becomes, in Dir.
	Program string
	Argv    []string
	Dir     string
	// Apart has the program, with no mounts, see only its own processes.
	Apart bool
	// Inner marks the helper that is then its parent.
	Inner bool
}

// Answer is what a helper that becomes no program writes. It then waits for the end of its input.
type Answer struct {
	Failure   string
	Forbidden bool
	// Networks are the helper's descriptors of the hosts' network namespaces.
	Networks []int
}

func (a Answer) Error() string { return a.Failure }

// Is makes an Answer wrap what the helper's own error did.
func (a Answer) Is(target error) bool { return a.Forbidden && target == ErrForbidden }

// Helper is how to start this binary so that it calls Serve with the next argument.
type Helper struct {
	Path string
	Argv []string
}

// Command returns the helper's arguments for a plan.
func (h Helper) Command(plan Plan) []string {
	text, _ := json.Marshal(plan) // it holds nothing that cannot be encoded
	return append(h.Argv[:len(h.Argv):len(h.Argv)], string(text))
}

// Wrap has a command that is not yet started run with mounts, in namespaces of its own.
func (h Helper) Wrap(command *exec.Cmd, mounts []Mount) {
	command.Args = h.Command(Plan{Mounts: mounts, Program: command.Path, Argv: command.Args, Dir: command.Dir})
	command.Path, command.Dir, command.SysProcAttr = h.Path, "", Attributes(nil, false)
}

// Serve is the life of a helper, and returns its exit status.
func Serve(argument string) (int, error) {
	var plan Plan
	switch err := json.Unmarshal([]byte(argument), &plan); {
	case err != nil:
		return 0, err
	case plan.Apart:
		return plan.keepApart()
	case plan.Program != "":
		return 0, plan.become()
	}
	return 0, plan.found()
}

func (p *Plan) found() error {
	var answer Answer
	err := Apply(p.Mounts)
	if err == nil && len(p.Network) > 0 {
		answer.Networks, err = makeNetwork(p.Network)
	}
	if err != nil {
		answer.Failure, answer.Forbidden = err.Error(), errors.Is(err, ErrForbidden)
	}
	if err := json.NewEncoder(os.Stdout).Encode(answer); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func (p *Plan) become() (err error) {
	if p.Dir == "" {
		p.Dir, err = os.Getwd()
		if err != nil {
			return err
		}
	}
	if err := Apply(p.Mounts); err != nil {
		return err
	}
	if err := errors.Join(os.Chdir(p.Dir), DropPowers()); err != nil {
		return err
	}
	return p.exec()
}

func (p *Plan) exec() error {
	return &os.PathError{Op: "exec", Path: p.Program, Err: syscall.Exec(p.Program, p.Argv, os.Environ())}
}
