package getopt

import "strings"

// Manual describes a command. Its --help, --usage, man page, completions and
// entry in the compatibility tables are all made from this.
type Manual struct {
	// Synopsis has each form of the command without its name, as in "[OPTION]... SCRIPT".
	Synopsis []string
	// Description is plain text, with an empty line between paragraphs. --help shows the first.
	Description string
	Options     []Row
	// Operand tells what a shell should offer where no option is being typed.
	Operand     Completion
	Subcommands []Subcommand
	// Fields are those that the command can report.
	Fields []Field
	// Environment lists the variables that no option's row names.
	Environment []Variable
	Examples    []Example
}

// Subcommand is a word that picks what a command does.
type Subcommand struct {
	// Name may be several words, as in "show job".
	Name string
	// Args is the synopsis of what follows the name.
	Args    string
	Help    string
	Operand Completion
	// Keys are the words that may follow, as in "TimeLimit=".
	Keys []string
}

// Field is a column of a report.
type Field struct {
	Name string
	// Letter follows the % of a format, where the field has one.
	Letter byte
	Help   string
}

// Variable is an environment variable that a command reads.
type Variable struct{ Name, Help string }

// Example is a command line, and a sentence on what it does.
type Example struct{ Command, Help string }

// The layout of --help.
const (
	helpWidth  = 100
	helpColumn = 32
)

// Spelling shows how o is typed, as in "-t, --time=TIME".
func (o *Option[T]) Spelling() string {
	text, joint := "--"+o.Long, "="
	switch {
	case o.Long == "" && o.Optional:
		text, joint = "-"+string(rune(o.Short)), ""
	case o.Long == "":
		text, joint = "-"+string(rune(o.Short)), " "
	case o.Short != 0:
		text = "-" + string(rune(o.Short)) + ", " + text
	}
	switch {
	case o.Arg == "":
		return text
	case o.Optional:
		return text + "[" + joint + o.Arg + "]"
	}
	return text + joint + o.Arg
}

// Caveat says what becomes of an option that sloop does not act on, or is empty.
func (o *Option[T]) Caveat() string {
	caveat := [...]string{Acts: "", Records: "recorded only", Ignores: "ignored", Refuses: "refused"}[o.Support]
	if caveat == "" || o.Why == "" {
		return caveat + o.Why
	}
	return caveat + ": " + o.Why
}

// Shown returns the options that are not hidden.
func (m *Manual) Shown() []Row {
	var rows []Row
	for _, row := range Rows(m.Options) {
		if !row.Hidden {
			rows = append(rows, row)
		}
	}
	return rows
}

// Help is the text of --help for the command called name.
func (m *Manual) Help(name string) string {
	var b strings.Builder
	lead := "Usage: "
	for _, form := range m.Synopsis {
		b.WriteString(strings.TrimRight(lead+name+" "+form, " ") + "\n")
		lead = "   or: "
	}
	summary, _, _ := strings.Cut(m.Description, "\n\n")
	b.WriteString("\n")
	fill(&b, "", 0, strings.Fields(summary))
	if len(m.Subcommands) > 0 {
		b.WriteString("\nCommands:\n")
	}
	for _, sub := range m.Subcommands {
		writeEntry(&b, strings.TrimSpace(sub.Name+" "+sub.Args), sub.Help)
	}
	m.writeOptions(&b)
	if len(m.Examples) > 0 {
		b.WriteString("\nExamples:\n")
	}
	for _, example := range m.Examples {
		b.WriteString("  " + example.Command + "\n")
		fill(&b, "      ", 6, strings.Fields(example.Help))
	}
	return b.String()
}

func (m *Manual) writeOptions(b *strings.Builder) {
	rows := m.Shown()
	if len(rows) > 0 {
		b.WriteString("\nOptions:\n")
	}
	for _, row := range rows {
		term, help := row.Spelling(), row.Help
		if row.Short == 0 {
			term = "    " + term
		}
		if caveat := row.Caveat(); caveat != "" {
			help += " (" + caveat + ")"
		}
		writeEntry(b, term, help)
	}
}

// Usage is the text of --usage for the command called name.
func (m *Manual) Usage(name string) string {
	var words []string
	for _, row := range m.Shown() {
		words = append(words, "["+strings.Replace(row.Spelling(), ", ", "|", 1)+"]")
	}
	if len(m.Synopsis) > 0 {
		words = append(words, strings.Fields(strings.TrimPrefix(m.Synopsis[0], "[OPTION]..."))...)
	}
	var b strings.Builder
	lead := "Usage: " + name + " "
	fill(&b, lead, len(lead), words)
	return b.String()
}

func writeEntry(b *strings.Builder, term, help string) {
	lead := "  " + term
	if len(lead) > helpColumn-2 {
		b.WriteString(lead + "\n")
		lead = ""
	}
	fill(b, lead+strings.Repeat(" ", helpColumn-len(lead)), helpColumn, strings.Fields(help))
}

// fill writes words after lead, and goes on in lines that are indented.
func fill(b *strings.Builder, lead string, indent int, words []string) {
	line := lead
	for i, word := range words {
		if i > 0 && len(line)+len(word) > helpWidth {
			b.WriteString(strings.TrimRight(line, " ") + "\n")
			line = strings.Repeat(" ", indent)
		}
		line += word + " "
	}
	b.WriteString(strings.TrimRight(line, " ") + "\n")
}
