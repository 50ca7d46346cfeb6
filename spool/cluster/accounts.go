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
}

// QOSFlags are the switches of a QOS.
type QOSFlags struct {
	// DenyOnLimit refuses a job that breaks a limit by itself, which else waits.
	DenyOnLimit bool
	// The Partition flags free a job from that limit of its partition.
	PartitionMaxNodes, PartitionMinNodes, PartitionTimeLimit bool
	// OverPartQOS puts the limits ahead of those of the partition's QOS.
	OverPartQOS bool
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
	QOSFlags
	UsageFactor float64
	// Preempts names the QOS whose jobs give way to this one's.
	Preempts    []string
	PreemptMode PreemptMode
	GraceTime   job.Span
}

// RootAccount is the top of the tree of accounts.
const RootAccount = "root"

// Account is a node of the tree of accounts.
type Account struct {
	Name         string
	Parent       string
	Description  string
	Organization string
	Terms
}

// AnyUser stands for every user who has no association under their own name.
const AnyUser = "*"

// Association lets a user charge an account.
type Association struct {
	User    string
	Account string
	// Default marks the account that the user's jobs get when they name none.
	Default bool
	Terms
}

// Terms are what an account or an association is granted. What is not set is
// inherited from the account above.
type Terms struct {
	Shares int
	// GroupCPUMinutes is a budget of past usage. No job starts once it is spent.
	GroupCPUMinutes *int
	QOS             []string
	DefaultQOS      string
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
