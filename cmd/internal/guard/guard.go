// Package guard is the process that a watched shell asks before a command that may
// meet the wrong files, and that stops the job if it would.
package guard

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"sloop/cmd/internal/cli"
	"sloop/compat/dryrun"
	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/layout"
	"sloop/spool/watch"
	"sloop/spool/wire"
)

// Command takes a question, "tests", "stop" or for a dry run "prepare", and an event.
var Command = &cli.Command{Name: "sloop-guard", Run: run}

func run(call *cli.Call) int {
	var events []finding.Event
	if len(call.Args) == 2 {
		events = finding.DecodeEvents(call.Args[1])
	}
	if len(events) != 1 {
		return call.Fail("", errors.New("only the shell of a job starts this"))
	}
	e := &events[0]
	c := &watch.Case{Home: []string{cmp.Or(os.Getenv("SLURM_SUBMIT_DIR"), e.Dir)}}
	// A job's script lies beside its events. A rehearsal's own command has none there.
	own := layout.Supervisor(filepath.Dir(os.Getenv(watch.FileVariable))).Script()
	if text, err := os.ReadFile(own); err == nil {
		c.Main = finding.Script{Copy: own, Text: text}
	}
	if call.Args[0] == "prepare" {
		call.Printf("%s", dryrun.Preparation(e.Command))
		return 0
	}
	if call.Args[0] == "stop" {
		stop(call, c, e)
		return 0
	}
	for _, hazard := range c.Judge().Hazards(e) {
		if test := hazard.Test(); test != "" {
			call.Printf("%s && sloop_empty '%s'\n", test, hazard.Variable)
		}
	}
	return 0
}

// stop has a batch job ended, and prints "stop" for the shell to end itself. Where it cannot
// find out whether the guard is on, it is.
func stop(call *cli.Call, c *watch.Case, e *finding.Event) {
	if _, stops := c.Judge().Stops(e); !stops {
		return
	}
	client, err := wire.NewClient()
	var inside layout.Inside
	var j *job.Job
	if err == nil {
		var on bool
		inside, _ = client.Spool.Enclosing()
		if j, on = describe(client, inside); !on {
			return
		}
	}
	if j != nil {
		c.Main = finding.ScriptOf(j, c.Main.Copy, c.Main.Text)
	}
	found, _ := c.Judge().Stops(e)
	watch.Note(e)
	order := &wire.GuardStop{
		Job: inside.Job, Cause: "the guard stopped it at " + finding.Describe(found),
		Log: message.Printable("sloop: stopped at "+finding.Describe(found)+".") + "\n" +
			message.Printable("sloop: "+finding.Consequence(e)+".") + "\n" + message.Printable("sloop: fix: "+found.Fix) + "\n",
	}
	if j == nil || j.Kind != job.Batch || visit(client, inside, &wire.Visit{Stop: order}) == nil {
		call.Sayf("%s", order.Log[:len(order.Log)-1])
	}
	call.Printf("stop")
}

// describe returns the job that this process is in, if any, and whether the guard is on.
func describe(client *wire.Client, inside layout.Inside) (j *job.Job, on bool) {
	if inside.Job == 0 {
		state, err := wire.Cluster.Do(client, &wire.None{})
		return nil, err != nil || !state.Cluster.Site.Unguarded
	}
	if description := visit(client, inside, &wire.Visit{Describe: inside.Job}); description != nil {
		return description.Components[0], !description.Setting.Site.Unguarded
	}
	return nil, true
}

// visit returns nil if the supervisor refuses, or cannot be reached.
func visit(client *wire.Client, inside layout.Inside, request *wire.Visit) *wire.Description {
	conn, err := client.Visit(inside.Supervisor, request)
	if err != nil {
		return nil
	}
	defer conn.Close()
	var description wire.Description
	if wire.Receive(conn, &description) != nil || description.Refusal != nil {
		return nil
	}
	return &description
}
