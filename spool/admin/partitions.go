package admin

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sloop/compat/job"
	"sloop/compat/setting"
	"sloop/compat/unit"
	"sloop/spool/cluster"
	"sloop/spool/sched"
)

const errPartitionInUse job.Code = "Partition is in use"

const maxPriority = math.MaxUint16 - 2

// draft is a partition that is being changed, within its cluster.
type draft struct {
	cluster.Partition
	within *cluster.Cluster
}

type partitionKey = setting.Key[draft]

func partitionKeys() []partitionKey {
	return slices.Concat(accessKeys(), limitKeys(), []partitionKey{
		{Keyword: setting.Word("Alternate", 3), Set: (*draft).setAlternate},
		switchKey("Default", 7, func(p *draft) *bool { return &p.Default }),
		{Keyword: setting.Word("Exclusive", 9), Set: (*draft).setExclusive},
		switchKey("ExclusiveUser", 10, func(p *draft) *bool { return &p.ExclusiveUser }),
		numberKey("GraceTime", 5, math.MaxInt32, func(p *draft, n int) { p.GraceTime = job.Span(n) * job.Second }),
		switchKey("Hidden", 1, func(p *draft) *bool { return &p.Hidden }),
		{Keyword: setting.Word("JobDefaults", 4), Set: (*draft).setJobDefaults},
		switchKey("LLN", 1, func(p *draft) *bool { return &p.LeastLoaded }),
		{Keyword: setting.Word("Nodes", 1), Set: (*draft).setNodes},
		{Keyword: setting.Word("OverSubscribe", 5), Set: (*draft).setOverSubscribe},
		{Keyword: setting.Word("PreemptMode", 3), Set: (*draft).setPreemptMode},
		numberKey("Priority", 3, maxPriority, func(p *draft, n int) { p.PriorityFactor, p.PriorityTier = n, n }),
		numberKey("PriorityJobFactor", 9, maxPriority, func(p *draft, n int) { p.PriorityFactor = n }),
		numberKey("PriorityTier", 9, maxPriority, func(p *draft, n int) { p.PriorityTier = n }),
		ofKnownQOS(partitionKey{Keyword: setting.Word("QoS", 1), Set: func(p *draft, v setting.Setting) error { p.QOS = v.Value; return nil }}),
		{Keyword: setting.Word("Shared", 2), Set: (*draft).setOverSubscribe},
		{Keyword: setting.Word("State", 2), Set: (*draft).setState},
		{Keyword: setting.Word("TRESBillingWeights", 4), Set: (*draft).setBillingWeights},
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
		{Keyword: setting.Word("OverTimeLimit", 5), Set: (*draft).setOverTimeLimit},
	}
}

func unacceptable(v setting.Setting, what string) error {
	return fmt.Errorf("Invalid input: %s\nAcceptable %s", v.Text, what)
}

func switchKey(name string, shortest int, field func(*draft) *bool) partitionKey {
	return partitionKey{Keyword: setting.Word(name, shortest), Set: func(p *draft, v setting.Setting) error {
		var ok bool
		*field(p), ok = v.YesOrNo()
		if !ok {
			return unacceptable(v, name+" values are YES and NO")
		}
		return nil
	}}
}

func timeKey(name string, shortest int, field func(*draft) *job.Minutes) partitionKey {
	return partitionKey{Keyword: setting.Word(name, shortest), Set: func(p *draft, v setting.Setting) error {
		var ok bool
		*field(p), ok = unit.ParseLimit(v.Value)
		if !ok {
			return fmt.Errorf("Invalid input %s", v.Text)
		}
		return nil
	}}
}

func numberKey(name string, shortest, most int, set func(*draft, int)) partitionKey {
	return partitionKey{Keyword: setting.Word(name, shortest), Set: func(p *draft, v setting.Setting) error {
		n, ok := v.Count()
		if !ok || n > most {
			return v.Invalid(name)
		}
		set(p, n)
		return nil
	}}
}

// boundKey takes a number, or a word for no bound, which is 0.
func boundKey(name string, shortest int, field func(*draft) *int) partitionKey {
	return partitionKey{Keyword: setting.Word(name, shortest), Set: func(p *draft, v setting.Setting) error {
		bound, ok := v.ScaledCount()
		if !ok && !v.Unlimited() {
			return setting.PassedOver{Err: setting.NotNumeric(v, name)}
		}
		*field(p) = bound
		return nil
	}}
}

func namesKey(name string, shortest int, field func(*draft) *[]string) partitionKey {
	return partitionKey{Keyword: setting.Word(name, shortest), Set: func(p *draft, v setting.Setting) error {
		*field(p) = setting.Edited(*field(p), v.Sign, v.List())
		if strings.EqualFold(v.Value, "ALL") {
			*field(p) = nil
		}
		return nil
	}}
}

func (p *draft) setNodes(v setting.Setting) error {
	nodes, err := editedNodes(p.within, p.Nodes, v)
	if err == nil {
		p.Nodes = nodes
	}
	return err
}

func (p *draft) setAlternate(v setting.Setting) error {
	p.Alternate = v.Value
	if strings.EqualFold(v.Value, "NONE") {
		p.Alternate = ""
	}
	return nil
}

func (p *draft) setOverTimeLimit(v setting.Setting) error {
	minutes, ok := v.Count()
	switch {
	case v.Unlimited():
		p.OverTimeLimit = new(job.Unlimited)
	case !ok:
		return v.Invalid("OverTimeLimit")
	default:
		p.OverTimeLimit = new(job.Minutes(minutes))
	}
	return nil
}

// ofKnownQOS makes a key refuse a value that names a QOS which does not exist.
func ofKnownQOS(k partitionKey) partitionKey {
	return partitionKey{Keyword: k.Keyword, Set: func(p *draft, v setting.Setting) error {
		for _, name := range v.List() {
			if p.within.FindQOS(name) == nil && (k.Name == "QoS" || !strings.EqualFold(name, "ALL")) {
				return sched.ErrInvalidQOS
			}
		}
		return k.Set(p, v)
	}}
}

func (p *draft) setExclusive(v setting.Setting) error {
	choice, ok := setting.Find([]setting.Keyword{setting.Word("NO", 1), setting.Word("NODE", 3), setting.Word("USER", 1), setting.Word("TOPO", 1)}, v.Value)
	switch {
	case !ok:
		return unacceptable(v, "Exclusive values are NO, NODE, USER, TOPO")
	case choice.Name == "TOPO":
		return fmt.Errorf("%s is not supported: the nodes have no topology", v.Text)
	}
	p.Exclusive, p.ExclusiveUser = choice.Name == "NODE", choice.Name == "USER"
	return nil
}

func (p *draft) setOverSubscribe(v setting.Setting) error {
	word, _, _ := strings.Cut(v.Value, ":")
	choice, _ := setting.Find([]setting.Keyword{setting.Word("NO", 1), setting.Word("EXCLUSIVE", 1), setting.Word("YES", 1), setting.Word("FORCE", 1)}, word)
	sharing, err := cluster.ParseOversubscription(choice.Name + v.Value[len(word):])
	if err != nil && choice.Name != "EXCLUSIVE" {
		return unacceptable(v, "OverSubscribe values are NO, EXCLUSIVE, YES:#, and FORCE:#")
	}
	p.Exclusive, p.Oversubscribe = choice.Name == "EXCLUSIVE", sharing
	return nil
}

func (p *draft) setBillingWeights(v setting.Setting) (err error) {
	p.BillingWeights, err = cluster.ParseWeights(v.Unquoted())
	return err
}

func (p *draft) setJobDefaults(v setting.Setting) error {
	p.DefaultCPUsPerGPU, p.DefaultMemPerGPU = 0, 0
	return setting.Apply([]partitionKey{
		numberKey("DefCpuPerGPU", 12, math.MaxUint16, func(p *draft, n int) { p.DefaultCPUsPerGPU = n }),
		numberKey("DefMemPerGPU", 12, math.MaxInt32, func(p *draft, n int) { p.DefaultMemPerGPU = job.Megabytes(n) }),
	}, setting.Parse(v.List()), p)
}

func (p *draft) setPreemptMode(v setting.Setting) error {
	switch mode := cluster.PreemptMode(strings.TrimPrefix(strings.ToLower(v.Value), "gang,")); mode {
	case "off":
		p.PreemptMode = ""
	case "gang":
		return errors.New("PreemptMode=GANG is a cluster-wide option and cannot be set at partition level")
	case cluster.PreemptCancel, cluster.PreemptRequeue, cluster.PreemptSuspend:
		p.PreemptMode = mode
	default:
		return fmt.Errorf("Invalid input: %s", v.Text)
	}
	return nil
}

func (p *draft) setState(v setting.Setting) error {
	state, ok := setting.Find([]setting.Keyword{setting.Word("INACTIVE", 1), setting.Word("DOWN", 1), setting.Word("UP", 1), setting.Word("DRAIN", 2)}, v.Value)
	p.State = cluster.PartitionState(state.Name)
	if !ok {
		return unacceptable(v, "State values are UP, DOWN, DRAIN and INACTIVE")
	}
	return nil
}

// putPartition applies the settings to a copy of p. A partition that exists takes the
// other settings even if the cluster refuses one.
func putPartition(c *cluster.Cluster, p cluster.Partition, settings []setting.Setting) (*cluster.Edits, error) {
	changed := draft{p, c}
	err := setting.Apply(partitionKeys(), settings, &changed)
	switch unknown, isUnknown := errors.AsType[setting.UnknownKey](err); {
	case isUnknown && unknown.Bare:
		return nil, fmt.Errorf("%w  Request aborted", err)
	case isUnknown:
		return nil, setting.Complainf("scontrol: error: %v\n\nscontrol: error: Request aborted", err)
	case err != nil && (!setting.IsRefusal(err) || !c.HasPartition(p.Name)):
		return nil, err
	}
	// Slurm passes over a default time that is beyond the limit.
	if changed.DefaultTime > cmp.Or(changed.MaxTime, job.Unlimited) {
		changed.DefaultTime = p.DefaultTime
	}
	return &cluster.Edits{Partitions: []cluster.Partition{changed.Partition}}, err
}

func (d *decision) updatePartition(name setting.Setting, settings []setting.Setting) error {
	if len(settings) == 0 {
		return errors.New("No changes specified")
	}
	return d.edit(updateError, func() (*cluster.Edits, error) {
		p := d.Cluster.Partition(name.Value)
		edits, err := putPartition(d.Cluster, *cmp.Or(p, &cluster.Partition{}), settings)
		if p == nil && (err == nil || setting.IsRefusal(err)) {
			return nil, sched.ErrInvalidPartition
		}
		return edits, err
	})
}

func (d *decision) createPartition(name setting.Setting, settings []setting.Setting) error {
	switch {
	case name.Bare:
		return fmt.Errorf("%w  Request aborted", setting.UnknownKey{Setting: name})
	case strings.EqualFold(name.Value, "DEFAULT"):
		return errors.New(`PartitionName cannot be "DEFAULT".`)
	}
	return d.edit("Error creating the partition", func() (*cluster.Edits, error) {
		if name.Value == "" || d.Cluster.HasPartition(name.Value) {
			return nil, sched.ErrInvalidPartition
		}
		fresh := d.Cluster.NewPartition(name.Value)
		fresh.MinNodes = 1
		return putPartition(d.Cluster, fresh, settings)
	})
}

func (d *decision) deletePartition(name setting.Setting) error {
	return d.edit("delete_partition "+name.Text, func() (*cluster.Edits, error) {
		if !d.Cluster.HasPartition(name.Value) {
			return nil, sched.ErrInvalidPartition
		}
		if err := d.checkUnused(errPartitionInUse, func(j *job.Job) bool { return slices.Contains(j.Partitions, name.Value) }); err != nil {
			return nil, err
		}
		return &cluster.Edits{DeletePartitions: []string{name.Value}}, nil
	})
}
