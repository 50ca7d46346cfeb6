package scontrol

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const errPartitionInUse job.Code = "Partition is in use"

const maxPriority = math.MaxUint16 - 2

// draft is a partition that is being changed, within its cluster.
type draft struct {
	cluster.Partition
	within *cluster.Cluster
}

type partitionKey = key[draft]

func partitionKeys() []partitionKey {
	return slices.Concat(accessKeys(), limitKeys(), []partitionKey{
		{keyword{"Alternate", 3}, (*draft).setAlternate},
		switchKey("Default", 7, func(p *draft) *bool { return &p.Default }),
		{keyword{"Exclusive", 9}, (*draft).setExclusive},
		switchKey("ExclusiveUser", 10, func(p *draft) *bool { return &p.ExclusiveUser }),
		numberKey("GraceTime", 5, math.MaxInt32, func(p *draft, n int) { p.GraceTime = job.Span(n) * job.Second }),
		switchKey("Hidden", 1, func(p *draft) *bool { return &p.Hidden }),
		switchKey("LLN", 1, func(p *draft) *bool { return &p.LeastLoaded }),
		{keyword{"Nodes", 1}, (*draft).setNodes},
		{keyword{"OverSubscribe", 5}, (*draft).setOverSubscribe},
		{keyword{"PreemptMode", 3}, (*draft).setPreemptMode},
		numberKey("Priority", 3, maxPriority, func(p *draft, n int) { p.PriorityFactor, p.PriorityTier = n, n }),
		numberKey("PriorityJobFactor", 9, maxPriority, func(p *draft, n int) { p.PriorityFactor = n }),
		numberKey("PriorityTier", 9, maxPriority, func(p *draft, n int) { p.PriorityTier = n }),
		ofKnownQOS(partitionKey{keyword{"QoS", 1}, func(p *draft, v setting) error { p.QOS = v.value; return nil }}),
		{keyword{"Shared", 2}, (*draft).setOverSubscribe},
		{keyword{"State", 2}, (*draft).setState},
	})
}

// accessKeys say whose jobs a partition takes.
func accessKeys() []partitionKey {
	return []partitionKey{
		namesKey("AllocNodes", 6, func(p *draft) *[]string { return &p.AllocNodes }),
		namesKey("AllowAccounts", 6, func(p *draft) *[]string { return &p.AllowAccounts }),
		namesKey("AllowGroups", 6, func(p *draft) *[]string { return &p.AllowGroups }),
		ofKnownQOS(namesKey("AllowQos", 6, func(p *draft) *[]string { return &p.AllowQOS })),
		namesKey("DenyAccounts", 5, func(p *draft) *[]string { return &p.DenyAccounts }),
		ofKnownQOS(namesKey("DenyQos", 5, func(p *draft) *[]string { return &p.DenyQOS })),
		switchKey("DisableRootJobs", 2, func(p *draft) *bool { return &p.DisableRootJobs }),
		switchKey("ReqResv", 3, func(p *draft) *bool { return &p.RequiresReservation }),
		switchKey("RootOnly", 3, func(p *draft) *bool { return &p.RootOnly }),
	}
}

// limitKeys say how large and how long a partition's jobs may be.
func limitKeys() []partitionKey {
	memoryKey := func(name string, set func(*draft, job.Megabytes)) partitionKey {
		return numberKey(name, 10, math.MaxInt32, func(p *draft, n int) { set(p, job.Megabytes(n)) })
	}
	return []partitionKey{
		timeKey("DefaultTime", 8, func(p *draft) *job.Minutes { return &p.DefaultTime }),
		memoryKey("DefMemPerCPU", func(p *draft, m job.Megabytes) { p.DefaultMemPerCPU, p.DefaultMemPerNode = m, 0 }),
		memoryKey("DefMemPerNode", func(p *draft, m job.Megabytes) { p.DefaultMemPerCPU, p.DefaultMemPerNode = 0, m }),
		boundKey("MaxCPUsPerNode", 4, func(p *draft) *int { return &p.MaxCPUsPerNode }),
		boundKey("MaxCPUsPerSocket", 11, func(p *draft) *int { return &p.MaxCPUsPerSocket }),
		memoryKey("MaxMemPerCPU", func(p *draft, m job.Megabytes) { p.MaxMemPerCPU, p.MaxMemPerNode = m, 0 }),
		memoryKey("MaxMemPerNode", func(p *draft, m job.Megabytes) { p.MaxMemPerCPU, p.MaxMemPerNode = 0, m }),
		boundKey("MaxNodes", 4, func(p *draft) *int { return &p.MaxNodes }),
		timeKey("MaxTime", 4, func(p *draft) *job.Minutes { return &p.MaxTime }),
		boundKey("MinNodes", 2, func(p *draft) *int { return &p.MinNodes }),
		{keyword{"OverTimeLimit", 5}, (*draft).setOverTimeLimit},
	}
}

