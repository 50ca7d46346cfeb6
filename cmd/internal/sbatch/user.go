package sbatch

import (
	"errors"
	"fmt"
	"os/user"
	"strconv"
	"syscall"

	"sloop/cmd/internal/cli"
)

// becomeUser takes on the ids that root gave with --uid and --gid, since the
// dispatcher believes nothing but the connection's.
func becomeUser(name, group string) error {
	if name == "" && group == "" {
		return nil
	}
	uid, gid := "0", "0"
	if name != "" {
		account, err := user.Lookup(name)
		if err != nil {
			account, err = user.LookupId(name)
			if err != nil {
				return failure(cli.Verbatim("Invalid --uid specification"))
			}
		}
		uid, gid = account.Uid, account.Gid
	}
	if found, err := user.LookupGroup(group); err == nil {
		gid = found.Gid
	} else if group != "" {
		gid = group
	}
	userID, _ := strconv.Atoi(uid)
	groupID, err := strconv.Atoi(gid)
	if err != nil {
		return failure(cli.Verbatim("Invalid --gid specification"))
	}
	if err := errors.Join(syscall.Setgroups([]int{groupID}), syscall.Setgid(groupID), syscall.Setuid(userID)); err != nil {
		return failure(fmt.Errorf("cannot become user %s: %w", uid, err))
	}
	return nil
}
