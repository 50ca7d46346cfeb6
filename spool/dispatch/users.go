package dispatch

import (
	"os/exec"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"sloop/compat/job"
)

// accountLife is how long a change to a user's groups may go unnoticed.
const accountLife = time.Minute

// account is what the host knows of a user.
type account struct {
	job.Owner
	home       string
	gids       []job.GID
	groupNames []string
	lookedUp   time.Time
}

// directory looks users up. That can be slow, so it is never done under the
// dispatcher's lock.
type directory struct {
	mu       sync.Mutex
	accounts map[job.UID]account
}

// lookUp returns a user, acting under the group gid.
func (dir *directory) lookUp(uid job.UID, gid job.GID) account {
	dir.mu.Lock()
	found, ok := dir.accounts[uid]
	dir.mu.Unlock()
	if ok && found.GID == gid && time.Since(found.lookedUp) < accountLife {
		return found
	}
	found = readAccount(uid, gid)
	dir.mu.Lock()
	defer dir.mu.Unlock()
	if dir.accounts == nil {
		dir.accounts = map[job.UID]account{}
	}
	dir.accounts[uid] = found
	return found
}

// readAccount reads the host's files and, as a static binary cannot load the
// modules for LDAP and the like, asks the host's programs about the rest.
func readAccount(uid job.UID, gid job.GID) account {
	id := strconv.FormatUint(uint64(uid), 10)
	found := account{Owner: job.Owner{UID: uid, GID: gid, User: id, Group: groupName(gid)}, lookedUp: time.Now()}
	var groups []string
	if entry, err := user.LookupId(id); err == nil {
		found.User, found.home = entry.Username, entry.HomeDir
		groups, _ = entry.GroupIds() // a user whose groups cannot be listed has just gid
	} else if fields := getent("passwd", id); len(fields) > homeField {
		found.User, found.home = fields[0], fields[homeField]
		output, _ := exec.Command("id", "-G", id).Output() // likewise
		groups = strings.Fields(string(output))
	}
	found.gids, found.groupNames = []job.GID{gid}, []string{found.Group}
	for _, text := range groups {
		if n, err := strconv.ParseUint(text, 10, 32); err == nil && !slices.Contains(found.gids, job.GID(n)) {
			found.gids, found.groupNames = append(found.gids, job.GID(n)), append(found.groupNames, groupName(job.GID(n)))
		}
	}
	return found
}

// The fields of a passwd entry.
const (
	homeField  = 5
	shellField = 6
)

func groupName(gid job.GID) string {
	id := strconv.FormatUint(uint64(gid), 10)
	if group, err := user.LookupGroupId(id); err == nil {
		return group.Name
	}
	if fields := getent("group", id); len(fields) > 1 {
		return fields[0]
	}
	return id
}

func loginShell(uid job.UID) string {
	if fields := getent("passwd", strconv.FormatUint(uint64(uid), 10)); len(fields) > shellField {
		return fields[shellField]
	}
	return ""
}

func getent(database, key string) []string {
	output, _ := exec.Command("getent", database, key).Output() // no output is no entry
	return strings.Split(strings.TrimSpace(string(output)), ":")
}
