package serve

import (
	"errors"

	"sloop/cmd/internal/cli"
	"sloop/spool/wire"
)

// Stop is `sloop stop`.
func Stop() *cli.Command {
	return withoutArguments(cli.Command{Name: "stop", Summary: "end the dispatcher"},
		"End the dispatcher, if one is running. Running jobs run on and pending jobs wait, and the next command starts it again.",
		func(call *cli.Call) error {
			client, err := wire.NewClient()
			if err != nil {
				return err
			}
			client.Passive = true
			left, err := wire.Stop.Do(client, &wire.None{})
			switch {
			case errors.Is(err, wire.ErrNoDispatcher):
				return nil
			case err == nil && left.Running+left.Pending > 0:
				call.Infof("%d running and %d pending jobs are left; the next command takes them up again", left.Running, left.Pending)
			}
			return err
		})
}

// Resume is `sloop resume`.
func Resume() *cli.Command {
	return withoutArguments(cli.Command{Name: "resume", Summary: "release the jobs that a reboot, a restore or a repair held"},
		"Release the jobs that were pending when the machine went down, and those that were running with --requeue. "+
			"Until then they wait with the reason HeldAfterReboot.\n\n"+
			"It also releases the jobs that wait with the reason HeldAfterRestore: those of a spool that was copied "+
			"or restored from a backup, and those that `sloop repair` was unsure of.",
		func(call *cli.Call) error {
			client, err := wire.NewClient()
			if err != nil {
				return err
			}
			resumed, err := wire.ResumeHeld.Do(client, &wire.None{})
			if err == nil {
				call.Printf("Jobs released: %d\n", resumed.Jobs)
			}
			return err
		})
}
