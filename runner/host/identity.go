package host

import (
	"fmt"
	"os"
	"strings"
)

// FileID tells a file from its copies, and from a later file of its name.
type FileID struct {
	Inode uint64
	// Born is in nanoseconds since 1970, or 0 where the file system does not say.
	Born int64
}

// Same compares two ids, either of which may lack its time.
func (id FileID) Same(other FileID) bool {
	return id.Inode == other.Inode && (id.Born == other.Born || id.Born == 0 || other.Born == 0)
}

// Identity tells this machine, or this container, from the others that can see
// dir, whatever they are called. Machines that were cloned from one image differ
// only in their boots, so on a shared file system it lasts for one boot.
func Identity(dir string) string {
	machine, _ := os.ReadFile("/etc/machine-id") // containers and macOS have none
	root, _ := FileIDOf("/")                     // the rest must then do
	identity := fmt.Sprint(strings.TrimSpace(string(machine)), root)
	if !onLocalDisk(dir) {
		identity += BootID()
	}
	return identity
}
