package rehearse

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"sloop/cmd/internal/login"
	"sloop/spool/cluster"
)

// loginNode is the ssh server of --ssh.
type loginNode struct {
	login.Settings
	wanted bool
	// lifeline keeps the server alive for as long as this process is.
	lifeline io.Closer
}

func (s *settings) setSSH(port string) error {
	s.ssh.wanted = true
	if port == "" {
		return nil
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return fmt.Errorf("--ssh takes a port from 1 to 65535, not %q", port)
	}
	s.ssh.Port = int(number)
	return nil
}

func (s *settings) addSSHKey(path string) error {
	text, err := cluster.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--ssh-key: %w", err)
	}
	s.ssh.wanted, s.ssh.KeyFiles = true, append(s.ssh.KeyFiles, login.KeyFile{Name: path, Text: text})
	return nil
}

// setSSHPassword takes a file, as every user can read a command line.
func (s *settings) setSSHPassword(path string) error {
	text, err := cluster.ReadFile(path)
	if err != nil {
		return fmt.Errorf("--ssh-password-file: %w", err)
	}
	line, _, _ := strings.Cut(strings.TrimPrefix(string(text), "\uFEFF"), "\n")
	s.ssh.wanted, s.ssh.Password = true, strings.TrimSuffix(line, "\r")
	if s.ssh.Password == "" || strings.ContainsRune(line, 0) {
		return fmt.Errorf("--ssh-password-file: the first line of %s is not a password in UTF-8", path)
	}
	return nil
}

var errDryLogin = errors.New("a dry run has no login node: give --stub or --ssh")

// startLogin starts the login node, if one is wanted. Its sessions see the paths that the command does.
func (r *rehearsal) startLogin() error {
	if !r.ssh.wanted {
		return nil
	}
	r.ssh.Dir = filepath.Join(string(r.spool), "ssh")
	address, lifeline, err := login.Start(&r.ssh.Settings, r.showMaps)
	if err != nil {
		return fmt.Errorf("--ssh: %w", err)
	}
	r.ssh.lifeline = lifeline
	return address.Export()
}
