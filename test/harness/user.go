package harness

import (
	"os/user"
	"strconv"
	"testing"
)

// User is a Unix user.
type User struct {
	Name, Group string
	UID, GID    int
}

// LookupUser finds a user of the host.
func LookupUser(t testing.TB, name string) User {
	t.Helper()
	entry, err := user.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return userOf(entry)
}

func userOf(entry *user.User) User {
	found := User{Name: entry.Username, Group: entry.Gid}
	found.UID, _ = strconv.Atoi(entry.Uid) // always a number on Unix
	found.GID, _ = strconv.Atoi(entry.Gid)
	if group, err := user.LookupGroupId(entry.Gid); err == nil {
		found.Group = group.Name
	}
	return found
}

// CurrentUser is the one who runs the tests.
func CurrentUser(t testing.TB) User {
	t.Helper()
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	return userOf(me)
}
