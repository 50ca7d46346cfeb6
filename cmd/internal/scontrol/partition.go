package scontrol

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/sched"
	"sloop/spool/wire"
)

const errPartitionInUse job.Code = "Partition is in use"

// partitionDraft is a partition that is being changed, within its cluster.
type partitionDraft struct {
	cluster.Partition
	within *cluster.Cluster
}

type (
	draft        = partitionDraft
	partitionKey = key[draft]
)

func partitionKeys() []partitionKey {
	return []partitionKey{
		namesKey("AllowAccounts", 6, func(p *draft) *[]string { return &p.AllowAccounts }),
		namesKey("AllowQos", 6, func(p *draft) *[]string { return &p.AllowQOS }),
		switchKey("Default", 7, func(p *draft) *bool { return &p.Default }),
		limitKey("DefaultTime", 8, func(p *draft) *job.Minutes { return &p.DefaultTime }),
		boundKey("DefMemPerCPU", 10, func(p *draft, n int) { p.DefaultMemPerCPU, p.DefaultMemPerNode = job.Megabytes(n), 0 }),
		boundKey("DefMemPerNode", 10, func(p *draft, n int) { p.DefaultMemPerCPU, p.DefaultMemPerNode = 0, job.Megabytes(n) }),
		namesKey("DenyAccounts", 5, func(p *draft) *[]string { return &p.DenyAccounts }),
		namesKey("DenyQos", 5, func(p *draft) *[]string { return &p.DenyQOS }),
		{keyword{"Exclusive", 9}, func(p *draft, v setting) error { return p.setSharing(v, "NODE", "Exclusive values are NO and NODE") }},
		boundKey("GraceTime", 5, func(p *draft, n int) { p.GraceTime = job.Span(n) * job.Second }),
		switchKey("Hidden", 1, func(p *draft) *bool { return &p.Hidden }),
		boundKey("MaxCPUsPerNode", 4, func(p *draft, n int) { p.MaxCPUsPerNode = n }),
		boundKey("MaxMemPerCPU", 10, func(p *draft, n int) { p.MaxMemPerCPU, p.MaxMemPerNode = job.Megabytes(n), 0 }),
		boundKey("MaxMemPerNode", 10, func(p *draft, n int) { p.MaxMemPerCPU, p.MaxMemPerNode = 0, job.Megabytes(n) }),
		boundKey("MaxNodes", 4, func(p *draft, n int) { p.MaxNodes = n }),
		limitKey("MaxTime", 4, func(p *draft) *job.Minutes { return &p.MaxTime }),
		boundKey("MinNodes", 2, func(p *draft, n int) { p.MinNodes = n }),
		{keyword{"Nodes", 1}, (*draft).setNodes},
		{keyword{"OverSubscribe", 5}, func(p *draft, v setting) error {
			return p.setSharing(v, "EXCLUSIVE", "OverSubscribe values are NO, EXCLUSIVE, YES:#, and FORCE:#")
		}},
		{keyword{"PreemptMode", 3}, (*draft).setPreemptMode},
		boundKey("Priority", 3, func(p *draft, n int) { p.PriorityFactor, p.PriorityTier = n, n }),
		boundKey("PriorityJobFactor", 9, func(p *draft, n int) { p.PriorityFactor = n }),
		boundKey("PriorityTier", 9, func(p *draft, n int) { p.PriorityTier = n }),
		{keyword{"QoS", 1}, (*draft).setQOS},
		{keyword{"State", 2}, (*draft).setState},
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

func limitKey(name string, shortest int, field func(*draft) *job.Minutes) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		var ok bool
		if *field(p), ok = unit.ParseLimit(v.value); !ok {
			return fmt.Errorf("Invalid input %s", v.text)
		}
		return nil
	}}
}

// boundKey takes a number, or a word for no bound, which is 0.
func boundKey(name string, shortest int, set func(*draft, int)) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		n, ok := v.count()
		if !ok && !strings.EqualFold(v.value, "UNLIMITED") && !strings.EqualFold(v.value, "INFINITE") {
			return fmt.Errorf("Invalid numeric value \"%s\" for %s.", v.value, name)
		}
		set(p, n)
		return nil
	}}
}

