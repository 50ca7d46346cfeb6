package wire

import (
	"sloop/compat/job"
	"sloop/spool/accounts"
	"sloop/spool/admin"
)

// The calls that change the cluster. They fail for a caller who does not administer
// all that the change touches.
var (
	// Administer changes nodes, a partition or a reservation, durably and on top of the file.
	Administer = Call[admin.Request, admin.Reply]{"administer"}
	// Accounts does the same for accounts, users and QOS.
	Accounts = Call[accounts.Request, accounts.Reply]{"accounts"}
	// Reconfigure reads the file again, and fails with what is wrong with it.
	Reconfigure = Call[Reconfiguration, None]{"reconfigure"}
)

// Reconfiguration pulls triggers where it is asked for by name, and is not just a check of the file.
type Reconfiguration struct{ PullsTriggers bool }

// The calls about the dispatcher itself.
var (
	// Stop ends the dispatcher. Jobs that are running run on.
	Stop = Call[None, Stopped]{"stop"}
	// ResumeHeld releases the caller's jobs that a reboot, a restore or a repair held.
	ResumeHeld = Call[None, Resumed]{"resume"}
	// Crontab reads or replaces the text of a user's table. Its jobs are submitted first, as any others.
	Crontab = Call[Table, Table]{"crontab"}
	// Prune deletes old jobs from history. Only the administrator may make the call.
	Prune = Call[Pruning, Pruned]{"prune"}
)

// Stopped counts the jobs that a dispatcher left behind.
type Stopped struct{ Running, Pending int }

// Resumed counts the jobs that were released.
type Resumed struct{ Jobs int }

// Pruning names the jobs that ended longer ago than Age. A Trial only counts them.
type Pruning struct {
	Age   job.Span
	Trial bool
}

// Table is a user's table of scrontab. The empty one is none.
type Table struct {
	UID     job.UID
	Text    string
	Replace bool
	// Jobs are those of the new table.
	Jobs []job.ID
}

// MaxTableBytes bounds a table, which is stored again whenever the spool's other settings are.
const MaxTableBytes = 32 << 10

// Validate rejects what no command would send.
func (t *Table) Validate() error {
	if max(len(t.Text), len(t.Jobs)) > MaxTableBytes {
		return job.ErrTooLong
	}
	return nil
}

// Pruned counts the jobs that were deleted.
type Pruned struct{ Jobs int }

// Watch waits for news of the whole queue.
var Watch = Call[Watching, Progress]{"watch"}

// Halt has the queue start no more jobs, so that a rehearsal can end jobs that
// submit themselves. It is for an administrator.
var Halt = Call[None, None]{"halt"}

// Watching asks to be answered when Pause has passed and the queue differs from Seen.
type Watching struct {
	Seen  Progress
	Pause job.Span
	// Rest has the answer come at once when the queue is at rest.
	Rest bool
}

// Progress counts the jobs that are not over, each task of an array as one.
type Progress struct {
	Running, Pending int
	// AtRest says that nothing runs, and that nothing pending can ever start unless
	// a command changes something.
	AtRest bool
	// Deadlocked says that a command, such as sbatch --wait, waits for one of those
	// jobs, and that none is held or suspended for another command to let go.
	Deadlocked bool
	// TriggerFailure tells of the first trigger whose program has failed.
	TriggerFailure string
}

// Token signs one for slurmrestd. Only an administrator may name another user.
var Token = Call[TokenRequest, SignedToken]{"token"}

// SignerName is that of the process which does so.
const SignerName = "sloop-signer"

// TokenRequest is for the caller where User is empty.
type TokenRequest struct {
	User    string
	Seconds int32
}

// SignedToken is a JSON Web Token.
type SignedToken struct{ Text string }
