package option

import (
	"errors"
	"slices"
	"strings"

	"sloop/compat/directive"
	"sloop/compat/getopt"
)

// Script is a batch script, and the name by which messages call it.
type Script struct {
	Name string
	Text []byte
}

// SplitBatch is Split for sbatch, which checks the values on its command line
// before it looks for the script.
func (p *Parser) SplitBatch(args []string) ([]Part, error) {
	parts, _ := p.Split(args) // A part's mistake comes after the errors of the options before it.
	for i := range parts {
		if err := (&Options{caller: p.caller}).applyPart(&parts[i]); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// ReadBatch makes and checks the options of each component of a batch job from
// the script's directives, the variables and the parts of the command line. Its
// errors are those of Parse.
func (p *Parser) ReadBatch(script Script, parts []Part) ([]*Options, error) {
	lines, err := directive.Read(script.Text)
	if err != nil {
		return nil, fatal("%s: %v", script.Name, err)
	}
	groups, messages := splitComponents(lines)
	count := max(len(groups), len(parts))
	if count > maxComponents {
		return nil, failed("A heterogeneous job may have at most %d components", maxComponents)
	}
	operands := parts[len(parts)-1].Operands
	groups = append(groups, make([][]string, count-len(groups))...)
	parts = append(slices.Clone(parts), make([]Part, count-len(parts))...)
	var components []*Options
	var previous *Options
	for i := range count {
		o, err := p.inherit(previous)
		o.Messages, messages, previous = messages, nil, o
		components = append(components, o)
		parts[i].Operands = operands
		if err == nil {
			err = p.readComponent(o, script, groups[i], &parts[i])
		}
		if err != nil {
			return components, err
		}
	}
	return components, nil
}

func (p *Parser) readComponent(o *Options, script Script, words []string, part *Part) error {
	if err := p.applyDirectives(o, words); err != nil {
		return err
	}
	_, typed := part.Value("ignore-pbs")
	value, set := p.caller.Lookup("SBATCH_IGNORE_PBS")
	if !o.IgnorePBS && !typed && (!set || !switchedOn(value)) {
		for _, marker := range [...]directive.Marker{directive.PBS, directive.BSUB} {
			if err := p.applyForeign(o, script, marker); err != nil {
				return err
			}
		}
	}
	return o.finish(part, NoGroup)
}

// splitComponents gathers the words of each component's directives.
func splitComponents(lines []directive.Line) (groups [][]string, messages []Message) {
	groups = [][]string{nil}
	for _, line := range lines {
		if line.Marker == directive.Slurm && messages == nil {
			messages = append(messages, Message{Failure, "Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch"})
		}
		words := line.Words
		if i := slices.IndexFunc(words, IsSeparator); i >= 0 {
			if strings.EqualFold(words[i], "packjob") {
				messages = append(messages, Message{Warning, `The "packjob" component separator is deprecated. Please use "hetjob" instead.`})
			}
			if words = words[:i]; i == 0 {
				groups = append(groups, nil)
			}
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], words...)
	}
	return groups, messages
}

// IsSeparator reports whether the word of a directive begins a new component.
func IsSeparator(word string) bool {
	return strings.EqualFold(word, "hetjob") || strings.EqualFold(word, "packjob")
}

// commandLineOnly reports whether an option acts before the script is read, and so not in a directive.
func commandLineOnly(s setting) bool {
	return among(s.row.long, "help usage version quiet verbose wrap")
}

func (p *Parser) applyDirectives(o *Options, words []string) error {
	if len(words) == 0 {
		return nil
	}
	part := p.scan(words, FromScript)
	part.settings = slices.DeleteFunc(part.settings, commandLineOnly)
	if err := o.applyPart(&part); err != nil {
		return err
	}
	if len(part.Operands) > 0 {
		return rejected("Invalid directive found in batch script: %s", part.Operands[0])
	}
	return nil
}

// ReadDirective applies the words of one directive by themselves, without the
// checks between options.
func (p *Parser) ReadDirective(words []string) (*Options, error) {
	o := &Options{caller: p.caller}
	return o, p.applyDirectives(o, words)
}

func (p *Parser) applyForeign(o *Options, script Script, marker directive.Marker) error {
	lines, err := directive.ReadForeign(script.Text, marker)
	if err != nil {
		return fatal("%s: %v", script.Name, err)
	}
	if lines == nil {
		return nil
	}
	translation, err := directive.Translate(marker, lines)
	if mistake, ok := errors.AsType[*getopt.SyntaxError](err); ok {
		return failed("Unrecognized command line parameter ?").after(Info, "%v", mistake)
	}
	if err != nil {
		return failed("%v", err)
	}
	if translation.Umask != "" {
		o.Umask = translation.Umask
	}
	return p.applyDirectives(o, translation.Args)
}
