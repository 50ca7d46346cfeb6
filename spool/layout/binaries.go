package layout

import (
	"fmt"
	"os"
	"path/filepath"
)

// sloop is two binaries in one directory. The second holds the network's servers
// and their cryptography, which would slow the start of every short command.
const (
	MainBinary = "sloop"
	NetBinary  = "sloop-net"
)

// Sibling returns the path of one of the binaries, in the directory of the one that is running.
func Sibling(name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(self), name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("this needs %s beside %s, where install.sh puts it: %w", name, self, err)
	}
	return path, nil
}
