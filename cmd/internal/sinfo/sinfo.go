// Package sinfo is the command that reports on partitions and their nodes.
package sinfo

import (
	"os"
	"slices"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/report"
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
		s.report(call, state, cli.Now())
		if s.interval == 0 {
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
	c := &state.Cluster
	s.adopt(c)
	nodes := nodeview.Of(state, job.TimeOf(now))
	switch {
	case s.dump.Wanted() && !s.reservations:
		rows, _ := s.tabulate(call, c, nodes)
		s.dump.Print(call, c, func(d *dump.Document) { d.Groups(groupsOf(rows)) })
	case s.reservations:
		s.printPreamble(call, c, now)
		s.listReservations(call, c, job.TimeOf(now))
	default:
		rows, template := s.tabulate(call, c, nodes)
		s.printPreamble(call, c, now)
		s.printRows(call, rows, template)
	}
}

// tabulate returns the rows in their order, and the columns that they are grouped by.
func (s *settings) tabulate(call *cli.Call, c *cluster.Cluster, nodes []*nodeview.Node) ([]*row, *report.Template[*row]) {
	table := fields(call.DateFormat())
	if s.clusters != "" {
		table[slices.IndexFunc(table, func(f field) bool { return f.Name == "Cluster" })].Value = report.Fixed[*row](c.Name)
	}
	template := s.template(call, table)
	rows := s.group(c, nodes, template)
	s.order(rows, table, template)
	return rows, template
}

func (s *settings) printPreamble(call *cli.Call, c *cluster.Cluster, now time.Time) {
	if !s.noHeader && (s.long || s.verbose || s.interval != 0) {
		call.Printf("%s\n", now.Format("Mon Jan 02 15:04:05 2006"))
	}
	if !s.noHeader && s.clusters != "" {
		call.Printf("CLUSTER: %s\n", c.Name)
	}
}

func (s *settings) printRows(call *cli.Call, rows []*row, template *report.Template[*row]) {
	template.Terminal = call.OnTerminal()
	call.AllowControls()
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

func groupsOf(rows []*row) []dump.Group {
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
