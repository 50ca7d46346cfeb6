package dispatch

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"sync"

	"sloop/compat/job"
	"sloop/runner/choose"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// runners remembers the runner that each setting came to, as finding out is slow.
type runners struct {
	mu     sync.Mutex
	chosen map[string]string
}

func (r *runners) choose(name string) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if chosen, ok := r.chosen[name]; ok {
		return chosen, nil
	}
	chosen, err := choose.Choose(name)
	if err == nil {
		r.chosen[name] = chosen
	}
	return chosen, err
}

// configure takes up a command's settings, which may be nil, and the file that
// they name as it is now. If those are bad, the cluster stays as it was.
func (d *dispatcher) configure(asked *wire.Settings, submits bool) error {
	var settings, before wire.Settings
	var current []byte
	d.inspect(func() {
		settings = d.queue.MergeSettings(asked, submits)
		before, current = d.queue.Configuration()
	})
	text, err := readConfig(settings)
	if err != nil || settings == before && bytes.Equal(text, current) {
		return err
	}
	base, err := d.parseConfig(settings, text)
	if err != nil {
		return err
	}
	refusal, _ := d.event(func() error { d.queue.Configure(settings, text, base); return nil }) // a failed write is tried again
	return refusal
}

// readConfig reads a file that has to exist only if it was named.
func readConfig(settings wire.Settings) ([]byte, error) {
	text, err := cluster.ReadFile(settings.ConfigPath())
	if os.IsNotExist(err) && settings.Config == "" {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return text, nil
}

func (d *dispatcher) parseConfig(settings wire.Settings, text []byte) (*cluster.Cluster, error) {
	c, err := cluster.Parse(cluster.Source{
		Path: settings.ConfigPath(), Text: text, Host: d.host.offer(settings), Shared: d.shared, Owner: d.host.owner,
		CPUs: settings.CPUs, Memory: settings.Memory, Runner: settings.Runner, TimeScale: settings.TimeScale,
	})
	if err != nil {
		return nil, err
	}
	c.Runner.Backend, err = d.host.runners.choose(c.Runner.Backend)
	return c, err
}

// lastGoodConfig returns the cluster that the last dispatcher had, so that a file
// that has gone bad since does not stop the queue. Nothing else runs yet.
func (d *dispatcher) lastGoodConfig() (wire.Settings, []byte, *cluster.Cluster, error) {
	settings, text := d.queue.Configuration()
	base, err := d.parseConfig(settings, text)
	if err != nil {
		log.Printf("the last configuration no longer holds: %v", err)
		settings, text = wire.Settings{}, nil
		base, err = d.parseConfig(settings, text)
	}
	return settings, text, base, err
}

func (d *dispatcher) configureAsBefore() error {
	settings, text, base, err := d.lastGoodConfig()
	if err == nil {
		d.queue.Configure(settings, text, base)
	}
	return err
}

// configureService falls back on the last good configuration, unless the spool is
// new. Nothing else runs yet.
func (d *dispatcher) configureService(settings wire.Settings, newSpool bool) error {
	var base *cluster.Cluster
	text, err := readConfig(settings)
	if err == nil {
		base, err = d.parseConfig(settings, text)
	}
	switch {
	case err == nil:
	case newSpool:
		return err
	default:
		log.Printf("keeping the last good configuration: %v", err)
		_, text, base, err = d.lastGoodConfig()
	}
	if err == nil {
		d.queue.Configure(settings, text, base)
	}
	return err
}

func (d *dispatcher) reconfigure(c *caller, request *wire.Reconfiguration) (*wire.None, error) {
	if !c.Admin {
		return nil, job.ErrInvalidUser
	}
	err := c.configErr
	if d.shared {
		err = d.configure(nil, false)
	}
	if err == nil && request.PullsTriggers {
		err, _ = d.event(func() error { d.queue.Reconfigured(); return nil }) // a failed write is tried again
	}
	return &wire.None{}, err
}
