package scontrol

import (
	"cmp"
	_ "embed"
	"fmt"
	"iter"
	"maps"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"sloop/cmd/internal/dump"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// configKeys has a line for each setting that Slurm lists, in its order: "KEY"
// for one with no value, "KEY=VALUE" for one that is fixed here, and "KEY=?" for
// one that comes from the cluster, and is left out if that has none.
//
//go:embed config.txt
var configKeys string

func (s *session) showConfig([]string) error {
	state, err := s.cluster()
	if err != nil {
		return err
	}
	settings := s.config(state)
	if s.dumped(state, func(d *dump.Document) { d.Config(maps.Collect(settings), state.Started) }) {
		return nil
	}
	s.call.Printf("Configuration data as of %s\n", s.date(now()))
	for key, value := range settings {
		s.call.Printf("%-23s = %s\n", key, value)
	}
	s.call.Printf("\n")
	s.printUp(state)
	return nil
}

// config yields each setting with its value, in Slurm's order.
func (s *session) config(state *wire.ClusterState) iter.Seq2[string, string] {
	values := s.configValues(state)
	return func(yield func(key, value string) bool) {
		for line := range strings.Lines(configKeys) {
			key, value, known := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			if !known {
				value, known = orNull(""), true
			} else if value == "?" {
				value, known = values[key]
			}
			if known && !yield(key, value) {
				return
			}
		}
	}
}

func (s *session) configValues(state *wire.ClusterState) map[string]string {
	c := &state.Cluster
	administrator := "root(0)"
	if !c.Shared {
		administrator = fmt.Sprintf("%s(%d)", userName(), os.Getuid())
	}
	values := map[string]string{
		"AccountingStorageEnforce": cmp.Or(c.AccountingEnforcement(), "none"),
		"AccountingStoreFlags":     either(c.KeepJobEnvironment, "job_comment,job_env,job_script", "job_comment,job_script"),
		"BOOT_TIME":                s.date(state.Started),
		"ClusterName":              c.Name,
		"EnforcePartLimits":        strings.ToUpper(cmp.Or(string(c.PartitionLimits), "all")),
		"JobDefaults":              orNull(c.JobDefaults()),
		"JobSubmitPlugins":         orNull(c.Site.SubmitFilter),
		"JobRequeue":               bit(!c.NoRequeue),
		"PriorityFlags":            either(c.Priority.BillsLargest, "MAX_TRES", ""),
		"PriorityWeightAssoc":      fmt.Sprint(c.Priority.AssociationWeight),
		"SelectType":               c.Selection.Plugin(),
		"SelectTypeParameters":     cmp.Or(strings.ToUpper(c.Selection.Parameters()), "NONE"),
		"GresTypes":                listOr(gresTypes(c), "(null)"),
		"KillWait":                 fmt.Sprintf("%d sec", c.KillWait.Seconds()),
		"Licenses":                 orNull(jobtext.LicenseList(c.Licenses)),
		"MailProg":                 orNull(c.Site.MailProgram),
		"MaxArraySize":             fmt.Sprint(c.MaxArraySize),
		"MaxJobCount":              fmt.Sprint(c.MaxJobCount),
		"MaxNodeCount":             fmt.Sprint(len(c.Nodes)),
		"MinJobAge":                fmt.Sprintf("%d sec", c.MinJobAge.Seconds()),
		"NEXT_JOB_ID":              state.NextID.String(),
		"PreemptMode":              preemptModes(c),
		"PreemptType":              preemptPlugin(c.Preempt),
		"PriorityDecayHalfLife":    unit.Span(c.Priority.DecayHalfLife),
		"PriorityFavorSmall":       either(c.Priority.FavorSmall, "yes", "no"),
		"PriorityMaxAge":           unit.Span(c.Priority.MaxAge),
		"PriorityType":             either(c.Priority.FIFO, "priority/basic", "priority/multifactor"),
		"PriorityWeightAge":        fmt.Sprint(c.Priority.AgeWeight),
		"PriorityWeightFairShare":  fmt.Sprint(c.Priority.FairShareWeight),
		"PriorityWeightJobSize":    fmt.Sprint(c.Priority.SizeWeight),
		"PriorityWeightPartition":  fmt.Sprint(c.Priority.PartitionWeight),
		"PriorityWeightQOS":        fmt.Sprint(c.Priority.QOSWeight),
		"SchedulerType":            either(c.Backfill, "sched/backfill", "sched/builtin"),
		"SlurmUser":                administrator,
		"SlurmdUser":               administrator,
		"SlurmctldHost[0]":         c.Host.Name,
		"SlurmctldLogFile":         s.client.Spool.Log(),
		"SLURM_CONF":               orNull(state.ConfigPath),
		"SLURM_VERSION":            c.Slurm.String(),
		"StateSaveLocation":        fmt.Sprint(s.client.Spool),
	}
	for _, bound := range []string{memoryBound("Def", c.DefaultMemPerCPU, c.DefaultMemPerNode), memoryBound("Max", c.MaxMemPerCPU, c.MaxMemPerNode)} {
		key, value, _ := strings.Cut(bound, "=")
		values[key] = value
	}
	for key, program := range map[string]string{"Prolog[0]": c.Site.Prolog, "Epilog[0]": c.Site.Epilog} {
		if program != "" {
			values[key] = program
		}
	}
	return values
}

func gresTypes(c *cluster.Cluster) []string {
	var names []string
	for _, node := range c.Nodes {
		for _, gres := range node.GRES {
			if !slices.Contains(names, gres.Name) {
				names = append(names, gres.Name)
			}
		}
	}
	return names
}

// preemptModes stands in for Slurm's cluster-wide mode with the first that is in use.
func preemptModes(c *cluster.Cluster) string {
	var mode cluster.PreemptMode
	for _, p := range c.Partitions {
		mode = cmp.Or(mode, p.PreemptMode)
	}
	for _, q := range c.QOS {
		mode = cmp.Or(mode, q.PreemptMode)
	}
	switch {
	case c.Preempt == "" || mode == "":
		return "OFF"
	case mode == cluster.PreemptSuspend:
		return "GANG,SUSPEND"
	}
	return strings.ToUpper(string(mode))
}

func preemptPlugin(by cluster.PreemptType) string {
	switch by {
	case cluster.PreemptByPartition:
		return "preempt/partition_prio"
	case cluster.PreemptByQOS:
		return "preempt/qos"
	}
	return "(null)"
}

func userName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return strconv.Itoa(os.Getuid())
}