func unacceptable(v setting, what string) error {
	return fmt.Errorf("Invalid input: %s\nAcceptable %s", v.text, what)
}

func switchKey(name string, shortest int, field func(*draft) *bool) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		var ok bool
		if *field(p), ok = v.yesOrNo(); !ok {
			return unacceptable(v, name+" values are YES and NO")
		}
		return nil
	}}
}

func timeKey(name string, shortest int, field func(*draft) *job.Minutes) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		var ok bool
		if *field(p), ok = unit.ParseLimit(v.value); !ok {
			return fmt.Errorf("Invalid input %s", v.text)
		}
		return nil
	}}
}

func numberKey(name string, shortest, most int, set func(*draft, int)) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		n, ok := v.count()
		if !ok || n > most {
			return v.invalid(name)
		}
		set(p, n)
		return nil
	}}
}

// boundKey takes a number, or a word for no bound, which is 0.
func boundKey(name string, shortest int, field func(*draft) *int) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		bound, ok := v.scaledCount()
		if !ok && !v.unlimited() {
			return passedOver{notNumeric(v, name)}
		}
		*field(p) = bound
		return nil
	}}
}

func namesKey(name string, shortest int, field func(*draft) *[]string) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		if *field(p) = edited(*field(p), v.sign, v.list()); strings.EqualFold(v.value, "ALL") {
			*field(p) = nil
		}
		return nil
	}}
}

func (p *draft) setNodes(v setting) error {
	nodes, err := editedNodes(p.within, p.Nodes, v)
	if err == nil {
		p.Nodes = nodes
	}
	return err
}

func (p *draft) setAlternate(v setting) error {
	if p.Alternate = v.value; strings.EqualFold(v.value, "NONE") {
		p.Alternate = ""
	}
	return nil
}

func (p *draft) setOverTimeLimit(v setting) error {
	minutes, ok := v.count()
	switch {
	case v.unlimited():
		p.OverTimeLimit = new(job.Unlimited)
	case !ok:
		return v.invalid("OverTimeLimit")
	default:
		p.OverTimeLimit = new(job.Minutes(minutes))
	}
	return nil
}

// ofKnownQOS makes a key refuse a value that names a QOS which does not exist.
func ofKnownQOS(k partitionKey) partitionKey {
	return partitionKey{k.keyword, func(p *draft, v setting) error {
		for _, name := range v.list() {
			if p.within.FindQOS(name) == nil && (k.name == "QoS" || !strings.EqualFold(name, "ALL")) {
				return sched.ErrInvalidQOS
			}
		}
		return k.set(p, v)
	}}
}

func (p *draft) setExclusive(v setting) error {
	choice, ok := find([]keyword{{"NO", 1}, {"NODE", 3}, {"USER", 1}, {"TOPO", 1}}, v.value)
	switch {
	case !ok:
		return unacceptable(v, "Exclusive values are NO, NODE, USER, TOPO")
	case choice.name == "TOPO":
		return fmt.Errorf("%s is not supported: the nodes have no topology", v.text)
	}
	p.Exclusive, p.ExclusiveUser = choice.name == "NODE", choice.name == "USER"
	return nil
}