func namesKey(name string, shortest int, field func(*draft) *[]string) partitionKey {
	return partitionKey{keyword{name, shortest}, func(p *draft, v setting) error {
		if *field(p) = v.edited(*field(p), v.list()); strings.EqualFold(v.value, "ALL") {
			*field(p) = nil
		}
		return nil
	}}
}

func (p *partitionDraft) setNodes(v setting) error {
	names, err := nodeNamesIn(p.within, v.value)
	p.Nodes = v.edited(p.Nodes, names)
	return err
}

func (p *partitionDraft) setQOS(v setting) error {
	if p.QOS = v.value; p.QOS != "" && p.within.FindQOS(p.QOS) == nil {
		return sched.ErrInvalidQOS
	}
	return nil
}

func (p *partitionDraft) setSharing(v setting, exclusive, acceptable string) error {
	word, _, _ := strings.Cut(v.value, ":")
	choice, ok := find([]keyword{{"NO", 1}, {exclusive, 1}, {"YES", 1}, {"FORCE", 1}}, word)
	switch p.Exclusive = choice.name == exclusive; {
	case !ok:
		return unacceptable(v, acceptable)
	case choice.name == "YES" || choice.name == "FORCE":
		return fmt.Errorf("%s is not supported: a node's CPUs go to one job at a time", v.text)
	}
	return nil
}

func (p *partitionDraft) setPreemptMode(v setting) error {
	switch mode := cluster.PreemptMode(strings.TrimPrefix(strings.ToLower(v.value), "gang,")); mode {
	case "off":
		p.PreemptMode = ""
	case cluster.PreemptCancel, cluster.PreemptRequeue, cluster.PreemptSuspend:
		p.PreemptMode = mode
	default:
		return fmt.Errorf("Invalid input: %s", v.text)
	}
	return nil
}

func (p *partitionDraft) setState(v setting) error {
	state, ok := find([]keyword{{"INACTIVE", 1}, {"DOWN", 1}, {"UP", 1}, {"DRAIN", 2}}, v.value)
	if p.State = cluster.PartitionState(state.name); !ok {
		return unacceptable(v, "State values are UP, DOWN, DRAIN and INACTIVE")
	}
	return nil
}

// putPartition applies the settings to a copy of p.
func putPartition(c *cluster.Cluster, p cluster.Partition, settings []setting) (*cluster.Edits, error) {
	changed := partitionDraft{p, c}
	err := apply(partitionKeys(), settings, &changed)
	if unknown, ok := errors.AsType[errUnknownKey](err); ok {
		err = cli.Verbatim(fmt.Sprintf("scontrol: error: %v\n%sscontrol: error: Request aborted", err, either(unknown.bare, "", "\n")))
	}
	return &cluster.Edits{Partitions: []cluster.Partition{changed.Partition}}, err
}

func (s *session) updatePartition(name setting, settings []setting) error {
	if len(settings) == 0 {
		return errors.New("No changes specified")
	}
	return s.edit(updateError, func(state *wire.ClusterState) (*cluster.Edits, error) {
		p := state.Cluster.Partition(name.value)
		if p == nil {
			return nil, sched.ErrInvalidPartition
		}
		return putPartition(&state.Cluster, *p, settings)
	})
}

func (s *session) createPartition(name setting, settings []setting) error {
	return s.edit("Error creating the partition", func(state *wire.ClusterState) (*cluster.Edits, error) {
		if name.value == "" || strings.EqualFold(name.value, "default") || state.Cluster.HasPartition(name.value) {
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
		used, err := s.anyJob(func(j *job.Job) bool { return slices.Contains(j.Partitions, name.value) })
		if used {
			err = errPartitionInUse
		}
		return &cluster.Edits{DeletePartitions: []string{name.value}}, err
	})
}
