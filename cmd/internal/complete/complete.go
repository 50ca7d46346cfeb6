// Package complete is `sloop complete`, which the shells' completion scripts call.
// All that is offered comes from the commands' manuals and from the cluster, so
// the scripts themselves know nothing but how to talk to their shell.
package complete

import (
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/compat/getopt"
)

// New returns the command, which completes those that commands returns.
func New(commands func() []*cli.Command) *cli.Command {
	return &cli.Command{Name: "complete", Run: func(call *cli.Call) int {
		if len(call.Args) < 2 {
			call.Errorf("give a command's name and its words, up to the one to complete")
			return 2
		}
		completeLine(commands(), call.Args).print(call)
		return 0
	}}
}

// offer is what may replace the last word of a line.
type offer struct {
	// kept is the start of the word that stays, as in "--partition=" or "a,".
	kept string
	// typed is the rest of it.
	typed string
	// native is a kind of value that the shell itself knows best.
	native     getopt.Completion
	candidates []candidate
}

type candidate struct{ text, help string }

func (o *offer) add(text, help string) {
	fits := len(text) >= len(o.typed) && strings.EqualFold(text[:len(o.typed)], o.typed)
	// Only words that Slurm takes in any case may change the case of what is typed.
	if !fits || strings.HasPrefix(text, "-") && !strings.HasPrefix(text, o.typed) || strings.ContainsAny(text, "\t\n") {
		return
	}
	o.candidates = append(o.candidates, candidate{o.kept + text, strings.Join(strings.Fields(help), " ")})
}

// print writes the native kind, or "words", and what is kept; then a line for each candidate.
func (o *offer) print(call *cli.Call) {
	kind := "words"
	if o.native != "" && len(o.candidates) == 0 {
		kind = string(o.native)
	}
	call.Printf("%s\t%s\n", kind, o.kept)
	seen := map[string]bool{}
	for _, c := range o.candidates {
		if !seen[c.text] {
			seen[c.text] = true
			call.Printf("%s\t%s\n", c.text, c.help)
		}
	}
}

// completeLine takes a command's name, then its words. The last is unfinished.
func completeLine(commands []*cli.Command, words []string) *offer {
	name := words[0][strings.LastIndexByte(words[0], '/')+1:]
	if name == "sloop" && len(words) > 2 && words[1] != "help" {
		return completeLine(commands, words[1:])
	}
	o := &offer{typed: words[len(words)-1]}
	for _, command := range commands {
		switch {
		case name == "sloop" && command.Summary != "":
			o.add(command.Name, command.Summary)
		case name == command.Name && command.Manual != nil:
			(&line{manual: command.Manual(), offer: o}).complete(words[1 : len(words)-1])
		}
	}
	return o
}

// line is the completion of one command's line.
type line struct {
	manual *getopt.Manual
	*offer
}

func (l *line) complete(before []string) {
	operands, awaiting, optionsOver := l.read(before)
	name, value, attached := strings.Cut(l.typed, "=")
	switch {
	case awaiting != nil:
		l.offerValue(awaiting)
	case optionsOver && len(operands) > 0 && len(l.manual.Subcommands) == 0:
		l.native = getopt.Files
	case optionsOver || !strings.HasPrefix(l.typed, "-"):
		l.offerOperand(operands)
	case attached:
		if row := l.find(name); row != nil {
			l.kept, l.typed = name+"=", value
			l.offerValue(row)
		}
	default:
		l.offerOptions()
	}
}

// read finds the operands among the finished words, and the option, if any, whose value comes next.
func (l *line) read(words []string) (operands []string, awaiting *getopt.Row, optionsOver bool) {
	for _, word := range words {
		switch {
		case awaiting != nil:
			awaiting = nil
		case word == "--" && !optionsOver:
			optionsOver = true
		case optionsOver || !strings.HasPrefix(word, "-"):
			operands = append(operands, word)
			// What follows a program is its own.
			optionsOver = optionsOver || l.manual.Operand == getopt.Programs
		default:
			if row := l.find(word); row != nil && row.Arg != "" && !row.Optional {
				awaiting = row
			}
		}
	}
	return operands, awaiting, optionsOver
}

// find returns the last option in a word that has no value attached.
func (l *line) find(word string) (found *getopt.Row) {
	const probe = "\x00"
	_, _ = getopt.Scan(l.manual.Options, getopt.Permute, []string{word, probe}, func(row int, value string) error { // A mistake finds nothing.
		found = &l.manual.Options[row]
		if value != probe && (value != "" || strings.HasSuffix(word, "=")) {
			found = nil
		}
		return nil
	})
	return found
}

func (l *line) offerOptions() {
	for _, row := range l.manual.Shown() {
		switch {
		case row.Short != 0 && (row.Long == "" || l.typed == "-"+string(rune(row.Short))):
			l.add("-"+string(rune(row.Short)), row.Help)
		case row.Long == "":
		case row.Arg != "" && !row.Optional:
			l.add("--"+row.Long+"=", row.Help)
		default:
			l.add("--"+row.Long, row.Help)
		}
	}
}

func (l *line) offerValue(row *getopt.Row) {
	if row.Long == "dependency" && strings.Contains(l.typed, ":") {
		l.keepThrough(":,?")
		l.offerKind(getopt.Jobs)
		return
	}
	if !isNative(row.Complete) {
		l.keepThrough(",")
	}
	for _, choice := range row.Choices {
		l.add(choice, "")
	}
	l.offerKind(row.Complete)
}

// keepThrough leaves what is typed alone up to the last of the separators.
func (l *line) keepThrough(separators string) {
	end := strings.LastIndexAny(l.typed, separators) + 1
	l.kept, l.typed = l.kept+l.typed[:end], l.typed[end:]
}

func (l *line) offerOperand(operands []string) {
	if key, _, attached := strings.Cut(l.typed, "="); attached && len(l.manual.Subcommands) > 0 {
		l.keepThrough("=,")
		l.offerKind(kindOfKey(key))
		return
	}
	if len(operands) == 0 || len(l.manual.Subcommands) == 0 {
		l.offerKind(l.manual.Operand)
	}
	for _, sub := range l.manual.Subcommands {
		words := strings.Fields(sub.Name)
		shared := min(len(words), len(operands))
		switch {
		case !slices.EqualFunc(words[:shared], operands[:shared], standsFor):
		case shared == len(words):
			for _, key := range sub.Keys {
				l.add(key, "")
			}
			l.offerKind(sub.Operand)
		case shared == len(words)-1:
			l.add(words[shared], sub.Help)
		default:
			l.add(words[shared], "")
		}
	}
}

// standsFor reports whether what was typed names a word of a subcommand, as "job" does "jobs" and "JobId=5" does "job".
func standsFor(word, typed string) bool {
	word, typed = strings.ToLower(word), strings.ToLower(typed)
	return strings.HasPrefix(word, typed) || strings.Contains(typed, "=") && strings.HasPrefix(typed, word)
}
