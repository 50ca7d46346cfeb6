package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/spool/wire"
)

func entities() []command {
	entity := func(name string, shortest int, args string, operand getopt.Completion, help string, show func(*session, []string) error) command {
		return command{keyword: keyword{name, shortest}, args: args, operand: operand, help: help, run: show}
	}
	// Slurm shows nothing for these on a cluster that has none.
	absent := func(name string, shortest int) command {
		return command{keyword: keyword{name, shortest}, run: func(*session, []string) error { return nil }}
	}
	return []command{
		entity("jobs", 1, "[JOB]", getopt.Jobs, "describe jobs", (*session).showJobs),
		entity("jobid", 1, "", "", "", (*session).showJobs),
		entity("steps", 2, "[JOB[.STEP]]", getopt.Jobs, "describe running steps", (*session).showSteps),
		entity("stepid", 2, "", "", "", (*session).showSteps),
		entity("nodes", 1, "[NODES]", getopt.Nodes, "describe nodes", (*session).showNodes),
		entity("partitions", 2, "[NAME]", getopt.Partitions, "describe partitions", (*session).showPartitions),
		entity("partitionname", 2, "", "", "", (*session).showPartitions),
		entity("reservations", 1, "[NAME]", getopt.Reservations, "describe reservations", (*session).showReservations),
		entity("reservationname", 1, "", "", "", (*session).showReservations),
		entity("resources", 4, "JOB", getopt.Jobs, "list the CPUs and memory that a job holds", (*session).showResources),
		entity("licenses", 2, "[NAME]", getopt.Licenses, "count licences", (*session).showLicenses),
		entity("config", 1, "", "", "list the settings, under their names in slurm.conf", (*session).showConfig),
		entity("hostnames", 5, "[LIST]", getopt.Nodes, "expand a host list, one name to a line", (*session).showHostnames),
		entity("hostlist", 5, "NAMES|FILE", getopt.Nodes, "fold names into a host list", (*session).showHostlist),
		entity("hostlistsorted", 9, "NAMES|FILE", getopt.Nodes, "sort names and fold them", (*session).showSortedHostlist),
		entity("aliases", 1, "[HOST]", getopt.Nodes, "list the nodes that a host stands for", (*session).showAliases),
		entity("daemons", 1, "", "", "", func(s *session, _ []string) error { s.call.Printf("slurmctld slurmd\n"); return nil }),
		absent("bbstat", 2), absent("burstbuffer", 2), absent("dwstat", 2), absent("federation", 1),
		absent("topology", 1), absent("topoconf", 5),
		lacking("assoc_mgr", 2, "use sacctmgr show and sshare"),
		lacking("cache", 2, "use sacctmgr show and sshare"),
		lacking("slurmd", 2, "the nodes have no daemons"),
	}
}

// show takes "ENTITY [NAME]" or "ENTITY=NAME".
func (s *session) show(args []string) error {
	word, rest := args[0], args[1:]
	if key, name, ok := strings.Cut(word, "="); ok && len(rest) == 0 {
		word, rest = key, []string{name}
	}
	entity, ok := find(entities(), word)
	switch {
	case ok && entity.run == nil:
		return fmt.Errorf("show %s is not supported: %s", entity.name, entity.help)
	case len(rest) > 1:
		return s.tooMany()
	case !ok:
		return complaint("invalid entity:%s for keyword:%s", word, s.word)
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

// record is the lines that describe one thing.
type record []string

func (r *record) add(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

// addAny adds a line only for a value that is not empty.
func (r *record) addAny(key, value string) {
	if value != "" {
		*r = append(*r, key+"="+value)
	}
}

// addJoined adds the parts, if there are any, as one line.
func (r *record) addJoined(parts record) {
	if len(parts) > 0 {
		*r = append(*r, strings.Join(parts, " "))
	}
}

func (s *session) print(r record) {
	if s.oneLine {
		s.call.Printf("%s\n", strings.Join(r, " "))
	} else {
		s.call.Printf("%s\n\n", strings.Join(r, "\n   "))
	}
}

func orNull(text string) string { return cmp.Or(text, "(null)") }

func listOr(items []string, missing string) string { return cmp.Or(strings.Join(items, ","), missing) }

func yesNo(yes bool) string {
	if yes {
		return "YES"
	}
	return "NO"
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// dateOr shows a moment, or missing where there is none.
func (s *session) dateOr(moment job.Time, missing string) string {
	if moment == 0 {
		return missing
	}
	return s.date(moment)
}

func (s *session) date(moment job.Time) string {
	if s.dates == nil {
		s.dates = new(s.call.DateFormat())
	}
	return s.dates.Format(moment)
}
