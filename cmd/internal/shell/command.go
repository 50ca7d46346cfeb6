package shell

import (
	"path"
	"slices"
	"strings"
)

// Command is one simple command. Tests, declarations and the heads of for and case
// are listed as commands too, under the names "[[", "((", "export", "for" and so on.
type Command struct {
	Line int
	// Words leave out wrappers such as time, env and nohup. There is at least one.
	Words []Word
	// Env has the assignments ahead of it, as NAME=value.
	Env []Word
	// Inputs are the files and the text that it is given, and Outputs the files that it is sent to.
	Inputs, Outputs []Word
	// Exec is set where it takes the shell's place.
	Exec bool
	// Function is set for one of the script's own. The commands of its body follow it.
	Function bool
	Context
}

// Context is where a command stands.
type Context struct {
	// Shell is 0 in the script's own shell, and else the number of a subshell.
	Shell int
	// Background is the nearest & that the command is under.
	Background *Background
	// Branch is set where it runs only on a condition.
	Branch bool
	// Repeated is set in a loop.
	Repeated bool
	// Deferred is set in a function that the script never calls by name, as a trap's.
	Deferred bool
	// Captured is set in $(...).
	Captured bool
	// Decides is set where its status, or its pipeline's, is tested or becomes the script's.
	Decides bool
	// PipedTo names the program whose status a pipeline gives in place of this one's.
	PipedTo string
	// SharesInput is the line of the `while read` whose input is the command's too, or 0.
	SharesInput int
}

// Background is one & of a script.
type Background struct {
	Line int
	// Shell is the one whose wait would wait for it.
	Shell    int
	Repeated bool
}

// Name is the program's, without its directory.
func (c *Command) Name() string { return c.Words[0].Base() }

// Args follow the name.
func (c *Command) Args() []Word { return c.Words[1:] }

// Is reports whether the command has one of the names, which spaces part.
func (c *Command) Is(names string) bool { return among(c.Name(), names) }

// Has reports whether one of the arguments is among words, which spaces part.
func (c *Command) Has(words string) bool {
	return slices.ContainsFunc(c.Args(), func(w Word) bool { return among(w.Text, words) })
}

// Operands are the arguments that do not begin with a dash.
func (c *Command) Operands() []Word {
	return slices.DeleteFunc(slices.Clone(c.Args()), func(w Word) bool { return strings.HasPrefix(w.Text, "-") })
}

// AllWords has the command's words, assignments and redirections.
func (c *Command) AllWords() []Word { return slices.Concat(c.Env, c.Words, c.Inputs, c.Outputs) }

// MayChangeAnything reports whether the command has the shell run code that the script does not
// show, other than the well-known files that only set up an environment.
func (c *Command) MayChangeAnything() bool {
	if !c.Is("source . eval") {
		return false
	}
	text := strings.Join(Texts(c.Args()), " ")
	return !slices.ContainsFunc([]string{"activate", "conda", "bashrc", "profile", "module"}, func(part string) bool { return strings.Contains(text, part) })
}

func among(name, names string) bool {
	for candidate := range strings.FieldsSeq(names) {
		if candidate == name {
			return true
		}
	}
	return false
}

// wrappers run the command that follows them. valued are their options that take the
// next word, and operands counts the words that then come before the command.
var wrappers = [...]struct {
	name, valued string
	operands     int
}{
	{"builtin", "", 0}, {"command", "", 0}, {"env", "-u -C", 0}, {"exec", "-a", 0}, {"nice", "-n", 0}, {"nohup", "", 0},
	{"stdbuf", "-i -o -e", 0}, {"time", "-f -o --format --output", 0}, {"timeout", "-k -s --signal --kill-after", 1},
}

// unwrap takes the wrappers off the front of the words.
func (c *Command) unwrap() {
	for _, wrapper := range wrappers {
		if path.Base(c.Words[0].Text) != wrapper.name {
			continue
		}
		rest := c.Args()
		if wrapper.name == "command" && len(rest) > 0 && among(rest[0].Text, "-v -V") {
			return
		}
		for len(rest) > 0 && (strings.HasPrefix(rest[0].Text, "-") || wrapper.name == "env" && strings.Contains(rest[0].Text, "=")) {
			if among(rest[0].Text, wrapper.valued) && len(rest) > 1 {
				rest = rest[1:]
			} else if rest[0].Text[0] != '-' {
				c.Env = append(c.Env, rest[0])
			}
			rest = rest[1:]
		}
		if len(rest) > wrapper.operands {
			c.Words, c.Exec = rest[wrapper.operands:], c.Exec || wrapper.name == "exec"
			c.unwrap()
		}
		return
	}
}
