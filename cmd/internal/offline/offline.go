// Package offline gets a description of the cluster for the commands that must
// never start a dispatcher, because a dispatcher may start jobs.
package offline

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"strconv"

	"sloop/cmd/internal/preset"
	"sloop/compat/job"
	"sloop/runner/host"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// NewClient returns a client whose calls fail where no dispatcher is running.
func NewClient() (*wire.Client, error) {
	client, err := wire.NewClient()
	if err == nil {
		client.Passive = true
	}
	return client, err
}

// Cluster asks the dispatcher if one is running, and else reads the configuration.
func Cluster() (*cluster.Cluster, error) {
	client, err := NewClient()
	if err != nil {
		return nil, err
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err == nil {
		return &state.Cluster, nil
	}
	if !errors.Is(err, wire.ErrNoDispatcher) || client.Settings == nil {
		return nil, err
	}
	path := cmp.Or(client.Settings.Config, client.Settings.DefaultConfig)
	text, err := os.ReadFile(path)
	if err != nil && (client.Settings.Config != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	return Parse(path, text)
}

// Named is the cluster of a file or a preset, or for "" the current one.
func Named(fileOrPreset string) (*cluster.Cluster, error) {
	if fileOrPreset == "" {
		return Cluster()
	}
	path, text, err := preset.Resolve(fileOrPreset)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads a cluster.toml as this user's own, on this host.
func Parse(path string, text []byte) (*cluster.Cluster, error) {
	facts := host.Detect()
	return cluster.Parse(cluster.Source{
		Path: path, Text: text, Owner: Me().User,
		Host: cluster.Host{Name: facts.Name, CPUs: facts.CPUs, Memory: job.Megabytes(facts.MemoryBytes >> 20)},
	})
}

// Me is the owner of the jobs that this process would submit.
func Me() job.Owner {
	me := job.Owner{UID: job.UID(os.Geteuid()), GID: job.GID(os.Getegid()), User: strconv.Itoa(os.Geteuid())}
	if account, err := user.Current(); err == nil {
		me.User = account.Username
	}
	return me
}

// MyGroups names this process's Unix groups.
func MyGroups() []string {
	ids, _ := os.Getgroups() // Without them, only the user's own associations count.
	var names []string
	for _, id := range append(ids, os.Getegid()) {
		if group, err := user.LookupGroupId(strconv.Itoa(id)); err == nil {
			names = append(names, group.Name)
		}
	}
	return names
}
