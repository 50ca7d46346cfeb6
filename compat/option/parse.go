package option

import (
	"errors"
	"slices"

	"sloop/compat/getopt"
)

// separator stands between the components of a heterogeneous job.
const separator = ":"

// verboseOption is counted on a command line, and is a number in a variable.
const verboseOption = "verbose"

// NoGroup is the het group of options that are for no component of a running job.
const NoGroup = -1

// Parser reads the options of one call.
type Parser struct {
	caller *Caller
	// syntax is the command's part of the table, and rows has the same order.
	syntax []getopt.Row
	rows   []*row
}

// NewParser returns a parser for the caller's command.
func NewParser(caller *Caller) *Parser {
	p := &Parser{caller: caller, syntax: make([]getopt.Row, 0, len(table)), rows: make([]*row, 0, len(table))}
	for i := range table {
		if r := &table[i]; r.offeredBy(caller.Command, caller.Slurm) {
			p.syntax, p.rows = append(p.syntax, r.syntaxIn(caller.Slurm)), append(p.rows, r)
		}
	}
	return p
}

// Part is a component's share of a command line, read and not yet applied.
type Part struct {
	Operands []string

	settings []setting
	// old is today's complaint about an option of an older Slurm, and mistake
	// the complaint that ended the reading.
	old     *getopt.SyntaxError
	mistake error
}

// Value returns the last value that the part gives to an option.
func (p *Part) Value(long string) (value string, ok bool) {
	s := lastUse(p.settings, long)
	return s.value, s.source != NotGiven
}

// Split divides a command line at its colons. A part of srun's that has no
// command gets the next one's. The error is one of package getopt's.
func (p *Parser) Split(args []string) ([]Part, error) {
	var parts []Part
	for {
		part := p.scan(args, FromCommandLine)
		if part.mistake != nil {
			return append(parts, part), part.mistake
		}
		end := slices.Index(part.Operands, separator)
		if end < 0 || end > 0 && p.caller.Command != Srun {
			parts = append(parts, part)
			break
		}
		args, part.Operands = part.Operands[end+1:], part.Operands[:end:end]
		parts = append(parts, part)
	}
	for i := len(parts) - 2; i >= 0; i-- {
		if len(parts[i].Operands) == 0 {
			parts[i].Operands = parts[i+1].Operands
		}
	}
	return parts, nil
}

func (p *Parser) scan(args []string, source Source) Part {
	var part Part
	old := false
	part.Operands, part.mistake = getopt.Scan(p.syntax, getopt.StopAtOperand, args, func(i int, value string) error {
		if source == FromCommandLine {
			if err := getopt.Request(p.syntax, i, value); err != nil {
				return err
			}
		}
		part.settings = append(part.settings, setting{row: p.rows[i], value: value, source: source})
		old = old || p.caller.isOld(p.rows[i], value)
		return nil
	})
	if old {
		_, err := getopt.Scan(p.syntaxOfToday(), getopt.StopAtOperand, args, func(int, string) error { return nil })
		part.old, _ = errors.AsType[*getopt.SyntaxError](err)
	}
	return part
}

// Parse reads and checks the command line and the variables of salloc or srun.
// Its error is an *Error or one of package getopt's. Even then it returns the
// components so far, for their Messages.
func (p *Parser) Parse(args []string) ([]*Options, error) {
	parts, _ := p.Split(args) // Read returns the mistake, after the errors of the options before it.
	var components []*Options
	var previous *Options
	for i := range parts {
		o, err := p.Read(previous, &parts[i], NoGroup)
		components = append(components, o)
		if err != nil {
			return components, err
		}
		previous = o
	}
	return components, nil
}

// Read makes and checks the options of one component: what it inherits from the
// previous one, if any, then the variables, then part. For a het group, variables
// with that group's suffix override the plain ones. The options are never nil.
func (p *Parser) Read(previous *Options, part *Part, hetGroup int) (*Options, error) {
	o, err := p.inherit(previous)
	if err != nil {
		return o, err
	}
	return o, o.finish(part, hetGroup)
}

func (p *Parser) inherit(previous *Options) (*Options, error) {
	o := &Options{caller: p.caller}
	if previous == nil {
		return o, nil
	}
	for _, s := range previous.given {
		if !s.row.own {
			if err := o.apply(s); err != nil {
				return o, err
			}
		}
	}
	o.Messages, o.Verbose = nil, previous.Verbose
	return o, nil
}

func (o *Options) finish(part *Part, hetGroup int) error {
	if err := o.applyVariables(hetGroup); err != nil {
		return err
	}
	if err := o.applyPart(part); err != nil {
		return err
	}
	o.Operands = part.Operands
	return o.check()
}

func (o *Options) applyPart(part *Part) error {
	if o.OldOption == nil {
		o.OldOption = part.old
	}
	verbose := 0
	for _, s := range part.settings {
		if o.caller.isOld(s.row, s.value) {
			o.adaptOld(s)
		}
		if s.row.long == verboseOption {
			verbose++
			o.Verbose = verbose
		}
		if err := o.apply(s); err != nil {
			return err
		}
	}
	return part.mistake
}
