// Package strigger is the command that has a program run when something happens to a job or a node.
package strigger

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/spool/wire"
)

// Command is strigger.
var Command = &cli.Command{Name: "strigger", Summary: "run a program when a job or a node changes", Run: run, Manual: manual}

func run(call *cli.Call) int {
	var s settings
	syntax := cli.Syntax[settings]{Options: options(), Manual: manual}
	if _, status, done := syntax.Parse(call, &s); done {
		return status
	}
	if err := s.perform(call); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

func (s *settings) perform(call *cli.Call) error {
	if err := s.check(); err != nil {
		return err
	}
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	if err := call.CheckClusters(client, s.clusters); err != nil {
		return err
	}
	switch s.verbs[0] {
	case set:
		return s.set(call, client)
	case get:
		return s.get(call, client)
	}
	return s.remove(call, client)
}

func (s *settings) check() error {
	t := &s.trigger
	switch {
	case len(s.verbs) != 1:
		return errors.New("You must use exactly one of the following options: --set, --get or --clear")
	case s.verbs[0] == remove && s.filter == wire.TriggerFilter{}:
		return errors.New("You must specify a --id, --jobid, or --user to clear")
	case s.verbs[0] == set && t.Events == nil:
		return errors.New("You must specify a trigger")
	case s.verbs[0] == set && t.Program == "":
		return errors.New("You must specify a --program value")
	case s.filter.Job == 0 && (slices.Contains(t.Events, wire.OnFini) || slices.Contains(t.Events, wire.OnTime)):
		return errors.New("You must specify a --jobid value")
	case t.Program == "":
		return nil
	case !path.IsAbs(t.Program):
		return errors.New(`The --program value must start with "/"`)
	}
	info, err := os.Stat(strings.Fields(t.Program)[0])
	if err != nil {
		return errors.New("Invalid --program value, file not found")
	}
	if !info.Mode().IsRegular() {
		return errors.New("Invalid --program value, not regular file")
	}
	return nil
}

func (s *settings) set(call *cli.Call, client *wire.Client) error {
	t := s.trigger
	if s.filter.Job != 0 {
		t.Job, t.Nodes = s.filter.Job, ""
	}
	if _, err := wire.SetTrigger.Do(client, &t); err != nil {
		return cli.Verbatim(fmt.Sprint("slurm_set_trigger: ", err))
	}
	if s.verbose {
		call.Infof("trigger set")
	}
	return nil
}

func (s *settings) remove(call *cli.Call, client *wire.Client) error {
	_, err := wire.ClearTriggers.Do(client, &s.filter)
	switch {
	case s.quiet && errors.Is(err, wire.ErrNoTrigger):
	case err != nil:
		return cli.Verbatim(fmt.Sprint("slurm_clear_trigger: ", err))
	case !s.verbose:
	case s.filter.Job != 0:
		call.Infof("triggers for job %d cleared", s.filter.Job)
	case s.filter.UID != nil:
		call.Infof("triggers for user %d cleared", *s.filter.UID)
	default:
		call.Infof("trigger %d cleared", s.filter.ID)
	}
	return nil
}

func (s *settings) get(call *cli.Call, client *wire.Client) error {
	list, err := wire.Triggers.Do(client, &wire.None{})
	if err != nil {
		return cli.Verbatim(fmt.Sprint("slurm_get_triggers: ", err))
	}
	if s.verbose {
		call.Infof("Read %d trigger records", len(list.Triggers))
	}
	const row = "%7v %-9s %7s %-35s %6v %-8s %-5s %s\n"
	headed := s.noHeader
	for _, t := range list.Triggers {
		kind, name := resourceOf(&t)
		if !s.filter.Matches(&t) || s.onNodes && kind != "node" || s.trigger.Events != nil && !slices.Equal(s.trigger.Events, t.Events) {
			continue
		}
		if !headed {
			call.Printf("TRIG_ID RES_TYPE   RES_ID %-35s OFFSET USER     FLAGS PROGRAM\n", "TYPE")
			headed = true
		}
		event, flags := t.Events[0], ""
		if len(t.Events) > 1 {
			event = "unknown"
		}
		if t.Permanent {
			flags = "PERM"
		}
		call.Printf(row, t.ID, kind, name, event, int64(t.Offset/job.Second), t.Owner.User, flags, t.Program)
	}
	return nil
}

// resourceOf says what a trigger watches.
func resourceOf(t *wire.Trigger) (kind, name string) {
	if t.Job != 0 {
		return "job", t.Job.String()
	}
	about := func(word string) bool {
		return slices.ContainsFunc(t.Events, func(e wire.TriggerEvent) bool { return strings.Contains(string(e), word) })
	}
	daemons := []string{"database", "slurmdbd", "slurmctld"}
	if at := slices.IndexFunc(daemons, about); at >= 0 {
		return daemons[at], "*"
	}
	if about("burst_buffer") {
		return "other", "(null)"
	}
	return "node", cmp.Or(t.Nodes, "*")
}
