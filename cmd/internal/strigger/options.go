package strigger

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/lookup"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/wire"
)

type verb uint8

const (
	set verb = iota
	get
	remove
)

type settings struct {
	verbs   []verb
	trigger wire.Trigger
	filter  wire.TriggerFilter
	// onNodes is set by --node, with or without a list.
	onNodes                  bool
	noHeader, quiet, verbose bool
	clusters                 string
}

type option = getopt.Option[settings]

func options() []option {
	return []option{
		action("set", set, "add a trigger"),
		action("get", get, "list the triggers that match the other options"),
		action("clear", remove, "remove the triggers of --id, --jobid or --user"),
		event(wire.OnFini, 'f', "when the job has ended"),
		event(wire.OnTime, 't', "when the job reaches its time limit, or ends before that"),
		event(wire.OnDown, 'd', "when a node goes down"),
		event(wire.OnUp, 'u', "when a node is no longer down"),
		event(wire.OnDraining, 0, "when a node is told to drain"),
		event(wire.OnDrained, 'D', "when a draining node has no job left"),
		event(wire.OnFail, 'F', "when a node is marked as failing"),
		event(wire.OnIdle, 'I', "when a node has had no job for the offset"),
		event(wire.OnResume, 'R', "when a down or drained node returns to service"),
		event(wire.OnReconfig, 'r', "when scontrol reconfigures, or updates a node or a partition"),
		absent("burst_buffer", 0),
		absent("primary_slurmctld_failure", 'a'),
		absent("primary_slurmctld_resumed_operation", 'A'),
		absent("primary_slurmctld_resumed_control", 'b'),
		absent("backup_slurmctld_failure", 'B'),
		absent("backup_slurmctld_resumed_operation", 'c'),
		absent("backup_slurmctld_assumed_control", 'C'),
		absent("primary_slurmctld_acct_buffer_full", 'e'),
		absent("primary_slurmdbd_failure", 'g'),
		absent("primary_slurmdbd_resumed_operation", 'G'),
		absent("primary_database_failure", 'h'),
		absent("primary_database_resumed_operation", 'H'),
		{Long: "jobid", Short: 'j', Arg: "ID", Complete: getopt.Jobs, Help: "watch this job, or its nodes", Set: (*settings).setJob},
		{Long: "node", Short: 'n', Arg: "LIST", Optional: true, Complete: getopt.Nodes, Help: "watch these nodes, and not all",
			Set: func(s *settings, v string) error { s.trigger.Nodes, s.onNodes = v, true; return nil }},
		{Long: "program", Short: 'p', Arg: "PATH", Complete: getopt.Files, Help: "run this, with the job's id or the nodes as its last argument",
			Set: func(s *settings, v string) error { s.trigger.Program = v; return nil }},
		{Long: "offset", Short: 'o', Arg: "SECONDS", Help: "run it so long after the event, or if negative before the time limit", Set: (*settings).setOffset},
		{Long: "flags", Arg: "FLAG", Choices: []string{"perm"}, Help: "with perm, keep the trigger after it has run", Set: (*settings).setFlags},
		{Long: "id", Short: 'i', Arg: "ID", Help: "pick this trigger", Set: (*settings).setID},
		{Long: "user", Arg: "USER", Complete: getopt.Users, Help: "pick this user's triggers", Set: (*settings).setUser},
		{Long: "cluster", Short: 'M', Aliases: []string{"clusters"}, Arg: "NAME", Help: "ask this cluster", Set: func(s *settings, v string) error { s.clusters = v; return nil }},
		{Long: "noheader", Short: 'N', Help: "leave out the header", Set: func(s *settings, _ string) error { s.noHeader = true; return nil }},
		{Long: "quiet", Short: 'Q', Help: "succeed if there is nothing to clear", Set: func(s *settings, _ string) error { s.quiet = true; return nil }},
		{Long: "verbose", Short: 'v', Help: "say what was done", Set: func(s *settings, _ string) error { s.verbose = true; return nil }},
		{Long: "autocomplete", Arg: "PREFIX", Hidden: true},
		{Long: "help"},
		{Long: "usage"},
		{Long: "version", Short: 'V'},
	}
}

func action(name string, v verb, help string) option {
	return option{Long: name, Help: help, Set: func(s *settings, _ string) error {
		s.verbs = slices.Compact(append(s.verbs, v))
		return nil
	}}
}

func event(e wire.TriggerEvent, short byte, help string) option {
	return option{Long: string(e), Short: short, Help: help, Set: func(s *settings, _ string) error {
		s.trigger.Events = slices.Compact(slices.Sorted(slices.Values(append(s.trigger.Events, e))))
		return nil
	}}
}

// absent is an event of a part of Slurm that has no counterpart here.
func absent(e wire.TriggerEvent, short byte) option {
	o := event(e, short, "on that event of Slurm's daemons")
	o.Support, o.Why = getopt.Records, "there is no such daemon, so it never happens"
	return o
}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"--set EVENT... --program PATH [OPTION]...", "--get|--clear [OPTION]..."},
		Description: "Have a program run when a job ends or nears its time limit, or when a node changes its state. A trigger runs once, unless it is permanent.\n\n" +
			"Only the administrator may set or clear one, and the program runs as them. In a personal spool that is you.",
		Options:  getopt.Rows(options()),
		Examples: []getopt.Example{{Command: "strigger --set --jobid 7 --time --offset=-300 --program $PWD/warn.sh", Help: "Run a script five minutes before job 7's time limit."}},
	}
}

// setJob refuses the name of a task, which Slurm takes for the whole array's.
func (s *settings) setJob(text string) error {
	id, err := strconv.ParseUint(text, 10, 32)
	if err != nil || id == 0 {
		return fmt.Errorf("Invalid jobid %s", text)
	}
	s.filter.Job = job.ID(id)
	return nil
}

func (s *settings) setID(text string) error {
	id, _, _ := unit.LeadingInt(text)
	s.filter.ID = int(id)
	return nil
}

func (s *settings) setOffset(text string) error {
	const most = int64(wire.MaxTriggerOffset / job.Second)
	seconds, _, _ := unit.LeadingInt(text) // as in Slurm, any other text is 0
	if seconds < -most || seconds > most {
		return errors.New("The --offset parameter must be between +/-32000")
	}
	s.trigger.Offset = job.Span(seconds) * job.Second
	return nil
}

func (s *settings) setFlags(text string) error {
	s.trigger.Permanent = strings.HasPrefix(strings.ToLower(text), "perm")
	if !s.trigger.Permanent {
		return fmt.Errorf("Invalid flags %s", text)
	}
	return nil
}

func (s *settings) setUser(name string) error {
	uid, known := lookup.User(name)
	if !known {
		return fmt.Errorf("Invalid user %s", name)
	}
	s.filter.UID = &uid
	return nil
}
