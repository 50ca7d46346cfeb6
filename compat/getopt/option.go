// Package getopt owns how every command's options are described and parsed. One
// table of rows gives the parser, --help, the man page and the completions.
// Parsing accepts what glibc's getopt_long accepts, and fails in its words.
package getopt

// Option is one row of the option table of a command whose settings are a T.
//
// The rows "help", "usage", "version" and "autocomplete" need no Help or Set. The order of a
// table is that in which an ambiguous prefix lists its possibilities.
type Option[T any] struct {
	// Long has no dashes. Either it or Short may be missing.
	Long  string
	Short byte
	// Aliases are other long names.
	Aliases []string
	// Arg names the value, as in "TIME". An option without one is a flag.
	Arg string
	// Optional lets the value be left out. It must then be attached: -koff, --no-kill=off.
	Optional bool
	// Env is the variable that gives the option a default.
	Env string
	// Help is one line, in lower case and without a full stop.
	Help string
	// Support tells what sloop does with the option, and Why is the reason if it does not act on it.
	Support Support
	Why     string
	// Complete tells what a shell should offer for the value, besides Choices.
	Complete Completion
	Choices  []string
	// Hidden keeps the option out of the help and the completions.
	Hidden bool
	// Exact refuses a prefix, so that an option that Slurm lacks makes none of its own ambiguous.
	Exact bool
	// Set takes the value, which is "" where there is none. It may be nil.
	Set func(*T, string) error
}

// Row is an option without its effect.
type Row = Option[struct{}]

// Support is what sloop does with an option.
type Support uint8

// The levels of support.
const (
	// Acts means that the option has the effect that it has in Slurm.
	Acts Support = iota
	// Records means that the value is checked, kept and shown back.
	Records
	// Ignores means that the option is accepted and has no effect.
	Ignores
	// Refuses means that the option is known and fails, as on a cluster without the feature.
	Refuses
)

func (s Support) String() string { return [...]string{"acts", "records", "ignores", "refuses"}[s] }

// Completion is a kind of value that a shell can offer.
type Completion string

// The kinds of value. Those after Users are asked of the cluster.
const (
	Files        Completion = "files"
	Directories  Completion = "directories"
	Programs     Completion = "programs"
	Users        Completion = "users"
	Jobs         Completion = "jobs"
	JobNames     Completion = "job-names"
	Partitions   Completion = "partitions"
	Nodes        Completion = "nodes"
	Accounts     Completion = "accounts"
	QOSes        Completion = "qoses"
	Reservations Completion = "reservations"
	Features     Completion = "features"
	Licenses     Completion = "licenses"
	JobStates    Completion = "job-states"
	Signals      Completion = "signals"
	// Fields are those of the command's own Manual.
	Fields Completion = "fields"
)

// builtinHelp is the help of a row that asks about the command itself, or "".
func builtinHelp(long string) string {
	switch long {
	case "help":
		return "show this help"
	case "usage":
		return "show a short list of the options"
	case "version":
		return "show the release of Slurm that sloop matches"
	case "autocomplete":
		return "list the options that begin with a prefix"
	}
	return ""
}

// Rows describes a table for a Manual.
func Rows[T any](table []Option[T]) []Row {
	rows := make([]Row, len(table))
	for i, o := range table {
		if o.Help == "" {
			o.Help = builtinHelp(o.Long)
		}
		rows[i] = Row{
			Long: o.Long, Short: o.Short, Aliases: o.Aliases, Arg: o.Arg, Optional: o.Optional, Env: o.Env,
			Help: o.Help, Support: o.Support, Why: o.Why, Complete: o.Complete, Choices: o.Choices,
			Hidden: o.Hidden, Exact: o.Exact,
		}
	}
	return rows
}

// ApplyEnv sets, in the table's order, each option whose variable lookup finds.
func ApplyEnv[T any](table []Option[T], into *T, lookup func(string) (string, bool)) error {
	for i := range table {
		o := &table[i]
		if o.Env == "" || o.Set == nil {
			continue
		}
		if value, ok := lookup(o.Env); ok {
			if err := o.Set(into, value); err != nil {
				return err
			}
		}
	}
	return nil
}
