package slurmconf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/spool/accounts"
	"sloop/spool/cluster"
)

// File is one of those that set up real Slurm.
type File struct{ Name, Text string }

// Export returns slurm.conf, gres.conf and the lines for sacctmgr, and says what
// they cannot express. Without a controller's host name, the files are for a
// trial in which every daemon runs on one machine.
func Export(c *cluster.Cluster, controller string) (files []File, leftOut []string) {
	ex := exporter{Cluster: c, controller: controller}
	return []File{{"slurm.conf", ex.slurmConf()}, {"gres.conf", ex.gresConf()}, {"sacctmgr.txt", ex.accounts()}}, ex.leftOut()
}

type exporter struct {
	*cluster.Cluster
	controller string
}

func lines(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(line string) bool { return line == "" }), "\n") + "\n"
}

func words(all ...[]string) string { return strings.Join(slices.Concat(all...), " ") }

const trialSettings = `# A trial on one machine: start one "slurmd -N NODE" for each node.
# For real nodes, export again with --controller HOST.
SlurmctldHost=localhost
SlurmdParameters=config_overrides
SlurmdSpoolDir=/var/spool/slurmd-%n
SlurmdPidFile=/run/slurmd-%n.pid
SlurmdLogFile=/var/log/slurm/slurmd-%n.log
ProctrackType=proctrack/linuxproc`

func (ex exporter) slurmConf() string {
	daemons := trialSettings
	if ex.controller != "" {
		daemons = "SlurmctldHost=" + ex.controller + "\nProctrackType=proctrack/cgroup\nTaskPlugin=task/affinity,task/cgroup"
	}
	defaults := slurmDefaults()
	defaults.Name = ""
	gresNames := ex.gresNames()
	return strings.Join([]string{
		lines(daemons, "StateSaveLocation=/var/lib/slurm/slurmctld", "SlurmctldLogFile=/var/log/slurm/slurmctld.log", "ReturnToService=2"),
		lines(append(differences(clusterParameters(ex.Cluster), clusterParameters(defaults)),
			ex.preemptMode(), "SelectType="+ex.Selection.Plugin(), setting("SelectTypeParameters", ex.Selection.Parameters()),
			wordIf(ex.Priority.BillsLargest, "PriorityFlags=MAX_TRES"),
			"LaunchParameters=use_interactive_step", setting("GresTypes", strings.Join(gresNames, ",")),
			setting("Prolog", ex.Site.Prolog), setting("Epilog", ex.Site.Epilog), setting("MailProg", ex.Site.MailProgram))...),
		lines("AccountingStorageType=accounting_storage/slurmdbd", "JobAcctGatherType=jobacct_gather/linux",
			setting("AccountingStorageEnforce", ex.AccountingEnforcement()),
			wordIf(gresNames != nil, "AccountingStorageTRES=gres/"+strings.Join(gresNames, ",gres/"))),
		lines(append(ex.nodeLines(), ex.partitionLines()...)...),
	}, "\n")
}

func setting(key, value string) string {
	return wordIf(value != "", key+"="+quoted(value))
}

