package cluster

import (
	"cmp"
	"strings"

	"sloop/compat/job"
)

// Limits are those that a QOS and an association share. Nil is no limit, as is
// a zero MaxWall.
type Limits struct {
	MaxWall        job.Minutes
	MaxTRESPerJob  TRES
	MaxTRESPerNode TRES
	// MaxTRESMinutes bounds what a job holds, times its time limit.
	MaxTRESMinutes TRES
	// MaxJobs and MaxSubmitJobs count each user's jobs.
	MaxJobs       *int
	MaxSubmitJobs *int
	// The Group limits count all jobs of the QOS, or under the association.
	GroupJobs       *int
	GroupSubmitJobs *int
	GroupTRES       TRES
	// GroupTRESRunMinutes bounds what the running jobs hold, times the minutes that they have left.
	GroupTRESRunMinutes TRES
	// GroupTRESMinutes and GroupWall are budgets of past usage. No job starts once one is spent.
	GroupTRESMinutes TRES
	GroupWall        *job.Minutes
	// MaxJobsAccrue is how many of each user's waiting jobs gain priority by age, and
	// GroupJobsAccrue how many of them all.
	MaxJobsAccrue   *int
	GroupJobsAccrue *int
	// MinPriorityThreshold is the priority from which a waiting job is promised its resources.
	MinPriorityThreshold *int
}

// NoWall is the MaxWall that allows no time at all, as zero stands for no limit.
const NoWall = job.Unlimited - 1

// Wall is the longest time limit allowed, or nil.
func (l Limits) Wall() *job.Minutes {
	switch {
	case l.MaxWall == NoWall:
		return new(job.Minutes(0))
	case l.MaxWall.Finite():
		return &l.MaxWall
	}
	return nil
}

// QOSFlags are the switches of a QOS.
type QOSFlags struct {
	// DenyOnLimit refuses a job that breaks a limit by itself, which else waits.
	DenyOnLimit bool
	// The Partition flags free a job from that limit of its partition.
	PartitionMaxNodes, PartitionMinNodes, PartitionTimeLimit bool
	// OverPartQOS puts the limits ahead of those of the partition's QOS.
	OverPartQOS bool
	// RequiresReservation refuses a job that names no reservation.
	RequiresReservation bool
	// EnforceUsageThreshold puts the UsageThreshold into force.
	EnforceUsageThreshold bool
	// NoReserve lets other jobs delay a waiting one.
	NoReserve bool
	// NoDecay keeps the QOS's own usage from fading.
	NoDecay bool
	// UsageFactorSafe counts the minutes that running jobs have left by the UsageFactor.
	UsageFactorSafe bool
}

// QOS is a quality of service.
type QOS struct {
	Name        string
	Description string
	Priority    uint32
	Limits
	MaxTRESPerUser          TRES
	MaxTRESPerAccount       TRES
	MinTRESPerJob           TRES
	MaxJobsPerAccount       *int
	MaxSubmitJobsPerAccount *int
	MaxJobsAccruePerAccount *int
	// The RunMinutes limits are as GroupTRESRunMinutes.
	MaxTRESRunMinutesPerUser    TRES
	MaxTRESRunMinutesPerAccount TRES
	QOSFlags
	UsageFactor float64
	// UsageThreshold is the least fair-share factor with which a job may run.
	UsageThreshold *float64
	// LimitFactor multiplies the association's limits on what jobs hold.
	LimitFactor *float64
	// Preempts names the QOS whose jobs give way to this one's.
	Preempts    []string
	PreemptMode PreemptMode
	GraceTime   job.Span
	// PreemptExemptTime is how long a job runs before it can be preempted.
	PreemptExemptTime *job.Span
}

// RootAccount is the top of the tree of accounts.
const RootAccount = "root"

// Account is a node of the tree of accounts.
type Account struct {
	// ID numbers the account among all associations.
	ID           int
	Name         string
	Parent       string
	Description  string
	Organization string
	// Detached marks an account that has been taken out of the tree, and is only a name and its notes.
	Detached bool
	Terms
}

// AnyUser stands for every user who has no association under their own name.
const AnyUser = "*"

// Association lets a user charge an account.
type Association struct {
	ID      int
	User    string
	Account string
	// Partition, unless it is empty, is the only one in which the association holds.
	Partition string
	// Default marks the account that the user's jobs get when they name none.
	Default bool
	Terms
}

// Terms are what an account or an association is granted. What is not set is
// inherited from the account above.
type Terms struct {
	Shares int
	// SharesFromParent gives up a share of one's own for that of the account above.
	SharesFromParent bool
	// Priority is the association's part in a job's priority.
	Priority *int
	// GroupCPUMinutes is the budget of CPUs, where GroupTRESMinutes has none.
	GroupCPUMinutes *int
	// QOS is the list that jobs may use. Where it is nil, the list is that of the
	// account above, with AddedQOS and without RemovedQOS.
	QOS, AddedQOS, RemovedQOS []string
	DefaultQOS                string
	Comment                   string
	Limits
}

// NewQOS returns a QOS with the defaults.
func NewQOS(name string) QOS {
	if name == NormalQOS {
		return QOS{Name: name, Description: "Normal QOS default", UsageFactor: 1}
	}
	return QOS{Name: name, Description: name, UsageFactor: 1}
}

// NewAccount returns an account with the defaults. An empty parent is the root.
func NewAccount(name, parent string) Account {
	account := Account{Name: name, Parent: cmp.Or(parent, RootAccount), Description: name, Organization: name, Terms: Terms{Shares: 1}}
	switch {
	case name == RootAccount:
		account.Parent, account.Description = parent, "default root account"
	case account.Parent != RootAccount:
		account.Organization = parent
	}
	return account
}

// NormalQOS is the QOS that every cluster has.
const NormalQOS = "normal"

// RootUser has an association with the root account, as in Slurm.
const RootUser = "root"

// GroupPrefix marks the User of an association that every member of a Unix group
// has, as in "@students".
const GroupPrefix = "@"

// IsCollective reports whether a is that of AnyUser or of a group.
func (a Association) IsCollective() bool {
	return a.User == AnyUser || strings.HasPrefix(a.User, GroupPrefix)
}

// Budget is all of the past usage that the terms allow, in minutes.
func (t Terms) Budget() TRES {
	if t.GroupCPUMinutes == nil {
		return t.GroupTRESMinutes
	}
	return t.GroupTRESMinutes.over(TRES{"cpu": int64(*t.GroupCPUMinutes)})
}

// NewAssociation returns an association with the defaults.
func NewAssociation(user, account string) Association {
	return Association{User: user, Account: account, Terms: Terms{Shares: 1}}
}
