package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

func (s *session) showNodes(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	nodes := nodeview.Of(state, now())
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	wanted := names
	if len(args) > 0 {
		if wanted, err = s.expand(args[0]); err != nil {
			s.call.Sayf("unable to parse node list %s", args[0])
			return errors.New("hostlist_shift_dims: no hostlist given")
		}
	}
	var found []*nodeview.Node
	for _, name := range wanted {
		switch i, ok := slices.BinarySearchFunc(names, name, hostlist.Compare); {
		case !ok:
			err = s.missing("Node %s not found", name)
		case s.dump.Wanted():
			found = append(found, nodes[i])
		default:
			s.print(s.describeNode(nodes[i], state.Started))
		}
	}
	s.dumped(state, func(d *dump.Document) { d.Nodes(found, state.Started) })
	return err
}

func (s *session) describeNode(n *nodeview.Node, started job.Time) record {
	host, available := nodeview.Host(), listOr(nodeview.AvailableFeatures(n.Node), "(null)")
	var r record
	r.add("NodeName=%s Arch=%s CoresPerSocket=%d ", n.Name, host.Arch, n.CoresPerSocket())
	r.add("CPUAlloc=%d CPUEfctv=%d CPUTot=%[2]d CPULoad=%.2f", n.UsedCPUs(), n.CPUs, host.Load)
	r.add("AvailableFeatures=%s", available)
	r.add("ActiveFeatures=%s", listOr(n.Features, either(len(n.InactiveFeatures) > 0, "", "(null)")))
	r.add("Gres=%s", orNull(n.GRESText()))
	if s.details {
		r.add("GresDrain=N/A")
		r.addAny("GresUsed", n.UsedGRESText())
	}
	r.add("NodeAddr=%s NodeHostName=%[1]s Version=%s", n.Name, cli.SlurmVersion)
	r.add("OS=%s ", host.OS)
	r.add("RealMemory=%d AllocMem=%d FreeMem=%d Sockets=%d Boards=1", n.Memory, n.UsedMemory(), host.FreeMemory, n.Sockets)
	r.add("State=%s ThreadsPerCore=%d TmpDisk=%d Weight=%d Owner=N/A MCS_label=N/A",
		strings.Join(n.State.Names(), "+"), n.ThreadsPerCore, n.TmpDisk, n.Weight)
	if len(n.Partitions) > 0 {
		r.add("Partitions=%s ", strings.Join(n.PartitionNames(), ","))
	}
	r.add("BootTime=%s SlurmdStartTime=%s", s.date(host.Booted), s.date(started))
	r.add("LastBusyTime=%s ResumeAfterTime=None SuspendTime=INFINITE", s.date(started))
	r.add("CfgTRES=%s", n.TRES())
	r.add("AllocTRES=%s", n.UsedTRES())
	r.add("CurrentWatts=0 AveWatts=0")
	if n.Reason != "" {
		r.add("Reason=%s [%s@%s]", n.Reason, n.ReasonUser, s.date(n.ReasonTime))
	}
	r.addAny("Comment", n.Comment)
	r.addAny("Extra", n.Extra)
	r.addAny("ReservationName", n.Reservation)
	return r
}

// selectPartitions returns the partition of that name, or all that are not hidden.
func (s *session) selectPartitions(c *cluster.Cluster, args []string) ([]cluster.Partition, error) {
	shown := c.Partitions
	if len(args) > 0 {
		shown = nil
		if p := c.Partition(args[0]); p != nil {
			shown = []cluster.Partition{*p}
		}
	}
	shown = slices.DeleteFunc(slices.Clone(shown), func(p cluster.Partition) bool { return !s.all && nodeview.Hidden(&p) })
	if len(args) > 0 && len(shown) == 0 {
		return nil, s.missing("Partition %s not found", args[0])
	}
	return shown, nil
}

func (s *session) showPartitions(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	partitions, err := s.selectPartitions(&state.Cluster, args)
	nodes := nodeview.Of(state, now())
	if s.dumped(state, func(d *dump.Document) { d.Partitions(partitions, nodes) }) {
		return nil
	}
	for _, p := range partitions {
		s.print(describePartition(&p, nodeview.Total(nodes, p.Nodes)))
	}
	return err
}

