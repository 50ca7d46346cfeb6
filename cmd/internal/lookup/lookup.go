// Package lookup owns the lists in a report's options, and the names in them that
// only the host can resolve: users and groups.
package lookup

import (
	"os"
	"os/user"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// Items splits a list at its commas, and drops the empty items.
func Items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// Me is the user who runs the command.
func Me() job.UID { return job.UID(os.Getuid()) }

// User reads a user's name or number.
func User(name string) (job.UID, bool) {
	// A static binary reads only /etc/passwd, which a directory's users are not in.
	if entry, err := user.Lookup(name); err == nil {
		name = entry.Uid
	} else if name != "" && name == os.Getenv("USER") {
		return Me(), true
	}
	uid, err := strconv.ParseUint(name, 10, 32)
	return job.UID(uid), err == nil
}

// Group reads a group's name or number.
func Group(name string) (job.GID, bool) {
	if entry, err := user.LookupGroup(name); err == nil {
		name = entry.Gid
	}
	gid, err := strconv.ParseUint(name, 10, 32)
	return job.GID(gid), err == nil
}
