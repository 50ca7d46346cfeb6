package dispatch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"sloop/spool/store"
	"sloop/spool/wire"
)

// triggerLimit is how long Slurm too lets a trigger's program run.
const triggerLimit = 5 * time.Minute

func (d *dispatcher) setTrigger(c *caller, t *wire.Trigger) (*wire.None, error) {
	who := d.identify(c)
	return &wire.None{}, d.durably(func() error { return d.queue.SetTrigger(who, t) })
}

func (d *dispatcher) clearTriggers(c *caller, filter *wire.TriggerFilter) (*wire.None, error) {
	return &wire.None{}, d.durably(func() error { return d.queue.ClearTriggers(&c.Caller, filter) })
}

func (d *dispatcher) triggers(*caller, *wire.None) (*wire.TriggerList, error) {
	var list wire.TriggerList
	return &list, d.locked(func() error { list.Triggers = d.queue.Triggers(); return nil })
}

// runTrigger starts a program once its run is on disk, so that no successor makes it again. It needs the lock.
func (d *dispatcher) runTrigger(argv []string, position store.Position) {
	settings, _ := d.queue.Configuration()
	d.triggerRuns.Go(func() {
		err := d.sync(position)
		if err == nil {
			err = runProgram(argv, d.spool.SiteEntries(settings.Config))
		}
		_, _ = d.event(func() error { d.queue.TriggerEnded(argv, err); return nil }) // it stores nothing
	})
}

func runProgram(argv, environment []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), triggerLimit)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Env, command.Stderr = "/", environment, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	err := command.Run()
	if ctx.Err() != nil {
		return fmt.Errorf("it was killed after %v", triggerLimit)
	}
	return err
}
