package rehearse

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sloop/cmd/internal/offline"
	"sloop/cmd/internal/preset"
	"sloop/cmd/internal/profile"
	"sloop/compat/jobenv"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/runner/tidy"
	"sloop/spool/cluster"
	"sloop/spool/layout"
	"sloop/spool/oldlog"
	"sloop/spool/site"
	"sloop/spool/stub"
	"sloop/spool/supervise/standin"
	"sloop/spool/watch"
	"sloop/spool/wire"
)

// sandbox is a private spool that this process's environment leads to.
type sandbox struct {
	spool  layout.Spool
	client *wire.Client
	// lifeline is open for as long as this process lives: see keeper.go.
	lifeline *os.File
}

// newSandbox starts no dispatcher, but for a cluster that it must check: the
// first command that needs one does.
func newSandbox(s *settings, commands []string) (*sandbox, error) {
	spool, err := layout.NewRehearsal()
	if err != nil {
		return nil, err
	}
	b := &sandbox{spool: spool}
	if err := b.furnish(s, commands); err != nil {
		b.stop()
		return nil, errors.Join(err, b.remove())
	}
	return b, nil
}

func (b *sandbox) furnish(s *settings, commands []string) (err error) {
	err = b.spool.LinkCommands(commands)
	if err != nil {
		return err
	}
	b.lifeline, err = startKeeper(b.spool)
	if err != nil {
		return err
	}
	rehearsal := site.Rehearsal{Maps: s.maps, Stub: s.stub}
	if s.cluster != "" {
		err = b.describe(s.cluster)
	} else {
		rehearsal.OfService, err = b.mirrorCluster()
	}
	leaveJob()
	if s.timeScale != "" {
		err = errors.Join(err, os.Setenv("SLOOP_TIME_SCALE", s.timeScale))
	}
	err = errors.Join(err, site.Rehearse(b.spool, rehearsal), oldlog.Begin(b.spool), b.leadCommandsHere(s.stub))
	if err != nil {
		return err
	}
	b.client, err = wire.NewClient()
	if err == nil && (s.cluster != "" || s.maps != nil) {
		_, err = wire.Cluster.Do(b.client, &wire.None{})
	}
	return err
}

// leadCommandsHere sets the environment of the command, and keeps sloop's part of it for one that loses it.
func (b *sandbox) leadCommandsHere(choice stub.Choice) error {
	standIns, err := standin.Install(b.spool)
	if err != nil {
		return err
	}
	env := jobenv.NewEnv(os.Environ())
	displaced := env.Get(layout.SpoolVariable)
	if choice != "" { // through the overlay, any other spool would seem to have lost its jobs
		displaced = layout.AnySpool
	}
	if err := b.spool.Displace(displaced); err != nil {
		return err
	}
	env.Set(layout.SpoolVariable, string(b.spool))
	env.Set(watch.FileVariable, b.events())
	if config := layout.DefaultConfig(); env.Get(layout.ConfigVariable) == "" && isFile(config) {
		env.Set(layout.ConfigVariable, config)
	} else if config := env.Get(layout.ConfigVariable); config != "" {
		config, err = filepath.Abs(config)
		env.Set(layout.ConfigVariable, config)
	}
	standIns.Offer(env, b.spool, standin.Node{}, site.LastWrappers(env.Get("PATH")))
	choice.Offer(env, b.spool)
	if choice != "" {
		err = errors.Join(err, stub.Begin(b.spool, choice, standIns.Stub()))
	}
	var own []string
	for _, entry := range env.Entries() {
		name, value, _ := strings.Cut(entry, "=")
		if os.Getenv(name) != value {
			err = errors.Join(err, os.Setenv(name, value))
		}
		if strings.HasPrefix(name, "SLOOP_") && !strings.HasSuffix(name, "PATH") {
			own = append(own, entry)
		}
	}
	return errors.Join(err, b.spool.Gather(own))
}

// events is the file of what goes wrong in the command itself.
func (b *sandbox) events() string { return string(b.spool) + "/events" }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// describe points the commands to a cluster's file, which for a preset it writes.
func (b *sandbox) describe(fileOrPreset string) error {
	path, text, err := preset.Resolve(fileOrPreset)
	if err != nil {
		return err
	}
	if !isFile(fileOrPreset) {
		return b.writeCluster(text)
	}
	return os.Setenv(layout.ConfigVariable, path)
}

func (b *sandbox) writeCluster(text []byte) error {
	path := filepath.Join(string(b.spool), "cluster.toml")
	return errors.Join(os.WriteFile(path, text, 0o600), os.Setenv(layout.ConfigVariable, path))
}

// mirrorCluster takes the cluster of the queue that sbatch would use, with what commands have changed in it.
// Where no dispatcher is running, the configuration leads to the same file in the private spool.
func (b *sandbox) mirrorCluster() (ofService bool, err error) {
	client, err := offline.NewClient()
	if err != nil || os.Getenv(layout.ConfigVariable) != "" {
		return false, nil //nolint:nilerr // with no home there is no other queue
	}
	client.Settings = nil // asking must change nothing there
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil && !client.Spool.IsService() {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("cannot ask the service for its cluster (--cluster names another): %w", err)
	}
	live := &state.Cluster
	text, readErr := cluster.ReadFile(state.ConfigPath)
	if !live.Open {
		if configured, err := offline.Parse(state.ConfigPath, text); readErr != nil || err != nil || cluster.Format(configured) != cluster.Format(live) {
			return live.Shared, b.writeCluster([]byte(cluster.Format(live)))
		}
	}
	if readErr != nil && !os.IsNotExist(readErr) {
		return false, fmt.Errorf("cannot read the queue's configuration (--cluster names another): %w", readErr)
	}
	if readErr != nil && !live.Shared {
		return false, nil
	}
	return live.Shared, b.writeCluster(text)
}

// leaveJob drops what an enclosing job, sloop's or Slurm's, put in the
// environment: srun would look for that job in the private cluster.
func leaveJob() {
	if os.Getenv("SLURM_JOB_ID") == "" {
		return
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "SLURM") && name != unit.TimeFormatVariable && name != jobtext.TaskLimitVariable || name == profile.AppliedVariable {
			_ = os.Unsetenv(name) // it cannot fail on Unix
		}
	}
}

// used reports whether any command has started the dispatcher.
func (b *sandbox) used() bool {
	_, err := os.Stat(b.spool.Lock())
	return err == nil
}

// stop has the dispatcher leave, if there is one.
func (b *sandbox) stop() {
	if b.client != nil && b.used() {
		passive := *b.client
		passive.Passive = true
		_, _ = wire.Stop.Do(&passive, &wire.None{}) // one that does not answer leaves with its spool
	}
}

// checkKeep refuses, before any work is done, a directory in which the queue could not be kept.
func checkKeep(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 {
		return fmt.Errorf("--keep takes a new or empty directory, and %s holds %s", dir, entries[0].Name())
	}
	return err
}

// keepRecords copies the records of a queue that has stopped to a spool of their own.
func (b *sandbox) keepRecords(dir string) error {
	kept := layout.Spool(dir)
	if err := errors.Join(kept.Claim(), os.Chmod(dir, 0o700)); err != nil || !b.used() {
		return err
	}
	return os.CopyFS(kept.Data(), os.DirFS(b.spool.Data()))
}

// remove deletes the spool, which kills the jobs that still run.
func (b *sandbox) remove() error { return tidy.RemoveAll(string(b.spool)) }
