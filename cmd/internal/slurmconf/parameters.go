// Package slurmconf owns the translation between a cluster's description and
// Slurm's own: slurm.conf, gres.conf, and what scontrol and sacctmgr print and read.
package slurmconf

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

// parameter ties one of Slurm's keys to a field, in both directions.
type parameter struct {
	// names has the key of slurm.conf, then the others under which it is read.
	names string
	binding
}

type binding struct {
	// read fails for a value that has no counterpart.
	read func(string) error
	// write is nil for a key that is only read.
	write func() string
}

var errNoCounterpart = errors.New("no counterpart")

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

func isAny(value string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, value) })
}

// isUnset reports whether a value is one of Slurm's ways to say nothing, or no limit.
func isUnset(value string) bool {
	return isAny(value, "", "(null)", "N/A", "NONE", "UNLIMITED", "INFINITE", "ALL")
}

// bind makes a binding whose field is zero for a value that is unset.
func bind[T any](field *T, parse func(string) (T, bool), format func(T) string) binding {
	return binding{func(value string) error {
		if isUnset(value) {
			*field = *new(T)
			return nil
		}
		parsed, ok := parse(value)
		if !ok {
			return errNoCounterpart
		}
		*field = parsed
		return nil
	}, func() string { return format(*field) }}
}

// scaled is a whole number of units. What follows the number, as in "30 sec", is passed over.
func scaled[T ~int | ~int64 | ~uint32](field *T, each T) binding {
	return bind(field, func(value string) (T, bool) {
		n, _, ok := unit.LeadingInt(value)
		return T(n) * each, ok && n >= 0 && n < 1<<31
	}, func(n T) string { return strconv.FormatInt(int64((n+each-1)/each), 10) })
}

func number[T ~int | ~int64 | ~uint32](field *T) binding { return scaled(field, 1) }

func memory(field *job.Megabytes) binding {
	return binding{bind(field, unit.ParseMegabytes, nil).read, number(field).write}
}

func foldedName(field *string) binding {
	return bind(field, func(name string) (string, bool) { return strings.ToLower(name), true }, strings.Clone)
}

// wordIf is the word, or nothing.
func wordIf(wanted bool, word string) string {
	if wanted {
		return word
	}
	return ""
}

func list(field *[]string, fold func(string) string) binding {
	return bind(field, func(value string) ([]string, bool) { return strings.Split(fold(value), ","), true },
		func(items []string) string { return strings.Join(items, ",") })
}

func duration(field *job.Span) binding { return bind(field, unit.ParseSpan, unit.Span) }

func timeLimit(field *job.Minutes, unset job.Minutes) binding {
	b := bind(field, unit.ParseMinutes, unit.Limit)
	return binding{func(value string) error {
		err := b.read(value)
		if !field.Finite() {
			*field = unset
		}
		return err
	}, b.write}
}

// choice maps words to meanings. A meaning is written as its first word.
func choice[T comparable](field *T, words []string, meanings ...T) binding {
	return bind(field, func(value string) (none T, ok bool) {
		if i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, value) }); i >= 0 {
			return meanings[i], true
		}
		return none, false
	}, func(meaning T) string { return words[max(0, slices.Index(meanings, meaning))] })
}

func yesNo(field *bool) binding { return choice(field, []string{"NO", "YES"}, false, true) }

// preemptMode passes over GANG, which Slurm needs beside the cluster's SUSPEND.
func preemptMode(field *cluster.PreemptMode) binding {
	b := choice(field, []string{"OFF", "SUSPEND", "REQUEUE", "CANCEL"}, "", cluster.PreemptSuspend, cluster.PreemptRequeue, cluster.PreemptCancel)
	return binding{func(value string) error {
		return b.read(strings.Trim(strings.ReplaceAll(strings.ToUpper(value), "GANG", ""), ","))
	}, b.write}
}

