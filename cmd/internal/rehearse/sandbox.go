package rehearse

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"sloop/cmd/internal/preset"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/runner/tidy"
	"sloop/spool/layout"
	"sloop/spool/wire"
)

// sandbox is a private spool that this process's environment leads to.
type sandbox struct {
	spool  layout.Spool
	client *wire.Client
}

// newSandbox starts no dispatcher, but for a cluster that it must check: the
// first command that needs one does.
func newSandbox(s *settings, commands []string) (*sandbox, error) {
	dir, err := os.MkdirTemp("", "sloop-run-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	b := &sandbox{spool: layout.Spool(dir)}
	if err := b.furnish(s, commands); err != nil {
		b.stop()
		return nil, errors.Join(err, b.remove())
	}
	return b, nil
}

func (b *sandbox) furnish(s *settings, commands []string) error {
	leaveJob()
	err := errors.Join(
		b.spool.LinkCommands(commands),
		os.Setenv(layout.SpoolVariable, string(b.spool)),
		os.Setenv("PATH", b.spool.Bin()+string(os.PathListSeparator)+os.Getenv("PATH")),
	)
	if s.timeScale != "" {
		err = errors.Join(err, os.Setenv("SLOOP_TIME_SCALE", s.timeScale))
	}
	if err == nil && s.cluster != "" {
		err = b.describe(s.cluster)
	}
	if err != nil {
		return err
	}
	if b.client, err = wire.NewClient(); err == nil && s.cluster != "" {
		_, err = wire.Cluster.Do(b.client, &wire.None{})
	}
	return err
}

// describe points the commands to a cluster's file, which for a preset it writes.
func (b *sandbox) describe(fileOrPreset string) error {
	path, text, err := preset.Resolve(fileOrPreset)
	if err != nil {
		return err
	}
	if info, statErr := os.Stat(fileOrPreset); statErr == nil && info.Mode().IsRegular() {
		path, err = filepath.Abs(path)
	} else {
		path = filepath.Join(string(b.spool), "cluster.toml")
		err = os.WriteFile(path, text, 0o600)
	}
	return errors.Join(err, os.Setenv(layout.ConfigVariable, path))
}

// leaveJob drops what an enclosing job, sloop's or Slurm's, put in the
// environment: srun would look for that job in the private cluster.
func leaveJob() {
	if os.Getenv("SLURM_JOB_ID") == "" {
		return
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "SLURM") && name != unit.TimeFormatVariable && name != jobtext.TaskLimitVariable {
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

// remove deletes the spool, which kills the jobs that still run.
func (b *sandbox) remove() error { return tidy.RemoveAll(string(b.spool)) }