// quoted keeps a value within one word of one line.
func quoted(value string) string {
	value = strings.Join(strings.Fields(strings.NewReplacer(`"`, "", `\`, "", "#", `\#`).Replace(value)), " ")
	if strings.Contains(value, " ") {
		return `"` + value + `"`
	}
	return value
}

func (ex exporter) preemptMode() string {
	if ex.Preempt == "" {
		return ""
	}
	suspends := ex.PreemptMode == cluster.PreemptSuspend ||
		slices.ContainsFunc(ex.Partitions, func(p cluster.Partition) bool { return p.PreemptMode == cluster.PreemptSuspend }) ||
		slices.ContainsFunc(ex.QOS, func(q cluster.QOS) bool { return q.PreemptMode == cluster.PreemptSuspend })
	return "PreemptMode=" + preemptMode(&ex.PreemptMode).write() + wordIf(suspends, ",GANG")
}

func (ex exporter) gresNames() (names []string) {
	for _, node := range ex.Nodes {
		for _, gres := range node.GRES {
			if !slices.Contains(names, gres.Name) {
				names = append(names, gres.Name)
			}
		}
	}
	return names
}

func (ex exporter) nodeLines() (all []string) {
	port := 6821
	for names, node := range cluster.GroupNodes(ex.Nodes) {
		line := nodeLine{Node: node, coresPerSocket: node.CPUs / node.Sockets / node.ThreadsPerCore}
		blank := nodeLine{Node: cluster.Node{Weight: 1}}
		parts := append([]string{"NodeName=" + hostlist.Compress(names)}, differences(line.parameters(), blank.parameters())...)
		if node.Down || node.Drain {
			parts = append(parts, "State="+cmp.Or(wordIf(node.Down, "DOWN"), "DRAIN"), "Reason="+quoted(cmp.Or(node.Reason, "unknown")))
		}
		if ex.controller == "" {
			parts = append(parts, fmt.Sprintf("NodeAddr=127.0.0.1 Port=[%d-%d]", port, port+len(names)-1))
			port += len(names)
		}
		all = append(all, words(parts))
	}
	return all
}

func (ex exporter) partitionLines() (all []string) {
	for _, p := range ex.Partitions {
		all = append(all, words(
			[]string{"PartitionName=" + p.Name, "Nodes=" + cmp.Or(hostlist.Compress(p.Nodes), `""`)},
			differences(partitionParameters(&p), partitionParameters(new(ex.NewPartition("")))),
		))
	}
	return all
}

func (ex exporter) gresConf() string {
	all := []string{"AutoDetect=off"}
	for names, node := range cluster.GroupNodes(ex.Nodes) {
		var device int64
		for _, gres := range node.GRES {
			parts := []string{"NodeName=" + hostlist.Compress(names), "Name=" + gres.Name}
			if gres.Type != "" {
				parts = append(parts, "Type="+gres.Type)
			}
			if gres.Name == job.GPU && gres.Count > 0 {
				parts = append(parts, fmt.Sprintf("File=/dev/nvidia[%d-%d] Flags=nvidia_gpu_env", device, device+gres.Count-1))
				device += gres.Count
			} else {
				parts = append(parts, fmt.Sprintf("Count=%d", gres.Count)+wordIf(gres.Name != job.Shard, " Flags=CountOnly"))
			}
			all = append(all, words(parts))
		}
	}
	return lines(all...)
}

// accounts creates every QOS before any is referred to, and each account after its parent.
func (ex exporter) accounts() string {
	all := []string{"add cluster " + ex.Name}
	modify := func(what string, settings []string) {
		all = append(all, wordIf(settings != nil, words([]string{"modify", what, "set"}, settings)))
	}
	for _, q := range ex.QOS {
		all = append(all, wordIf(q.Name != cluster.NormalQOS, "add qos "+q.Name))
	}
	for _, q := range ex.QOS {
		modify("qos "+q.Name, accounts.QOSWords(q))
	}
	for _, a := range slices.SortedStableFunc(slices.Values(ex.Accounts), func(a, b cluster.Account) int {
		return cmp.Compare(len(ex.Chain(a.Name)), len(ex.Chain(b.Name)))
	}) {
		if a.Name == cluster.RootAccount {
			modify("account root", accounts.TermWords(a.Terms))
		} else {
			all = append(all, words([]string{"add account", a.Name, "Parent=" + a.Parent}, accounts.NoteWords(a), accounts.TermWords(a.Terms)))
		}
	}
	for _, isDefault := range []bool{true, false} {
		for _, a := range ex.Associations {
			if a.Default == isDefault && !a.IsCollective() && (a.User != cluster.RootUser || a.Account != cluster.RootAccount) {
				all = append(all, words([]string{"add user", a.User, wordIf(isDefault, "Default") + "Account=" + a.Account}, accounts.TermWords(a.Terms))+wordIf(a.Partition != "", " Partition="+a.Partition))
			}
		}
	}
	for _, u := range ex.Users {
		all = append(all,
			wordIf(u.Level != cluster.NoAdmin, "modify user "+u.Name+" set AdminLevel="+u.Level.String()),
			wordIf(u.Coordinates != nil, "add coordinator "+u.Name+" Account="+strings.Join(u.Coordinates, ",")))
	}
	return lines(all...)
}

func (ex exporter) leftOut() (notes []string) {
	note := func(applies bool, text string) {
		if applies && !slices.Contains(notes, text) {
			notes = append(notes, text)
		}
	}
	for _, a := range ex.Associations {
		note(a.IsCollective(), "the users that "+a.User+" stands for: Slurm needs each by name")
	}
	note(ex.AnyAccount && !ex.AnyQOS, "the open list of accounts: Slurm enforces QOS only where it refuses unknown accounts")
	note(ex.AnyPartition, "the open cluster's adaptations: Slurm will refuse what does not fit")
	note(ex.DefaultMemPerCPU == 0 && ex.DefaultMemPerNode == 0 && !ex.Selection.IgnoresMemory,
		"the lack of a default memory: Slurm gives a job that asks for none all of its node's, unless you set DefMemPerCPU")
	note(len(ex.Reservations) > 0, "reservations: create them with scontrol")
	note(ex.Site.Modules != nil, "modules")
	note(ex.Runner.GPUsFromZero, "gpus_from_zero: set ConstrainDevices=yes in cgroup.conf")
	note(ex.Site.JobStats, "job_stats")
	note(ex.PerUser != cluster.Quota{}, "the bounds under [per_user]")
	note(ex.Site.SubmitFilter != "", "submit_filter: write its rules as a job_submit.lua")
	note(ex.Slurm != 0, "slurm_version")
	note(ex.TimeScale != 1, "time_scale")
	return notes
}
