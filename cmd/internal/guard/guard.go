// Package guard is the process that a watched shell asks before a command that may
// meet the wrong files, and that stops the job if it would.
package guard

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"sloop/cmd/internal/cli"
	"sloop/compat/dryrun"
	"sloop/compat/finding"
	"sloop/compat/job"
	"sloop/compat/message"
	"sloop/spool/layout"
	"sloop/spool/watch"
	"sloop/spool/wire"
)

// Command takes a question and an event. It answers "tests" and a dry run's "prepare" and "prepare-ahead" with shell code,
// and "stop" with a finding.Answer. "strayed" is "stop" for a script that was let go astray, and now would do harm.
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
	switch call.Args[0] {
	case "prepare":
		call.Printf("%s", dryrun.Preparation(e.Command, c.Judge().Fate(e)))
	case "prepare-ahead":
		call.Printf("%s", dryrun.PreparationAhead(c.Judge().Outline(e.Shell)))
	case "tests":
		for _, hazard := range c.Judge().Hazards(e) {
			call.Printf("%s", hazard.Code())
		}
	case "strayed":
		e.Flags = finding.Stopped
		fallthrough
	default:
		call.Printf("%s", decide(call, c, e))
	}
	return 0
}

// decide has a batch job ended if it must be, and the shell then ends itself. Where it cannot
// find out whether the guard is on, it is.
func decide(call *cli.Call, c *watch.Case, e *finding.Event) finding.Answer {
	if e.Kind == finding.Mirroring {
		c.Events, c.Until = os.Getenv(watch.FileVariable), -1
		faults := c.Findings().Faults()
		at := slices.IndexFunc(faults, func(f job.Finding) bool { return f.Kind == job.MissingProgram })
		if at < 0 {
			return finding.GoOn
		}
		e.Detail = faults[at].Text
	}
	if answer, _ := c.Judge().Guard(e); answer != finding.Stop {
		return answer
	}
	client, err := wire.NewClient()
	var inside layout.Inside
	var j *job.Job
	if err == nil {
		var on bool
		inside, _ = client.Spool.Enclosing()
		j, on = describe(client, inside)
		if !on {
			return finding.GoOn
		}
	}
	if j != nil {
		c.Main = finding.ScriptOf(j, c.Main.Copy, c.Main.Text)
	}
	_, found := c.Judge().Guard(e)
	watch.Note(e)
	where := ": " + finding.Describe(found)
	if found.File != "" {
		where = " at " + finding.Describe(found)
	}
	order := &wire.GuardStop{
		Job: inside.Job, Cause: "the guard stopped it" + where,
		Log: message.Printable("sloop: stopped"+where+".") + "\n" +
			message.Printable("sloop: "+finding.Consequence(e)+".") + "\n" + message.Printable("sloop: fix: "+found.Fix) + "\n",
	}
	if j == nil || j.Kind != job.Batch || visit(client, inside, &wire.Visit{Stop: order}) == nil {
		call.Sayf("%s", order.Log[:len(order.Log)-1])
	}
	return finding.Stop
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
