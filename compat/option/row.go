package option

import (
	"cmp"
	"strings"

	"sloop/compat/getopt"
	"sloop/compat/job"
	"sloop/compat/release"
)

// row defines an option for the command line, directives, variables and the manual.
type row struct {
	long  string
	short byte
	// arg names the value, which must be attached if it is optional.
	arg      string
	optional bool
	in       Command
	// env lists the option's variables, of which the last that is set wins. A *
	// stands for the command's own prefix, and a ! marks one that all three read.
	env string
	// own is set where a component of a heterogeneous job does not inherit the option.
	own bool

	help string
	// records, ignores and refuses say why sloop does no more than that with the option.
	records, ignores, refuses string
	complete                  getopt.Completion
	choices                   string
	hidden                    bool

	// means is the option that this one is another name for.
	means string
	// old marks an option of an older Slurm, and plugin one of Pyxis.
	old, plugin bool

	// The option's effect is at most one of these. Without any, Text has its value.
	text   func(*Options) *string
	flag   func(*Options) *bool
	count  func(*Options) *int
	date   func(*Options) *job.Time
	limit  func(*Options) *job.Minutes
	stream func(*Options) *string
	note   job.Note
	size   bool
	set    func(*Options, string) error

	// show is the value that --verbose lists, where the effect does not tell.
	show func(*Options) string
}

func (r *row) name() string { return cmp.Or(r.means, r.long) }

func rowNamed(long string, command Command) *row {
	for i := range table {
		if table[i].long == long && table[i].in&command != 0 {
			return &table[i]
		}
	}
	return nil
}

// syntax is as much of r as parsing needs.
func (r *row) syntax() getopt.Row {
	return getopt.Row{
		Long: r.long, Short: r.short, Arg: r.arg, Optional: r.optional,
		Exact: r.old || r.plugin,
	}
}

func (r *row) describe(command Command) getopt.Row {
	d := r.syntax()
	d.Help, d.Complete, d.Choices, d.Hidden = r.help, r.complete, strings.Fields(r.choices), r.hidden || r.old
	if r.means != "" && r.help == "" {
		d.Help, d.Hidden = "another name for --"+r.means, true
	}
	for name := range r.variables(command) {
		d.Env = name
	}
	switch {
	case r.records != "":
		d.Support, d.Why = getopt.Records, r.records
	case r.ignores != "":
		d.Support, d.Why = getopt.Ignores, r.ignores
	case r.refuses != "":
		d.Support, d.Why = getopt.Refuses, r.refuses
	case r.old:
		d.Why = "from an older Slurm; a described cluster refuses it"
	}
	return d
}

// Rows describes the command's options for its manual.
func (c Command) Rows() []getopt.Row { return c.RowsIn(release.Latest) }

// RowsIn describes those that it has in a version of Slurm.
func (c Command) RowsIn(v release.Version) []getopt.Row {
	var rows []getopt.Row
	for i := range table {
		if table[i].offeredBy(c, v) {
			rows = append(rows, table[i].describe(c))
		}
	}
	return getopt.Rows(rows)
}

// apply gives an option its effect, and remembers where it came from.
func (o *Options) apply(s setting) (err error) {
	o.given = append(o.given, s)
	r := s.row
	if r.means != "" {
		r = rowNamed(r.means, all)
	}
	switch {
	case r.text != nil:
		*r.text(o) = s.value
	case r.flag != nil:
		*r.flag(o) = true
	case r.count != nil:
		*r.count(o), err = parseInt(s.value, "--"+r.long, 1)
	case r.date != nil:
		*r.date(o), err = parseDate(s.value, r.long, o.caller.Now)
	case r.limit != nil:
		*r.limit(o), err = parseLimit(s.value, r.long)
	case r.stream != nil:
		*r.stream(o) = streamPattern(s.value)
	case r.note != "" && r.arg == "":
		o.note(r.note, "yes")
	case r.note != "":
		o.note(r.note, s.value)
	case r.size:
		_, err = parseSize(s.value, r.long)
	case r.set != nil:
		err = r.set(o, s.value)
	}
	return err
}
