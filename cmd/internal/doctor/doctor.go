// Package doctor owns `sloop doctor`, which says what sloop uses and enforces on
// this machine, and how to mend what falls short.
package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Command is `sloop doctor`.
var Command = &cli.Command{Name: "doctor", Summary: "show what is enforced here, and how to fix what is not", Manual: manual, Run: run}

func manual() *getopt.Manual {
	return cli.BareManual("Show the spool, the configuration and the runner in use, which limits are really enforced, the GPUs, " +
		"whether node names resolve, and whether a site's paths can be mounted. Under each shortfall stands the command that would fix it.\n\n" +
		"The limits are read back from an empty job's confinement, which is made for the purpose and is in no queue. " +
		"The exit status is 1 where jobs cannot run at all.")
}

func run(call *cli.Call) int { return cli.RunBare(call, manual, report) }

// finding is one line of the report.
type finding struct {
	topic, text string
	// fix is a command, for a finding that is a shortfall.
	fix string
}

func report(call *cli.Call) error {
	findings, err := examine()
	for _, f := range findings {
		call.Printf("%-12s %s\n", f.topic, f.text)
		if f.fix != "" {
			call.Printf("%-12s fix: %s\n", "", f.fix)
		}
	}
	return err
}

// examine returns what it found before any error.
func examine() ([]finding, error) {
	client, err := wire.NewClient()
	if err != nil {
		return nil, err
	}
	findings := []finding{{topic: "Spool", text: string(client.Spool)}}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return findings, err
	}
	c := &state.Cluster
	findings = append(findings, finding{topic: "Config", text: describeConfig(state.ConfigPath)}, finding{topic: "Cluster", text: describeCluster(c)})
	// A mistake in the file leaves the last good cluster in force, so only this call tells of it.
	if !c.Shared {
		if _, err := wire.Reconfigure.Do(client, &wire.Reconfiguration{}); err != nil {
			return findings, err
		}
	}
	devices, gpus := examineGPUs(c, client.Spool)
	names := examineNamespaces(c)
	limits, err := examineRunner(c, client.Spool, len(devices) > 0) // last, as it takes over waiting for children
	return slices.Concat(findings, limits, gpus, names), err
}

func describeConfig(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "none (`sloop init` writes " + cmp.Or(path, "one") + ")"
	}
	return path
}

func describeCluster(c *cluster.Cluster) string {
	kind, users := fmt.Sprintf("described, %d nodes", len(c.Nodes)), "personal"
	if c.Open {
		kind = "open"
	}
	if c.Shared {
		users = "for all users"
	}
	return fmt.Sprintf("%s, %s; on %d CPUs and %d MiB of %s", kind, users, len(c.Host.CPUs), c.Host.Memory, c.Host.Name)
}
