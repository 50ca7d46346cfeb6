package scontrol

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/nodeview"
	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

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
	if s.dumped(state, func(d *dump.Document) { d.Partitions(partitions) }) {
		return nil
	}
	for _, p := range partitions {
		s.print(describePartition(&p, state.Cluster.SizeOfPartition(&p)))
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
	r.add("PriorityJobFactor=%d PriorityTier=%d RootOnly=%s ReqResv=%s OverSubscribe=%s",
		p.PriorityFactor, p.PriorityTier, yesNo(p.RootOnly), yesNo(p.RequiresReservation), p.Oversubscribe)
	r.add("OverTimeLimit=%s PreemptMode=%s", overTime, nodeview.PreemptMode(p.PreemptMode))
	r.add("State=%s TotalCPUs=%d TotalNodes=%d SelectTypeParameters=NONE", p.State, size.CPUs, size.Nodes)
	r.add("JobDefaults=%s", orNull(p.JobDefaults()))
	r.add("%s %s", memoryBound("Def", p.DefaultMemPerCPU, p.DefaultMemPerNode), memoryBound("Max", p.MaxMemPerCPU, p.MaxMemPerNode))
	r.add("TRES=%s", orNull(jobtext.TRES{Size: size, Billed: true}.String()))
	r.addAny("TRESBillingWeights", string(p.BillingWeights))
	return r
}

func memoryBound(kind string, perCPU, perNode job.Megabytes) string {
	if perCPU != 0 && perNode == 0 {
		return kind + "MemPerCPU=" + nodeview.Bound(perCPU)
	}
	return kind + "MemPerNode=" + nodeview.Bound(max(0, perNode))
}

func access(what string, allowed, denied []string) string {
	if len(allowed) == 0 && len(denied) > 0 {
		return "Deny" + what + "=" + strings.Join(denied, ",")
	}
	return "Allow" + what + "=" + listOr(allowed, "ALL")
}
