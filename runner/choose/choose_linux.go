package choose

import (
	"errors"
	"fmt"
	"log"
	"os"

	"sloop/runner"
	"sloop/runner/cgroup"
	"sloop/runner/process"
	"sloop/runner/systemd"
)

func prepare(kind runner.Kind, named bool) error {
	if kind == runner.Systemd {
		return systemd.Prepare()
	}
	if _, err := os.Stat("/run/systemd/system"); err == nil && !cgroup.Delegated() {
		if !named {
			return errors.New("systemd has not delegated our cgroup")
		}
		// In any other unit, the first OOM kill would make systemd end all of it.
		if err := systemd.Prepare(); err != nil {
			return fmt.Errorf("our cgroup is not delegated, and %w", err)
		}
	}
	return cgroup.Prepare(named)
}

func enclosure(kind runner.Kind, options runner.Options) process.Enclosure {
	switch kind {
	case runner.Systemd:
		return systemd.Enclosure{Options: options}
	case runner.Cgroup:
		return cgroup.Enclosure{Options: options}
	default:
		return nil
	}
}

func sweepCgroup(options runner.Options) {
	if err := cgroup.Sweep(options); err != nil {
		log.Printf("cannot remove a lost job's cgroup: %v", err)
	}
}

// Logout says why a runner's jobs outlive their user's logout, or returns "".
func Logout(kind runner.Kind) string {
	if kind == runner.Systemd {
		return systemd.Logout()
	}
	return likeNohup
}
