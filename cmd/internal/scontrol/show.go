package scontrol

import (
	"errors"
	"fmt"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/getopt"
	"sloop/compat/setting"
	"sloop/spool/wire"
)

func entities() []command {
	entity := func(name string, shortest int, args string, operand getopt.Completion, help string, show func(*session, []string) error) command {
		return command{Keyword: setting.Word(name, shortest), args: args, operand: operand, help: help, run: show}
	}
	alias := func(name string, shortest int, show func(*session, []string) error) command {
		return command{Keyword: setting.Word(name, shortest), run: show}
	}
	// Slurm shows nothing for these on a cluster that has none.
	absent := func(name string, shortest int) command {
		return alias(name, shortest, func(*session, []string) error { return nil })
	}
	return []command{
		entity("jobs", 1, "[JOB]", getopt.Jobs, "describe jobs", (*session).showJobs),
		alias("jobid", 1, (*session).showJobs),
		entity("steps", 2, "[JOB[.STEP]]", getopt.Jobs, "describe running steps", (*session).showSteps),
		alias("stepid", 2, (*session).showSteps),
		entity("nodes", 1, "[NODES]", getopt.Nodes, "describe nodes", (*session).showNodes),
		entity("partitions", 2, "[NAME]", getopt.Partitions, "describe partitions", (*session).showPartitions),
		alias("partitionname", 2, (*session).showPartitions),
		entity("reservations", 1, "[NAME]", getopt.Reservations, "describe reservations", (*session).showReservations),
		alias("reservationname", 1, (*session).showReservations),
		entity("resources", 4, "JOB", getopt.Jobs, "list the CPUs and memory that a job holds", (*session).showResources),
		entity("licenses", 2, "[NAME]", getopt.Licenses, "count licences", (*session).showLicenses),
		entity("config", 1, "", "", "list the settings, under their names in slurm.conf", (*session).showConfig),
		entity("hostnames", 5, "[LIST]", getopt.Nodes, "expand a host list, one name to a line", (*session).showHostnames),
		entity("hostlist", 5, "NAMES|FILE", getopt.Nodes, "fold names into a host list", (*session).showHostlist),
		entity("hostlistsorted", 9, "NAMES|FILE", getopt.Nodes, "sort names and fold them", (*session).showSortedHostlist),
		entity("aliases", 1, "[HOST]", getopt.Nodes, "list the nodes that a host stands for", (*session).showAliases),
		entity("daemons", 1, "", "", "name the daemons whose work this machine does",
			func(s *session, _ []string) error { s.call.Printf("slurmctld slurmd\n"); return nil }),
		absent("bbstat", 2), absent("burstbuffer", 2), absent("dwstat", 2), absent("federation", 1),
		absent("topology", 1), absent("topoconf", 5),
		entity("assoc_mgr", 2, "[users=|accounts=|qos=|flags=...]", "", "show the limits of accounts and QOS, and how much of each is in use", (*session).showAssociationManager),
		entity("cache", 2, "", "", "the same", (*session).showAssociationManager),
		lacking("slurmd", 2, "the nodes have no daemons"),
	}
}

// show takes "ENTITY [NAME]" or "ENTITY=NAME".
func (s *session) show(args []string) error {
	word, rest := args[0], args[1:]
	if key, name, ok := strings.Cut(word, "="); ok && len(rest) == 0 {
		word, rest = key, []string{name}
	}
	entity, ok := setting.Find(entities(), word)
	switch {
	case ok && entity.run == nil:
		return fmt.Errorf("show %s is not supported: %s", entity.Name, entity.lack)
	case len(rest) > 1 && entity.Name != "assoc_mgr" && entity.Name != "cache":
		return s.tooMany()
	case !ok:
		return setting.Complainf("invalid entity:%s for keyword:%s", word, s.word)
	}
	return entity.run(s, rest)
}

// dumped prints a document if --json or --yaml asks for one, and reports whether it did.
func (s *session) dumped(state *wire.ClusterState, body func(*dump.Document)) bool {
	if s.dump.Wanted() {
		s.dump.Print(s.call, &state.Cluster, body)
	}
	return s.dump.Wanted()
}

// dumpJobs is dumped for jobs and steps, where what was not found is an empty list.
func (s *session) dumpJobs(lookup error, body func(*dump.Document)) error {
	if _, unknown := errors.AsType[cli.Verbatim](lookup); lookup != nil && !unknown {
		return lookup
	}
	state, err := s.cluster()
	if err == nil {
		s.dumped(state, body)
	}
	return err
}
