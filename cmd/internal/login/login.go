// Package login starts the login node of `sloop run --ssh`, and holds what the two
// say to each other. The server is package sshd, in the other binary.
package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"sloop/spool/layout"
)

// ProcessName is that of the server.
const ProcessName = "sloop-login"

// Settings come on the server's input, where no other user can read them. It
// serves until that input ends.
type Settings struct {
	// Port is 0 for any that is free.
	Port int
	// Dir is made for the files that clients need.
	Dir string
	// KeyFiles hold keys that are let in besides the run's own.
	KeyFiles []KeyFile
	// Password is empty where none is accepted.
	Password string
}

// KeyFile is a private key, or lines of public keys.
type KeyFile struct {
	Name string
	Text []byte
}

// Address is the server's answer: how to reach it, or why it does not serve.
type Address struct {
	Port        int
	Key, Config string
	Failure     string
}

// Export tells the processes that start from now on where the server is.
func (a *Address) Export() error {
	return errors.Join(
		os.Setenv("SLOOP_SSH_PORT", strconv.Itoa(a.Port)),
		os.Setenv("SLOOP_SSH_KEY", a.Key),
		os.Setenv("SLOOP_SSH_CONFIG", a.Config),
	)
}

// Start starts a server, whose sessions get this process's environment, and which
// serves until lifeline is closed. prepare may change how it is started.
func Start(settings *Settings, prepare func(*exec.Cmd) error) (address *Address, lifeline io.Closer, err error) {
	path, err := layout.Sibling(layout.NetBinary)
	if err != nil {
		return nil, nil, err
	}
	server := &exec.Cmd{Path: path, Args: []string{ProcessName}, Stderr: os.Stderr, SysProcAttr: &syscall.SysProcAttr{}}
	if err := prepare(server); err != nil {
		return nil, nil, err
	}
	server.SysProcAttr.Setsid = true // Ctrl-C is for the command, which may need its logins to clean up
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, server.Start()); err != nil {
		return nil, nil, err
	}
	defer output.Close()
	address = &Address{}
	if err := errors.Join(json.NewEncoder(input).Encode(settings), json.NewDecoder(output).Decode(address)); err != nil {
		address.Failure = fmt.Sprintf("%s did not start: %v", path, err)
	}
	if address.Failure != "" {
		return nil, nil, errors.Join(errors.New(address.Failure), input.Close())
	}
	return address, input, nil
}