func licenses(field *[]job.License) binding {
	return bind(field, func(value string) (all []job.License, ok bool) {
		for item := range strings.SplitSeq(value, ",") {
			name, count, counted := strings.Cut(item, ":")
			n, err := strconv.Atoi(count)
			if !counted {
				n = 1
			} else if err != nil {
				return nil, false
			}
			all = append(all, job.License{Name: name, Count: n})
		}
		return all, true
	}, func(all []job.License) string {
		items := make([]string, len(all))
		for i, license := range all {
			items[i] = fmt.Sprintf("%s:%d", license.Name, license.Count)
		}
		return strings.Join(items, ",")
	})
}

// resources passes over the sockets that scontrol adds, as in "gpu:2(S:0,1)".
func resources(field *[]cluster.GRES) binding {
	return bind(field, func(value string) (all []cluster.GRES, ok bool) {
		for {
			before, rest, found := strings.Cut(value, "(")
			_, after, _ := strings.Cut(rest, ")")
			if value = before + after; !found {
				break
			}
		}
		for item := range strings.SplitSeq(value, ",") {
			gres, err := cluster.ParseGRES(item)
			if err != nil {
				return nil, false
			}
			all = append(all, gres)
		}
		return all, true
	}, func(all []cluster.GRES) string {
		items := make([]string, len(all))
		for i, gres := range all {
			items[i] = gres.String()
		}
		return strings.Join(items, ",")
	})
}

func readOnly(b binding) binding { return binding{read: b.read} }

func clusterParameters(c *cluster.Cluster) []parameter {
	p := &c.Priority
	keepsEnvironment := bind(&c.KeepJobEnvironment, func(value string) (bool, bool) { return strings.Contains(strings.ToLower(value), "job_env"), true },
		func(keeps bool) string { return wordIf(keeps, "job_comment,job_script,job_env") })
	return []parameter{
		{"ClusterName", foldedName(&c.Name)},
		{"KillWait", scaled(&c.KillWait, job.Second)},
		{"MinJobAge", scaled(&c.MinJobAge, job.Second)},
		{"MaxArraySize", number(&c.MaxArraySize)},
		{"MaxJobCount", number(&c.MaxJobCount)},
		{"DefMemPerCPU", memory(&c.DefaultMemPerCPU)},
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
	}
}

// slurmDefaults is the cluster of an empty slurm.conf.
func slurmDefaults() *cluster.Cluster {
	return &cluster.Cluster{
		Name:     "cluster",
		Policy:   cluster.Policy{KillWait: 30 * job.Second, MinJobAge: 5 * job.Minute, MaxArraySize: 1001, MaxJobCount: 10000, Backfill: true, TimeScale: 1},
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
	exclusive := func(word string) binding {
		return binding{func(value string) error {
			if p.Exclusive = p.Exclusive || isAny(value, word); !isAny(value, word, "NO") {
				return errNoCounterpart
			}
			return nil
		}, func() string { return wordIf(p.Exclusive, word) }}
	}
	return []parameter{
		{"Default", yesNo(&p.Default)},
		{"Hidden", yesNo(&p.Hidden)},
		{"State", choice(&p.State, []string{"UP", "DOWN", "DRAIN", "INACTIVE"}, cluster.PartitionUp, cluster.PartitionDown, cluster.PartitionDrain, cluster.PartitionInactive)},
		{"DefaultTime", timeLimit(&p.DefaultTime, 0)},
		{"MaxTime", timeLimit(&p.MaxTime, job.Unlimited)},
		{"MinNodes", number(&p.MinNodes)},
		{"MaxNodes", number(&p.MaxNodes)},
		{"MaxCPUsPerNode", number(&p.MaxCPUsPerNode)},
		{"DefMemPerCPU", memory(&p.DefaultMemPerCPU)},
		{"MaxMemPerCPU", memory(&p.MaxMemPerCPU)},
		{"MaxMemPerNode", memory(&p.MaxMemPerNode)},
		{"OverSubscribe Shared", exclusive("EXCLUSIVE")},
		{"Exclusive", readOnly(exclusive("NODE"))},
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
	}
}
