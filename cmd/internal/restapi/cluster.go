package restapi

import (
	"slices"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/cmd/internal/scontrol"
	"sloop/cmd/internal/sdiag"
	"sloop/cmd/internal/sshare"
)

func ping(x *exchange)           { x.show(scontrol.Command, "ping") }
func showStatistics(x *exchange) { x.show(sdiag.Command) }
func showLicenses(x *exchange)   { x.show(scontrol.Command, "show", "licenses") }
func reconfigure(x *exchange)    { x.do(scontrol.Command, "reconfigure") }

func showConfiguration(x *exchange) {
	x.inFull()
	x.show(scontrol.Command, "show", "config")
}

func showShares(x *exchange) {
	x.show(sshare.Command, append([]string{"--all"}, x.query.arguments([]field{{path: "accounts", name: "--accounts"}, {path: "users", name: "--users"}}, true)...)...)
}

// showPart shows all of a kind, or the one that the path names. Slurm answers 200 where that is missing.
func (x *exchange) showPart(kind string) (missing bool) {
	x.inFull()
	if x.subject == "" {
		x.show(scontrol.Command, "--all", "show", kind)
		return false
	}
	x.show(scontrol.Command, "--all", "show", kind, x.name(x.subject))
	return x.Listed() == 0 && !x.failed()
}

func showNodes(x *exchange) {
	if x.showPart("nodes") {
		x.Error(dump.Problem{Description: "Failure to query node " + x.subject, Code: "No error", Source: "sloop"})
	}
}

func showPartitions(x *exchange) {
	if x.showPart("partitions") {
		x.Warn(dump.Problem{Description: "Unable to find partition " + x.subject, Source: "sloop"})
	}
}

func showReservations(x *exchange) {
	if x.showPart("reservations") {
		x.Error(dump.Problem{Description: "Unable to find reservation " + x.subject, Code: "No error", Source: "sloop"})
	}
}

func updateNodes(x *exchange) {
	names := x.body.word("name")
	if x.subject != "" {
		names = x.name(x.subject)
	}
	if names == "" {
		x.failWith(errNodeName, "No node is named")
	}
	keys := x.body.arguments([]field{
		{path: "comment", name: "Comment"}, {path: "extra", name: "Extra"}, {path: "features", name: "AvailableFeatures"},
		{path: "features_act", name: "ActiveFeatures"}, {path: "gres", name: "Gres"}, {path: "state", name: "State"},
		{path: "reason", name: "Reason"}, {path: "weight", name: "Weight"},
	}, false)
	// scontrol insists on a reason, and Slurm's daemon does not.
	if slices.ContainsFunc(keys, isOutOfService) && !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "Reason=") }) {
		keys = append(keys, "Reason=none given")
	}
	x.body.refuse("cpu_bind", "address", "hostname", "reason_uid", "resume_after", "topology_str")
	x.do(scontrol.Command, append([]string{"update", "NodeName=" + names}, keys...)...)
}

func isOutOfService(key string) bool {
	return slices.Contains([]string{"STATE=DRAIN", "STATE=DOWN", "STATE=FAIL"}, strings.ToUpper(key))
}

func partitionKeys() []field {
	return []field{
		{path: "accounts.allowed", name: "AllowAccounts"}, {path: "accounts.deny", name: "DenyAccounts"}, {path: "alternate", name: "Alternate"},
		{path: "defaults.job", name: "JobDefaults"}, {path: "defaults.partition_memory_per_cpu", name: "DefMemPerCPU"},
		{path: "defaults.partition_memory_per_node", name: "DefMemPerNode"}, {path: "defaults.time", name: "DefaultTime"},
		{path: "grace_time", name: "GraceTime"}, {path: "groups.allowed", name: "AllowGroups"},
		{path: "maximums.cpus_per_node", name: "MaxCPUsPerNode"}, {path: "maximums.cpus_per_socket", name: "MaxCPUsPerSocket"},
		{path: "maximums.nodes", name: "MaxNodes"}, {path: "maximums.over_time_limit", name: "OverTimeLimit"},
		{path: "maximums.partition_memory_per_cpu", name: "MaxMemPerCPU"}, {path: "maximums.partition_memory_per_node", name: "MaxMemPerNode"},
		{path: "maximums.time", name: "MaxTime"}, {path: "minimums.nodes", name: "MinNodes"},
		{path: "nodes.allowed_allocation", name: "AllocNodes"}, {path: "nodes.configured", name: "Nodes"},
		{path: "partition.exclusive", name: "Exclusive"}, {path: "partition.oversubscribe", name: "OverSubscribe"}, {path: "partition.state", name: "State"},
		{"preempt_mode", "PreemptMode", renaming("DISABLED", "OFF")},
		{path: "priority.job_factor", name: "PriorityJobFactor"}, {path: "priority.tier", name: "PriorityTier"},
		{path: "qos.allowed", name: "AllowQos"}, {path: "qos.assigned", name: "QoS"}, {path: "qos.deny", name: "DenyQos"},
		{path: "tres.billing_weights", name: "TRESBillingWeights"},
	}
}

