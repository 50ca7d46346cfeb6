package option

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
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
	_, err := p.applyAll(parts)
	return parts, err
}

// applyAll applies the whole command line, as defaults that give way like those of variables.
func (p *Parser) applyAll(parts []Part) (*Options, error) {
	o := &Options{caller: p.caller}
	for i := range parts {
		if err := o.applyPart(&parts[i]); err != nil {
			return nil, err
		}
	}
	o.forget("hint") // It reaches later components only, as Slurm passes it on in a variable.
	for i := range o.given {
		o.given[i].source = FromEnvironment
	}
	return o, nil
}

// ReadBatch makes and checks the options of each component of a batch job from
// the script's directives, the variables and the parts of the command line. Its
// errors are those of Parse.
func (p *Parser) ReadBatch(script Script, parts []Part) ([]*Options, error) {
	lines, err := directive.Read(script.Text)
	if err != nil {
		return nil, fatal("%s: %v", script.Name, err)
	}
	groups := splitComponents(lines)
	count := max(len(groups), len(parts))
	if count > maxComponents {
		return nil, failed("A heterogeneous job may have at most %d components", maxComponents)
	}
	operands := parts[len(parts)-1].Operands
	groups = append(groups, make([]group, count-len(groups))...)
	// Slurm has read the whole command line by now, and forgets only what is a component's own.
	previous, err := p.applyAll(parts)
	if err != nil {
		return nil, err
	}
	var components []*Options
	for i := range count {
		o, err := p.inherit(previous)
		o.Messages, previous = groups[i].messages, o
		components = append(components, o)
		// The last part of the command line also goes for the components that the script has beyond it.
		part := parts[min(i, len(parts)-1)]
		part.Operands = operands
		if err == nil {
			err = p.readComponent(o, script, groups[i].words, &part)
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
	value, set := p.caller.Lookup("SBATCH_IGNORE_PBS")
	if !o.IgnorePBS && (!set || !switchedOn(value)) {
		if err := p.applyForeign(o, script); err != nil {
			return err
		}
	}
	if err := o.finish(part, NoGroup); err != nil {
		return err
	}
	o.anchorStreams()
	return nil
}

// anchorStreams puts relative file names under the job's directory.
func (o *Options) anchorStreams() {
	for _, long := range [...]string{"input", "output", "error"} {
		if s := o.find(long); s.source != NotGiven && !path.IsAbs(*s.row.stream(o)) {
			*s.row.stream(o) = cmp.Or(o.WorkDir, o.caller.Dir) + "/" + s.value // Slurm shows a doubled slash as it is.
		}
	}
}

// group is a component's share of a script's directives.
type group struct {
	words    []string
	messages []Message
}

// splitComponents divides directives at their separators. Slurm reads a script
// from the top for each component, and so repeats its complaint about #SLURM.
func splitComponents(lines []directive.Line) []group {
	groups := []group{{}}
	var complaint []Message
	for _, line := range lines {
		words, last := line.Words, &groups[len(groups)-1]
		if line.Marker == directive.Slurm && complaint == nil {
			complaint = []Message{{Failure, "Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch"}}
			last.messages = append(last.messages, complaint...)
		}
		end := slices.IndexFunc(words, IsSeparator)
		if end < 0 {
			last.words = append(last.words, words...)
			continue
		}
		last.words = append(last.words, words[:end]...)
		if strings.EqualFold(words[end], "packjob") {
			last.messages = append(last.messages, Message{Warning, `The "packjob" component separator is deprecated. Please use "hetjob" instead.`})
		}
		if end == 0 {
			groups = append(groups, group{messages: slices.Clone(complaint)})
		}
	}
	return groups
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

func (p *Parser) applyForeign(o *Options, script Script) error {
	lines, err := directive.ReadForeign(script.Text)
	if err != nil {
		return fatal("%s: %v", script.Name, err)
	}
	if lines == nil {
		return nil
	}
	translation, err := directive.Translate(lines, o.Text("export"))
	if mistake, ok := errors.AsType[*getopt.SyntaxError](err); ok {
		return failed("Unrecognized command line parameter ?").after(Info, "%v", mistake)
	}
	if err != nil {
		return failed("%v", err)
	}
	if translation.Umask != "" {
		mask, err := strconv.ParseUint(translation.Umask, 0, 9) // As in C, only "022" is octal, and not "22".
		if err != nil {
			return rejected("Invalid -W umask= specification")
		}
		o.Umask = new(uint32(mask))
	}
	return p.applyDirectives(o, translation.Args)
}
