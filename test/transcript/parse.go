// Package transcript owns shell transcripts: reading them, from a .t file or a
// Markdown page, playing them in a box, and comparing what they print. The
// format is in test/README.md.
package transcript

import "strings"

// Step is one command and what it prints.
type Step struct {
	// Line is where the command begins in its file.
	Line    int
	Command string
	// Output has a line for each of standard output ("  "), then for each of
	// standard error ("! "), then for an exit status that is not 0 ("? ").
	Output []string
}

// Parse reads a .t file.
func Parse(text string) []Step {
	var steps []Step
	for number, line := range strings.Split(text, "\n") {
		switch {
		case strings.HasPrefix(line, "$"):
			steps = append(steps, Step{Line: number + 1, Command: after2(line)})
		case len(steps) == 0 || line == "" || line[0] == '#':
		case line[0] == '>':
			steps[len(steps)-1].Command += "\n" + after2(line)
		default:
			steps[len(steps)-1].Output = append(steps[len(steps)-1].Output, line)
		}
	}
	return steps
}

func after2(line string) string { return line[min(2, len(line)):] }

// Block is a fenced block of a Markdown page.
type Block struct {
	// Info follows the opening fence, as in "console" or "toml".
	Info string
	// Line is the number of the first of Lines.
	Line  int
	Lines []string
}

// Blocks finds the fenced blocks of a page.
func Blocks(page string) []Block {
	var blocks []Block
	open := false
	for number, line := range strings.Split(page, "\n") {
		info, fence := strings.CutPrefix(line, "```")
		switch {
		case fence && !open:
			blocks = append(blocks, Block{Info: info, Line: number + 2})
		case !fence && open:
			blocks[len(blocks)-1].Lines = append(blocks[len(blocks)-1].Lines, line)
		}
		open = open != fence
	}
	return blocks
}

// Steps reads a console block, where output is as a terminal shows it.
func (b Block) Steps() []Step {
	var steps []Step
	for i, line := range b.Lines {
		last := len(steps) - 1
		switch {
		case strings.HasPrefix(line, "$ "):
			steps = append(steps, Step{Line: b.Line + i, Command: after2(line)})
		case last < 0:
		case (line == ">" || strings.HasPrefix(line, "> ")) && steps[last].Output == nil:
			steps[last].Command += "\n" + after2(line)
		default:
			steps[last].Output = append(steps[last].Output, "  "+line)
		}
	}
	return steps
}
