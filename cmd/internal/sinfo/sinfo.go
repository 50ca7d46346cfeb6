// Package sinfo is the command that reports on partitions and their nodes.
package sinfo

import (
	"cmp"
	"os"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/getopt"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Command is sinfo.
var Command = &cli.Command{Name: "sinfo", Summary: "report on partitions and nodes", Run: run, Manual: manual}

func run(call *cli.Call) int {
	var s settings
	if err := getopt.ApplyEnv(options, &s, os.LookupEnv); err != nil {
		return syntax.Report(call, err)
	}
	if _, status, done := syntax.Parse(call, &s); done {
		return status
	}
	if s.list != nil {
		s.list(call)
		return 0
	}
	if s.long && s.format != nil {
		call.Infof("fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.")
		return 1
	}
	if err := s.watch(call); err != nil {
		return syntax.Report(call, err)
	}
	return 0
}

// watch reports once, or for --iterate until its output is closed.
func (s *settings) watch(call *cli.Call) error {
	if err := s.finishEnvironment(); err != nil {
		return err
	}
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	if err := call.CheckClusters(client, s.clusters); err != nil {
		return err
	}
	for {
		state, err := wire.Cluster.Do(client, &wire.None{})
		if err != nil {
			return err
		}
		if s.report(call, state, cli.Now()); s.interval == 0 {
			return nil
		}
		call.Printf("\n")
		if err := call.Out.Flush(); err != nil {
			return err
		}
		time.Sleep(s.interval)
	}
}

func (s *settings) report(call *cli.Call, state *wire.ClusterState, now time.Time) {
	s.adopt(&state.Cluster)
	nodes := nodeview.Of(state, job.TimeOf(now))
	if s.dump.Wanted() {
		s.dump.Print(call, &state.Cluster, func(d *dump.Document) {
			if s.reservations {
				d.Reservations(nodeview.Reservations(&state.Cluster, job.TimeOf(now)), nodes)
				return
			}
			d.Groups(s.groups(call, &state.Cluster, nodes), nodes)
		})
		return
	}
	dates := call.DateFormat()
	table := fields(dates)
	template := s.template(call, table)
	if !s.noHeader && (s.long || s.verbose || s.interval != 0) {
		call.Printf("%s\n", now.Format("Mon Jan 02 15:04:05 2006"))
	}
	if !s.noHeader && s.clusters != "" {
		call.Printf("CLUSTER: %s\n", state.Cluster.Name)
	}
	if s.reservations {
		s.listReservations(call, nodeview.Reservations(&state.Cluster, job.TimeOf(now)), dates, job.TimeOf(now))
		return
	}
	rows := s.group(&state.Cluster, nodes, template)
	s.order(rows, table, template)
	fit(template, rows)
	if !s.noHeader {
		template.WriteHeader(call.Out)
	}
	for _, r := range rows {
		if template.WriteRow(call.Out, r) != nil {
			return
		}
	}
}

// groups are the rows of the table that a document stands for, in its order.
func (s *settings) groups(call *cli.Call, c *cluster.Cluster, nodes []*nodeview.Node) []dump.Group {
	table := fields(call.DateFormat())
	template := s.template(call, table)
	rows := s.group(c, nodes, template)
	s.order(rows, table, template)
	groups := make([]dump.Group, len(rows))
	for i, r := range rows {
		groups[i] = dump.Group{Partition: r.partition, Nodes: r.nodes}
	}
	return groups
}

// adopt adds the partitions that were asked for and that an open list accepts,
// so that a tool that checks its partition finds it.
func (s *settings) adopt(c *cluster.Cluster) {
	for _, name := range s.partitions {
		if p := c.Partition(name); p != nil && !c.HasPartition(name) {
			c.Partitions = append(c.Partitions, *p)
		}
	}
}

func (s *settings) listReservations(call *cli.Call, reservations []cluster.Reservation, dates unit.DateFormat, now job.Time) {
	if len(reservations) == 0 {
		call.Printf("No reservations in the system\n")
		return
	}
	width := leastAutoWidth
	for _, r := range reservations {
		width = max(width, len(r.Name))
	}
	const line = "%-*s  %8s  %19s  %19s  %11s  %s\n"
	if !s.noHeader {
		call.Printf(line, width, "RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST")
	}
	for _, r := range reservations {
		call.Printf(line, width, r.Name, nodeview.ReservationState(&r, now), dates.Format(r.Start), dates.Format(r.End),
			unit.Span(r.End.Sub(r.Start)), cmp.Or(hostlist.CompressSorted(r.Nodes), "(null)"))
	}
}
