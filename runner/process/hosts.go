package process

import (
	"sloop/runner"
	"sloop/runner/internal/spawn"
)

// furnished is a job's view, with the namespaces that were made for it, if any.
type furnished struct {
	runner.View
	namespaces *spawn.Namespaces
}

func (j *job) Furnish(plan runner.View) error {
	j.runner.mu.Lock()
	defer j.runner.mu.Unlock()
	needsHelper := len(plan.Mounts)+len(plan.Network) > 0
	for _, host := range plan.Hosts {
		// Root must not mount where another user says.
		needsHelper = needsHelper || j.spec.Owner != nil && len(host.Mounts) > 0
	}
	made := furnished{View: plan}
	if needsHelper {
		var err error
		made.namespaces, err = spawn.Found(plan.Helper, plan.Plan, j.spec.Owner)
		if err != nil {
			return err
		}
	}
	j.view.close()
	j.view = made
	return nil
}

func (f *furnished) close() {
	if f.namespaces != nil {
		f.namespaces.Close()
	}
}