func describePartition(p *cluster.Partition, size job.Size) record {
	defaultTime, overTime := "NONE", "NONE"
	if p.DefaultTime != 0 {
		defaultTime = unit.Limit(p.DefaultTime)
	}
	if p.OverTimeLimit != nil {
		overTime = either(*p.OverTimeLimit == job.Unlimited, "UNLIMITED", fmt.Sprint(*p.OverTimeLimit))
	}
	var r record
	r.add("PartitionName=%s", p.Name)
	r.add("AllowGroups=%s %s %s", listOr(p.AllowGroups, "ALL"),
		access("Accounts", p.AllowAccounts, p.DenyAccounts), access("Qos", p.AllowQOS, p.DenyQOS))
	r.add("AllocNodes=%s%s Default=%s QoS=%s", listOr(p.AllocNodes, "ALL"),
		either(p.Alternate == "", "", " Alternate="+p.Alternate), yesNo(p.Default), cmp.Or(p.QOS, "N/A"))
	r.add("DefaultTime=%s DisableRootJobs=%s Exclusive=%s GraceTime=%d Hidden=%s", defaultTime, yesNo(p.DisableRootJobs),
		either(p.Exclusive, "NODE", either(p.ExclusiveUser, "USER", "NO")), p.GraceTime.Seconds(), yesNo(p.Hidden))
	r.add("MaxNodes=%s MaxTime=%s MinNodes=%d LLN=%s MaxCPUsPerNode=%s MaxCPUsPerSocket=%s",
		nodeview.Bound(p.MaxNodes), unit.Limit(cmp.Or(p.MaxTime, job.Unlimited)), p.MinNodes, yesNo(p.LeastLoaded),
		nodeview.Bound(p.MaxCPUsPerNode), nodeview.Bound(p.MaxCPUsPerSocket))
	r.add("Nodes=%s", orNull(hostlist.CompressSorted(p.Nodes)))
	r.add("PriorityJobFactor=%d PriorityTier=%d RootOnly=%s ReqResv=%s OverSubscribe=NO",
		p.PriorityFactor, p.PriorityTier, yesNo(p.RootOnly), yesNo(p.RequiresReservation))
	r.add("OverTimeLimit=%s PreemptMode=%s", overTime, nodeview.PreemptMode(p.PreemptMode))
	r.add("State=%s TotalCPUs=%d TotalNodes=%d SelectTypeParameters=NONE", p.State, size.CPUs, size.Nodes)
	r.add("JobDefaults=(null)")
	r.add("%s %s", memoryBound("Def", p.DefaultMemPerCPU, p.DefaultMemPerNode), memoryBound("Max", p.MaxMemPerCPU, p.MaxMemPerNode))
	r.add("TRES=%s", orNull(jobtext.TRES{Size: size, Billed: true}.String()))
	return r
}

func memoryBound(kind string, perCPU, perNode job.Megabytes) string {
	if perCPU != 0 && perNode == 0 {
		return kind + "MemPerCPU=" + nodeview.Bound(perCPU)
	}
	return kind + "MemPerNode=" + nodeview.Bound(perNode)
}

func access(what string, allowed, denied []string) string {
	if len(allowed) == 0 && len(denied) > 0 {
		return "Deny" + what + "=" + strings.Join(denied, ",")
	}
	return "Allow" + what + "=" + listOr(allowed, "ALL")
}

func (s *session) selectReservations(c *cluster.Cluster, args []string) ([]cluster.Reservation, error) {
	shown := nodeview.Reservations(c, now())
	if len(args) == 0 {
		return shown, nil
	}
	if shown = slices.DeleteFunc(shown, func(r cluster.Reservation) bool { return r.Name != args[0] }); len(shown) == 0 {
		return nil, s.missing("Reservation %s not found", args[0])
	}
	return shown, nil
}

func (s *session) showReservations(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	reservations, err := s.selectReservations(&state.Cluster, args)
	nodes := nodeview.Of(state, now())
	if s.dumped(state, func(d *dump.Document) { d.Reservations(reservations, nodes) }) {
		return nil
	}
	if err == nil && len(reservations) == 0 && !s.quiet {
		s.call.Printf("No reservations in the system\n")
	}
	for _, reservation := range reservations {
		s.print(s.describeReservation(&reservation, nodeview.ReservedCPUs(nodes, &reservation)))
	}
	return err
}

func (s *session) describeReservation(v *cluster.Reservation, cpus int) record {
	list := func(items []string) string { return listOr(items, "(null)") }
	var r record
	r.add("ReservationName=%s StartTime=%s EndTime=%s Duration=%s", v.Name, s.date(v.Start), s.date(v.End), unit.Span(v.End.Sub(v.Start)))
	r.add("Nodes=%s NodeCnt=%d CoreCnt=%d Features=%s PartitionName=%s Flags=%s", orNull(hostlist.CompressSorted(v.Nodes)),
		len(v.Nodes), cpus, orNull(v.Features), orNull(v.Partition), strings.Join(v.Flags, ","))
	for _, node := range slices.SortedFunc(maps.Keys(v.Cores), hostlist.Compare) {
		r.add("  NodeName=%s CoreIDs=%s", node, nodeview.Ranges(v.Cores[node]))
	}
	r.add("TRES=%s", orNull(jobtext.TRES{Size: job.Size{CPUs: cpus}}.String()))
	r.add("AllowedPartitions=%s QOS=%s", list(v.Partitions), list(v.QOS))
	r.add("Users=%s Groups=%s Accounts=%s Licenses=%s State=%s BurstBuffer=(null)", list(v.Users), list(v.Groups),
		list(v.Accounts), orNull(jobtext.LicenseList(v.Licenses)), nodeview.ReservationState(v, now()))
	r.add("MaxStartDelay=%s", either(v.MaxStartDelay == 0, "(null)", unit.Span(v.MaxStartDelay)))
	r.addAny("Comment", v.Comment)
	return r
}

func (s *session) showLicenses(args []string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	licenses := nodeview.Licenses(state, now())
	if len(args) > 0 {
		if licenses = slices.DeleteFunc(licenses, func(l nodeview.License) bool { return l.Name != args[0] }); len(licenses) == 0 {
			return fmt.Errorf("query \"%s\" matched zero licenses.", args[0])
		}
	}
	if s.dumped(state, func(d *dump.Document) { d.Licenses(licenses) }) {
		return nil
	}
	gap := "\n    "
	if s.oneLine {
		gap = " "
	}
	if len(licenses) == 0 {
		s.call.Printf("No licenses configured in Slurm.\n")
	}
	for _, l := range licenses {
		s.call.Printf("LicenseName=%s%sTotal=%d Used=%d Free=%d Reserved=%d Remote=no\n", l.Name, gap, l.Total, l.Used, l.Total-l.Used, l.Reserved)
	}
	return nil
}
