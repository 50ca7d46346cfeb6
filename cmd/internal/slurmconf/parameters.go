// Package slurmconf owns the translation between a cluster's description and
// Slurm's own: slurm.conf, gres.conf, and what scontrol and sacctmgr print and read.
package slurmconf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/spool/cluster"
)

// parameter ties one of Slurm's keys to a field, in both directions.
type parameter struct {
	// names has the key of slurm.conf, then the others under which it is read.
	names string
	binding
}

func findParameter(table []parameter, key string) *parameter {
	for i, p := range table {
		if slices.ContainsFunc(strings.Fields(p.names), func(name string) bool { return strings.EqualFold(name, key) }) {
			return &table[i]
		}
	}
	return nil
}

// differences returns Key=Value for each parameter that is not as in defaults.
func differences(table, defaults []parameter) (words []string) {
	for i, p := range table {
		if p.write != nil && p.write() != defaults[i].write() {
			name, _, _ := strings.Cut(p.names, " ")
			words = append(words, name+"="+p.write())
		}
	}
	return words
}

func clusterParameters(c *cluster.Cluster) []parameter {
	p := &c.Priority
	keepsEnvironment := bind(&c.KeepJobEnvironment, func(value string) (bool, bool) { return strings.Contains(strings.ToLower(value), "job_env"), true },
		func(keeps bool) string { return wordIf(keeps, "job_comment,job_script,job_env") })
	return append(sizingParameters(&c.Sizing), []parameter{
		{"ClusterName", foldedName(&c.Name)},
		{"KillWait", scaled(&c.KillWait, job.Second)},
		{"MinJobAge", scaled(&c.MinJobAge, job.Second)},
		{"MaxArraySize", number(&c.MaxArraySize)},
		{"MaxJobCount", number(&c.MaxJobCount)},
		{"EnforcePartLimits", choice(&c.PartitionLimits, []string{"NO", "ALL", "ANY", "YES", "0", "1", "UP", "TRUE"}, cluster.EnforceNone, "", cluster.EnforceAny, cluster.EnforceAny, cluster.EnforceNone, cluster.EnforceAny, cluster.EnforceAny, cluster.EnforceAny)},
		{"JobRequeue", choice(&c.NoRequeue, []string{"1", "0", "YES", "NO"}, false, true, false, true)},
		{"Licenses", licenses(&c.Licenses)},
		{"AccountingStoreFlags", keepsEnvironment},
		{"SchedulerType", choice(&c.Backfill, []string{"sched/builtin", "sched/backfill"}, false, true)},
		{"PreemptType", choice(&c.Preempt, []string{"preempt/none", "preempt/partition_prio", "preempt/qos"}, "", cluster.PreemptByPartition, cluster.PreemptByQOS)},
		{"PreemptMode", readOnly(preemptMode(&c.PreemptMode))},
		{"PriorityType", choice(&p.FIFO, []string{"priority/multifactor", "priority/basic"}, false, true)},
		{"PriorityWeightAge", number(&p.AgeWeight)},
		{"PriorityWeightFairshare", number(&p.FairShareWeight)},
		{"PriorityWeightJobSize", number(&p.SizeWeight)},
		{"PriorityWeightPartition", number(&p.PartitionWeight)},
		{"PriorityWeightQOS", number(&p.QOSWeight)},
		{"PriorityWeightAssoc", number(&p.AssociationWeight)},
		{"PriorityFavorSmall", yesNo(&p.FavorSmall)},
		{"PriorityMaxAge", duration(&p.MaxAge)},
		{"PriorityDecayHalfLife", duration(&p.DecayHalfLife)},
	}...)
}

func sizingParameters(s *cluster.Sizing) []parameter {
	// Slurm keeps one value for both kinds, so the later one replaces the earlier.
	instead := func(field, other *job.Megabytes) binding {
		b := memory(field)
		return binding{func(value string) error {
			*other = 0
			return b.read(value)
		}, func() string { return fmt.Sprint(max(0, *field)) }}
	}
	perGPU := []parameter{{"DefMemPerGPU", memory(&s.DefaultMemPerGPU)}, {"DefCpuPerGPU", number(&s.DefaultCPUsPerGPU)}}
	return append([]parameter{
		{"DefMemPerCPU", instead(&s.DefaultMemPerCPU, &s.DefaultMemPerNode)},
		{"DefMemPerNode", instead(&s.DefaultMemPerNode, &s.DefaultMemPerCPU)},
		{"MaxMemPerCPU", instead(&s.MaxMemPerCPU, &s.MaxMemPerNode)},
		{"MaxMemPerNode", instead(&s.MaxMemPerNode, &s.MaxMemPerCPU)},
		{"JobDefaults", nested(perGPU)},
	}, perGPU...)
}

