package layout

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"

	"sloop/runner/host"
)

// A user's default spool is named after the host, since many hosts may share a
// home. A laptop changes its name with its network, so a link beside the spool,
// named after the machine itself, leads back to it.

// personal returns the default spool, or "" for a user without a home.
func personal() (Spool, error) {
	state := baseDir("XDG_STATE_HOME", ".local/state")
	if state == "" {
		return "", nil
	}
	name, err := os.Hostname()
	if err != nil {
		return "", err
	}
	return personalIn(filepath.Join(state, "sloop"), name), nil
}

func personalIn(dir, hostName string) Spool {
	named := filepath.Join(dir, hostName)
	if _, err := os.Stat(named); err == nil {
		return Spool(named)
	}
	if former, err := os.Readlink(machineLink(dir)); err == nil && filepath.Base(former) == former {
		if _, err := os.Stat(filepath.Join(dir, former)); err == nil {
			return Spool(filepath.Join(dir, former))
		}
	}
	return Spool(named)
}

func machineLink(dir string) string {
	sum := fnv.New64a()
	sum.Write([]byte(host.Identity(dir)))
	return fmt.Sprintf("%s/.machine-%016x", dir, sum.Sum64())
}

// RememberMachine lets the default spool be found after the host is renamed.
// For any other spool it does nothing.
func (s Spool) RememberMachine() {
	if usual, _ := personal(); s == usual { // an error leaves no spool to match
		s.linkMachine()
	}
}

// linkMachine ignores failures, after which the spool is still found by its name.
func (s Spool) linkMachine() {
	link, name := machineLink(filepath.Dir(string(s))), filepath.Base(string(s))
	if former, err := os.Readlink(link); err == nil && former != name {
		_ = os.Remove(link)
	}
	_ = os.Symlink(name, link)
}
