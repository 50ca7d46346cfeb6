package dispatch

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"

	"sloop/compat/job"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// configure takes up a command's settings, which may be nil, and the file that
// they name as it is now. If those are bad, the cluster stays as it was. It takes the lock.
func (d *Dispatcher) configure(asked *wire.Settings) error {
	var settings wire.Settings
	var current []byte
	var same bool
	err := d.locked(func() error {
		settings, current = d.mergeSettings(asked), d.meta.Config
		same = settings == d.meta.Settings
		return nil
	})
	if err != nil {
		return err
	}
	text, err := d.readConfig(settings)
	if err != nil || same && bytes.Equal(text, current) {
		return err
	}
	base, err := d.parseConfig(settings, text)
	if err != nil {
		return err
	}
	return d.event(func() error {
		d.meta.Settings, d.meta.Config, d.metaChanged = settings, text, true
		d.setCluster(base)
		return nil
	})
}

// mergeSettings keeps, for as long as there are jobs, the settings that a
// command does not mention: a plain squeue must not shrink the cluster under them.
func (d *Dispatcher) mergeSettings(asked *wire.Settings) wire.Settings {
	kept := d.meta.Settings
	switch {
	case asked == nil:
		return kept
	case d.unfinished == 0:
		return *asked
	}
	return wire.Settings{
		Config:        cmp.Or(asked.Config, kept.Config),
		DefaultConfig: kept.DefaultConfig,
		CPUs:          cmp.Or(asked.CPUs, kept.CPUs),
		Memory:        cmp.Or(asked.Memory, kept.Memory),
		Runner:        cmp.Or(asked.Runner, kept.Runner),
		TimeScale:     cmp.Or(asked.TimeScale, kept.TimeScale),
	}
}

// readConfig needs no lock. Only a file that was named has to exist.
func (d *Dispatcher) readConfig(settings wire.Settings) ([]byte, error) {
	text, err := cluster.ReadFile(settings.ConfigPath())
	if os.IsNotExist(err) && settings.Config == "" {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return text, nil
}

// parseConfig needs no lock.
func (d *Dispatcher) parseConfig(settings wire.Settings, text []byte) (*cluster.Cluster, error) {
	c, err := cluster.Parse(cluster.Source{
		Path: settings.ConfigPath(), Text: text, Host: d.host.Host, Shared: d.shared, Owner: d.host.owner,
		CPUs: settings.CPUs, Memory: settings.Memory, Runner: settings.Runner, TimeScale: settings.TimeScale,
	})
	if err != nil {
		return nil, err
	}
	c.Runner.Backend, err = d.host.runners.choose(c.Runner.Backend)
	return c, err
}

// configureAsBefore starts from the cluster that the last dispatcher had, so
// that a file that has gone bad since does not stop the queue.
func (d *Dispatcher) configureAsBefore() error {
	c, err := d.parseConfig(d.meta.Settings, d.meta.Config)
	if err != nil {
		log.Printf("the last configuration no longer holds: %v", err)
		d.meta.Settings, d.meta.Config = wire.Settings{}, nil
		if c, err = d.parseConfig(d.meta.Settings, nil); err != nil {
			return err
		}
	}
	d.setCluster(c)
	return nil
}

// configureService falls back on the last good configuration, if there was one.
func (d *Dispatcher) configureService(settings wire.Settings) error {
	var c *cluster.Cluster
	text, err := d.readConfig(settings)
	if err == nil {
		c, err = d.parseConfig(settings, text)
	}
	switch {
	case err == nil:
		d.meta.Config = text
		d.setCluster(c)
	case d.meta.Boot == "":
		return err
	default:
		log.Printf("keeping the last good configuration: %v", err)
		err = d.configureAsBefore()
	}
	d.meta.Settings, d.metaChanged = settings, true
	return err
}

// setCluster puts a new base, or a new overlay, into effect.
func (d *Dispatcher) setCluster(base *cluster.Cluster) {
	c := d.meta.Overlay.Apply(base)
	d.base, d.cluster, d.replan = base, c, true
	d.setting = &wire.Setting{
		ClusterName: c.Name, Open: c.Open, Shared: c.Shared, Policy: c.Policy, Host: c.Host, Runner: c.Runner, Site: c.Site,
	}
	down := map[string]bool{}
	for _, node := range c.Nodes {
		d.setting.NodeNames = append(d.setting.NodeNames, node.Name)
		if slices.ContainsFunc(node.GRES, func(g cluster.GRES) bool { return g.Name == job.GPU }) {
			d.setting.GPUNodes = append(d.setting.GPUNodes, node.Name)
		}
		down[node.Name] = node.Down
	}
	d.retireIdle(d.now)
	for id, j := range d.jobs {
		if !j.State.Ended() {
			d.markForReview(id)
		}
		if j.State != job.Running && j.State != job.Suspended {
			continue
		}
		for _, share := range j.Allocation.Shares {
			if down[share.Node] && !d.jobs[id].Completing {
				d.failNode(j, "node "+share.Node+" was set down")
			}
		}
	}
}

func (d *Dispatcher) reconfigure(c *caller, _ *wire.None) (*wire.None, error) {
	switch {
	case !c.admin:
		return nil, job.ErrInvalidUser
	case d.shared:
		return &wire.None{}, d.configure(nil)
	}
	return &wire.None{}, c.configErr
}

// editCluster makes a change, if the caller administers all that it touches.
func (d *Dispatcher) editCluster(c *caller, edits *cluster.Edits) (*wire.None, error) {
	d.introduce(c)
	if c.configErr != nil {
		return nil, c.configErr
	}
	return &wire.None{}, d.durably(func() error {
		if _, retried := d.receiptOf[c.token()]; retried {
			return nil
		}
		if !c.admin && !d.cluster.Permits(c.name, edits) {
			return job.ErrInvalidUser
		}
		overlay, err := d.meta.Overlay.With(d.base, edits)
		if err != nil {
			return err
		}
		d.firstTime(c)
		d.meta.Overlay, d.metaChanged = overlay, true
		d.setCluster(d.base)
		return nil
	})
}