// slurmDefaults is the cluster of an empty slurm.conf.
func slurmDefaults() *cluster.Cluster {
	return &cluster.Cluster{
		Name:     "cluster",
		Policy:   cluster.Policy{KillWait: 30 * job.Second, MinJobAge: 5 * job.Minute, MaxArraySize: 1001, MaxJobCount: 10000, Backfill: true, TimeScale: 1, PartitionLimits: cluster.EnforceNone},
		Priority: cluster.Priority{MaxAge: 7 * job.Day, DecayHalfLife: 7 * job.Day},
	}
}

// nodeLine is a node as Slurm describes it. A count of 0 was not given.
type nodeLine struct {
	cluster.Node
	boards, socketsPerBoard, coresPerSocket int
}

func (n *nodeLine) parameters() []parameter {
	return []parameter{
		{"CPUs Procs CPUTot", number(&n.CPUs)},
		{"Boards", readOnly(number(&n.boards))},
		{"SocketsPerBoard", readOnly(number(&n.socketsPerBoard))},
		{"Sockets", number(&n.Sockets)},
		{"CoresPerSocket", number(&n.coresPerSocket)},
		{"ThreadsPerCore", number(&n.ThreadsPerCore)},
		{"RealMemory", memory(&n.Memory)},
		{"TmpDisk", memory(&n.TmpDisk)},
		{"Weight", number(&n.Weight)},
		{"Features Feature AvailableFeatures", list(&n.Features, strings.Clone)},
		{"Gres", resources(&n.GRES)},
	}
}

func partitionParameters(p *cluster.Partition) []parameter {
	return append([]parameter{
		{"Default", yesNo(&p.Default)},
		{"Hidden", yesNo(&p.Hidden)},
		{"State", choice(&p.State, []string{"UP", "DOWN", "DRAIN", "INACTIVE"}, cluster.PartitionUp, cluster.PartitionDown, cluster.PartitionDrain, cluster.PartitionInactive)},
		{"DefaultTime", timeLimit(&p.DefaultTime, 0)},
		{"MaxTime", timeLimit(&p.MaxTime, job.Unlimited)},
		{"MinNodes", number(&p.MinNodes)},
		{"MaxNodes", number(&p.MaxNodes)},
		{"MaxCPUsPerNode", number(&p.MaxCPUsPerNode)},
		{"OverSubscribe Shared", oversubscription(p)},
		{"Exclusive", exclusion(p)},
		{"TRESBillingWeights", bind(&p.BillingWeights, succeeding(cluster.ParseWeights), func(w cluster.Weights) string { return string(w) })},
		{"ExclusiveUser", yesNo(&p.ExclusiveUser)},
		{"RootOnly", yesNo(&p.RootOnly)},
		{"DisableRootJobs", yesNo(&p.DisableRootJobs)},
		{"ReqResv", yesNo(&p.RequiresReservation)},
		{"Alternate", bind(&p.Alternate, func(name string) (string, bool) { return name, true }, strings.Clone)},
		{"MaxCPUsPerSocket", number(&p.MaxCPUsPerSocket)},
		{"LLN", yesNo(&p.LeastLoaded)},
		{"PriorityTier", number(&p.PriorityTier)},
		{"PriorityJobFactor", number(&p.PriorityFactor)},
		{"Priority", binding{read: func(value string) error {
			return errors.Join(number(&p.PriorityTier).read(value), number(&p.PriorityFactor).read(value))
		}}},
		{"PreemptMode", preemptMode(&p.PreemptMode)},
		{"GraceTime", scaled(&p.GraceTime, job.Second)},
		{"QOS", foldedName(&p.QOS)},
		{"AllowAccounts", list(&p.AllowAccounts, strings.ToLower)},
		{"DenyAccounts", list(&p.DenyAccounts, strings.ToLower)},
		{"AllowQos", list(&p.AllowQOS, strings.ToLower)},
		{"DenyQos", list(&p.DenyQOS, strings.ToLower)},
		{"AllowGroups", list(&p.AllowGroups, strings.Clone)},
	}, sizingParameters(&p.Sizing)...)
}
