// Package option owns the options of sbatch, salloc and srun: one table for all
// three, the precedence of directives, variables and the command line, the checks
// between options, and the job request and the variables that they come to.
//
// A Parser applies each use of an option by its row in table.go, and check.go then
// settles those that bear on each other. Options.NewJob completes a job's request,
// and BatchEnvironment makes a script's variables.
package option

import (
	"slices"
	"strings"
	"syscall"
	"time"

	"sloop/compat/binding"
	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/release"
)

// Command is one of the three commands, or a set of them.
type Command uint8

// The commands.
const (
	Sbatch Command = 1 << iota
	Salloc
	Srun

	all = Sbatch | Salloc | Srun
)

func (c Command) String() string {
	return [...]string{Sbatch: "sbatch", Salloc: "salloc", Srun: "srun"}[c]
}

func (c Command) kind() job.Kind {
	return [...]job.Kind{Sbatch: job.Batch, Salloc: job.Salloc, Srun: job.Srun}[c]
}

// Caller is all that the options need to know of the process that gives them.
type Caller struct {
	Command Command
	Slurm   release.Version
	// Line is the whole command line, with the command's name.
	Line        string
	Environment []string
	// Dir is the working directory, without symbolic links.
	Dir      string
	Host     string
	Session  int
	Nice     int
	Root     bool
	Now      time.Time
	ReadFile func(path string) ([]byte, error)
}

// Lookup finds one of the caller's variables.
func (c *Caller) Lookup(name string) (value string, ok bool) {
	for _, entry := range c.Environment {
		if len(entry) > len(name) && entry[len(name)] == '=' && strings.HasPrefix(entry, name) {
			return entry[len(name)+1:], true
		}
	}
	return "", false
}

// Source is where an option was given. A later source overrides an earlier one.
type Source uint8

// The sources.
const (
	NotGiven Source = iota
	FromScript
	FromEnvironment
	FromCommandLine
)

// Options is what was asked for one job or step, or for one component of a heterogeneous one.
type Options struct {
	// Request is complete once it is read, but for what NewJob adds.
	job.Request
	// Operands is the script or the command, with its arguments.
	Operands []string
	// Messages are for the command to print. They do not stop it.
	Messages []Message
	// Adaptations has an entry for each option of an older Slurm, and OldOption
	// is the complaint that today's makes of the first.
	Adaptations []job.Adaptation
	OldOption   *getopt.SyntaxError
	// SiteRefusal is Slurm's answer to a value that a site may allow, and by default does not.
	SiteRefusal *job.Refusal

	Verbose  int
	Quiet    bool
	Parsable bool
	TestOnly bool
	// Immediate is how long to wait for resources, or 0 for as long as it takes.
	// Slurm takes one second to mean not at all.
	Immediate job.Span
	// NoGRES is --gres=none.
	NoGRES      bool
	OOMKillStep job.Choice
	MemBind     binding.Binding

	BatchOptions
	AllocOptions
	StepOptions

	caller *Caller
	given  []setting
	// multithread puts no limit on the tasks of a core.
	multithread bool
}

// BatchOptions are sbatch's own.
type BatchOptions struct {
	Wait             bool
	IgnorePBS        bool
	ExportFile       string
	LoginEnvironment bool
	// Umask is the mask that a #PBS line asks for, if any.
	Umask *uint32
}

// AllocOptions are salloc's own.
type AllocOptions struct {
	Bell    job.Choice
	NoShell bool
	// KillSignal is what --kill-command sends, or 0.
	KillSignal syscall.Signal
}

// StepOptions are srun's own. Text gives the values of the rest, such as --cpu-bind.
type StepOptions struct {
	// JobID is the job to run a step in, from --jobid or SLURM_JOB_ID.
	JobID *job.Ref
	// HetGroups are the components to run in.
	HetGroups []int
	Relative  *int

	Exact, Whole, Overlap, ExternalLauncher, Interactive, Async bool
	Label, Unbuffered, Pty, MultiProg, PreserveEnv              bool
	QuitOnInterrupt, DisableStatus, WaitForChildren             bool

	KillOnBadExit job.Choice
	// MaxWait is how long the other tasks may outlast the first, or 0.
	MaxWait        job.Span
	IgnoredSignals []syscall.Signal

	MPI, Prolog, Epilog, TaskProlog, TaskEpilog string
}

// setting is one use of an option.
type setting struct {
	row    *row
	value  string
	source Source
	// implied is set where another option stood for this one.
	implied bool
}

// lastUse finds an option among settings. Its source is NotGiven if it is not there.
func lastUse(settings []setting, long string) setting {
	for _, s := range slices.Backward(settings) {
		if s.row.name() == long {
			return s
		}
	}
	return setting{}
}

func (o *Options) find(long string) setting { return lastUse(o.given, long) }

// Source tells where the option with this long name got its value.
func (o *Options) Source(long string) Source { return o.find(long).source }

// Given reports whether the option with this long name has a value from anywhere.
func (o *Options) Given(long string) bool { return o.Source(long) != NotGiven }

// Text is the value of the option with this long name, as it was given.
func (o *Options) Text(long string) string { return o.find(long).value }

// forget makes an option count as not given. The caller undoes its effect.
func (o *Options) forget(long string) {
	o.given = slices.DeleteFunc(o.given, func(s setting) bool { return s.row.name() == long })
}

// Use is an option in effect.
type Use struct {
	getopt.Row
	Value  string
	Source Source

	row *row
}

// Uses lists the options in effect, in the order of the table.
func (o *Options) Uses() []Use {
	var uses []Use
	for i := range table {
		if s := o.find(table[i].long); s.source != NotGiven && !s.implied && table[i].offeredBy(o.caller.Command, o.caller.Slurm) {
			uses = append(uses, Use{table[i].describe(o.caller.Command), s.value, s.source, &table[i]})
		}
	}
	return uses
}

// Last describes the option that was set last, which after an error is the one at fault.
func (o *Options) Last() (row getopt.Row, ok bool) {
	if len(o.given) == 0 {
		return row, false
	}
	return o.given[len(o.given)-1].row.describe(o.caller.Command), true
}

func (o *Options) note(name job.Note, value string) {
	if o.Notes == nil {
		o.Notes = map[job.Note]string{}
	}
	o.Notes[name] = value
}

func (o *Options) topology() *job.Topology {
	if o.Topology == nil {
		o.Topology = &job.Topology{}
	}
	return o.Topology
}

func (o *Options) container() *job.Container {
	if o.Container == nil {
		o.Container = &job.Container{}
	}
	return o.Container
}