func (p *draft) setOverSubscribe(v setting) error {
	word, _, _ := strings.Cut(v.value, ":")
	choice, ok := find([]keyword{{"NO", 1}, {"EXCLUSIVE", 1}, {"YES", 1}, {"FORCE", 1}}, word)
	switch {
	case !ok:
		return unacceptable(v, "OverSubscribe values are NO, EXCLUSIVE, YES:#, and FORCE:#")
	case choice.name == "YES" || choice.name == "FORCE":
		return fmt.Errorf("%s is not supported: a node's CPUs go to one job at a time", v.text)
	}
	p.Exclusive = choice.name == "EXCLUSIVE"
	return nil
}

func (p *draft) setPreemptMode(v setting) error {
	switch mode := cluster.PreemptMode(strings.TrimPrefix(strings.ToLower(v.value), "gang,")); mode {
	case "off":
		p.PreemptMode = ""
	case "gang":
		return errors.New("PreemptMode=GANG is a cluster-wide option and cannot be set at partition level")
	case cluster.PreemptCancel, cluster.PreemptRequeue, cluster.PreemptSuspend:
		p.PreemptMode = mode
	default:
		return fmt.Errorf("Invalid input: %s", v.text)
	}
	return nil
}

func (p *draft) setState(v setting) error {
	state, ok := find([]keyword{{"INACTIVE", 1}, {"DOWN", 1}, {"UP", 1}, {"DRAIN", 2}}, v.value)
	if p.State = cluster.PartitionState(state.name); !ok {
		return unacceptable(v, "State values are UP, DOWN, DRAIN and INACTIVE")
	}
	return nil
}

// putPartition applies the settings to a copy of p. A partition that exists takes the
// other settings even if the cluster refuses one.
func putPartition(c *cluster.Cluster, p cluster.Partition, settings []setting) (*cluster.Edits, error) {
	changed := draft{p, c}
	err := apply(partitionKeys(), settings, &changed)
	switch unknown, isUnknown := errors.AsType[unknownKey](err); {
	case isUnknown && unknown.bare:
		return nil, fmt.Errorf("%w  Request aborted", err)
	case isUnknown:
		return nil, complaint("scontrol: error: %v\n\nscontrol: error: Request aborted", err)
	case err != nil && (!isRefusal(err) || !c.HasPartition(p.Name)):
		return nil, err
	}
	// Slurm passes over a default time that is beyond the limit.
	if changed.DefaultTime > cmp.Or(changed.MaxTime, job.Unlimited) {
		changed.DefaultTime = p.DefaultTime
	}
	return &cluster.Edits{Partitions: []cluster.Partition{changed.Partition}}, err
}

func (s *session) updatePartition(name setting, settings []setting) error {
	if len(settings) == 0 {
		return errors.New("No changes specified")
	}
	return s.edit(updateError, func(state *wire.ClusterState) (*cluster.Edits, error) {
		p := state.Cluster.Partition(name.value)
		edits, err := putPartition(&state.Cluster, *cmp.Or(p, &cluster.Partition{}), settings)
		if p == nil && (err == nil || isRefusal(err)) {
			return nil, sched.ErrInvalidPartition
		}
		return edits, err
	})
}

func (s *session) createPartition(name setting, settings []setting) error {
	switch {
	case name.bare:
		return fmt.Errorf("%w  Request aborted", unknownKey{name})
	case strings.EqualFold(name.value, "DEFAULT"):
		return errors.New(`PartitionName cannot be "DEFAULT".`)
	}
	return s.edit("Error creating the partition", func(state *wire.ClusterState) (*cluster.Edits, error) {
		if name.value == "" || state.Cluster.HasPartition(name.value) {
			return nil, sched.ErrInvalidPartition
		}
		fresh := state.Cluster.NewPartition(name.value)
		fresh.MinNodes = 1
		return putPartition(&state.Cluster, fresh, settings)
	})
}

func (s *session) deletePartition(name setting, _ []setting) error {
	return s.edit("delete_partition "+name.text, func(state *wire.ClusterState) (*cluster.Edits, error) {
		if !state.Cluster.HasPartition(name.value) {
			return nil, sched.ErrInvalidPartition
		}
		if err := s.checkUnused(errPartitionInUse, func(j *job.Job) bool { return slices.Contains(j.Partitions, name.value) }); err != nil {
			return nil, err
		}
		return &cluster.Edits{DeletePartitions: []string{name.value}}, nil
	})
}
