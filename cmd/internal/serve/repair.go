package serve

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/layout"
	"sloop/spool/store"
	"sloop/spool/supervisors"
	"sloop/spool/wire"
)

// Repair is `sloop repair`.
func Repair() *cli.Command {
	return withoutArguments(cli.Command{Name: "repair", Summary: "make a damaged spool usable again"},
		"Save all that can be read of a damaged journal or history, and keep the damaged files as they were. "+
			"The dispatcher is stopped meanwhile, and running jobs run on.\n\n"+
			"A pending job that a lost line may have started, changed or cancelled is held until `sloop resume`.",
		repair)
}

func repair(call *cli.Call) error {
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	spool := client.Spool
	if _, err := os.Stat(spool.Data()); err != nil {
		return fmt.Errorf("there is no spool to repair: %w", err)
	}
	if err := wire.CheckOwner(spool); err != nil {
		return err
	}
	if err := spool.Claim(); err != nil {
		return err
	}
	lock, err := displaceDispatcher(client)
	if err != nil {
		return err
	}
	defer lock.Close()
	repaired, err := store.Repair(spool.Data(), job.TimeOf(time.Now()), func() (store.Statuses, error) { return supervisors.Ask(spool) })
	if err == nil {
		describeRepair(call, spool, repaired)
	}
	return err
}

// displaceDispatcher takes the spool's lock. Supervisors and commands may keep
// starting dispatchers, each of which holds it for a moment.
func displaceDispatcher(client *wire.Client) (*os.File, error) {
	client.Passive = true
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		lock, err := wire.TryLock(client.Spool.Lock())
		if !errors.Is(err, wire.ErrLocked) {
			return lock, err
		}
		// One that cannot open the spool refuses, and then leaves by itself.
		if _, err := wire.Stop.Do(client, &wire.None{}); err != nil {
			time.Sleep(2 * time.Millisecond)
		}
	}
	return nil, fmt.Errorf("the dispatcher of %s does not stop", client.Spool)
}

func describeRepair(call *cli.Call, spool layout.Spool, r *store.Repaired) {
	const mostLines = 20
	if r.Backup == "" {
		call.Printf("Nothing in %s is damaged.\n", spool)
	} else {
		call.Printf("Repaired %s: %s recovered, %d lost.\n", spool, unit.Counted(r.Mended, "damaged line"), len(r.Lost))
	}
	for _, lost := range r.Lost[:min(len(r.Lost), mostLines)] {
		about := ""
		if lost.Job != 0 {
			about = ", which seems to be about job " + lost.Job.String()
		}
		if lost.ToEnd {
			about = ", and any that followed it"
		}
		call.Printf("  line %d of %s%s\n", lost.Number, lost.File, about)
	}
	if len(r.Lost) > mostLines {
		call.Printf("  and %d more\n", len(r.Lost)-mostLines)
	}
	listJobs(call, "Found again, as their supervisors know of them", r.Reinstated)
	listJobs(call, "Ended as NODE_FAIL, as their true end may be lost", r.Ended)
	listJobs(call, "Ended as NODE_FAIL, as their script is lost", r.Scriptless)
	listJobs(call, "Held, as they may have run or been cancelled already", r.Held)
	if r.Backup != "" && (r.Restored || len(r.Held) > 0) {
		call.Printf("Cancel the pending jobs that should not run, and release the rest with `sloop resume`.\n")
	}
	if r.Backup != "" {
		call.Printf("The old files, which may hold jobs' environments, are in %s.\n", r.Backup)
	}
	if spool.IsService() {
		call.Printf("The service is stopped. systemd starts it with the next command; otherwise run `sloop serve`.\n")
	}
}

func listJobs(call *cli.Call, title string, ids []job.ID) {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = id.String()
	}
	if len(ids) > 0 {
		call.Printf("%s: %s\n", title, strings.Join(texts, ","))
	}
}