func putPartitions(x *exchange) {
	flags := map[string]string{}
	for flag, key := range map[string]string{
		"DEFAULT": "Default", "HIDDEN": "Hidden", "NO_ROOT": "DisableRootJobs", "ROOT_ONLY": "RootOnly", "REQ_RESV": "ReqResv", "LLN": "LLN",
	} {
		flags[flag], flags[flag+"_CLEAR"] = key+"=YES", key+"=NO"
	}
	for _, o := range x.body.objects("partitions") {
		name := x.name(o.word("name"))
		isNew := !x.compare(o, "partitions", scontrol.Command, "--all", "show", "partition", name)
		keys := append(o.arguments(partitionKeys(), isNew), o.flags("flags", flags)...)
		o.ignore("cluster", "nodes.total", "cpus.total", "tres.configured")
		o.refuse("select_type", "cpus", "node_sets", "timeouts", "topology", "suspend_time",
			"defaults.memory_per_cpu", "maximums.memory_per_cpu", "maximums.shares", "maximums.oversubscribe")
		x.put(isNew, "PartitionName="+name, keys)
	}
}

func (x *exchange) put(isNew bool, name string, keys []string) outcome {
	switch {
	case isNew:
		return x.do(scontrol.Command, append([]string{"create", name}, keys...)...)
	case keys == nil:
		return outcome{}
	}
	return x.do(scontrol.Command, append([]string{"update", name}, keys...)...)
}

func deletePartition(x *exchange) {
	x.do(scontrol.Command, "delete", "PartitionName="+x.name(x.subject))
}

func reservationKeys() []field {
	return []field{
		{path: "accounts", name: "Accounts"}, {path: "comment", name: "Comment"}, {path: "core_count", name: "CoreCnt"},
		{path: "duration", name: "Duration"}, {"end_time", "EndTime", asDate}, {path: "features", name: "Features"},
		{"flags", "Flags", asReservationFlags}, {path: "groups", name: "Groups"}, {path: "licenses", name: "Licenses"},
		{"max_start_delay", "MaxStartDelay", asSeconds}, {path: "node_count", name: "NodeCnt"}, {path: "node_list", name: "Nodes"},
		{path: "partition", name: "PartitionName"}, {"start_time", "StartTime", asDate}, {path: "tres", name: "TRES"}, {path: "users", name: "Users"},
	}
}

// asReservationFlags leaves out those that only describe a reservation.
func asReservationFlags(text string) (string, bool) {
	var flags []string
	for flag := range strings.SplitSeq(text, ",") {
		name, cleared := strings.CutPrefix(flag, "NO_")
		switch {
		case flag == "SPEC_NODES" || flag == "ALL_NODES" || flag == "REOCCURRING":
		case cleared && name != "HOLD_JOBS_AFTER_END":
			flags = append(flags, "-"+name)
		default:
			flags = append(flags, flag)
		}
	}
	return strings.Join(flags, ","), true
}

func putReservations(x *exchange) { x.putReservations(x.body.objects("reservations")) }

func putReservation(x *exchange) { x.putReservations([]*object{x.body}) }

func (x *exchange) putReservations(objects []*object) {
	var done []dump.Booking
	for _, o := range objects {
		booking := dump.Booking{Name: o.word("name"), Fields: map[string][]string{}}
		for _, f := range reservationKeys() {
			booking.Fields[f.path], _ = spell(o.peek(f.path)) // a mistake is found below
		}
		isNew := booking.Name == "" || !x.compare(o, "reservations", scontrol.Command, "show", "reservation", x.name(booking.Name))
		keys := slices.DeleteFunc(o.arguments(reservationKeys(), isNew), func(key string) bool { return key == "Flags=" })
		o.refuse("burst_buffer", "purge_completed")
		name := "ReservationName=" + booking.Name
		if booking.Name == "" {
			name = "Reservation"
			if keys == nil {
				x.failWith(errReservation, "Reservation must be given.")
			}
		}
		outcome := x.put(isNew, name, keys)
		if outcome.failed {
			break
		}
		if made, ok := strings.CutPrefix(outcome.output, "Reservation created: "); ok {
			booking.Name = strings.TrimSpace(made)
		}
		done = append(done, booking)
	}
	if done != nil {
		x.Bookings(done)
	}
}

func deleteReservation(x *exchange) {
	x.do(scontrol.Command, "delete", "ReservationName="+x.name(x.subject))
}
