package check

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sloop/compat/directive"
	"sloop/compat/release"
)

// words are the runs of letters, digits and underscores in text.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hereDocumentEnd returns the word that ends the here-document that a line opens, or "".
func hereDocumentEnd(line string) string {
	_, after, found := strings.Cut(line, "<<")
	after = strings.TrimLeft(after, `- '"\`)
	if !found || after == "" || !unicode.IsLetter(rune(after[0])) && after[0] != '_' {
		return ""
	}
	return after[:strings.IndexAny(after+" ", " \t'\"|;&<>)")]
}

// checkLayout finds the lines that look like directives and are not. It goes by
// lines, as sbatch does, since the script may be in any language.
func (r *review) checkLayout() {
	r.spacedDirectives = bytes.Count(r.text, []byte("\n# SBATCH"))
	var number, firstCommand int
	hereEnd, generates, quoteOpen := "", false, false
	for raw := range bytes.Lines(r.text) {
		number++
		text := strings.TrimSuffix(string(raw), "\n")
		switch {
		case hereEnd != "":
			if strings.TrimSpace(text) == hereEnd {
				hereEnd = ""
			}
		case firstCommand == 0 && r.checkNearDirective(number, text):
			if directive.IsCommand(raw) {
				firstCommand = number
			}
		case directive.IsCommand(raw):
			firstCommand, quoteOpen = cmp.Or(firstCommand, number), strings.Count(text, `"`)%2 == 1 || strings.Count(text, "'")%2 == 1
			hereEnd = hereDocumentEnd(text)
			// The directives that follow a quoted #! are those of another script.
			generates = generates || strings.Contains(text, "#!/")
		case firstCommand > 0 && !generates && strings.HasPrefix(strings.TrimSpace(text), string(directive.Sbatch)):
			r.warnOnce(number, ruleLate, fmt.Sprintf("directives from here on are ignored, as they follow the command on line %d", firstCommand),
				"move them above that line")
		case firstCommand > 0 && strings.HasPrefix(text, "#!/"):
			generates = generates || quoteOpen
		}
	}
}

// checkNearDirective reports whether a line of the header was meant for a directive, and is none.
func (r *review) checkNearDirective(number int, text string) bool {
	const longest = 10
	trimmed := strings.TrimSpace(text)
	word := strings.TrimLeft(trimmed, "#!$ \t")
	hash := trimmed[:len(trimmed)-len(word)]
	word, rest, _ := strings.Cut(strings.Join(strings.Fields(word), " "), " -")
	switch {
	case rest == "" || rest[0] == ' ' || len(word) > longest || !slices.Equal(words(word), []string{word}) ||
		strings.Count(hash, "#") > 1 || strings.HasPrefix(text, string(directive.Sbatch)):
		return false
	case hash+word == string(directive.Sbatch):
		r.add(number, Warning, ruleIndented, "an indented directive is only a comment", "remove the space before #SBATCH")
	case distance(strings.ToUpper(word), "SBATCH") > 1, word != strings.ToUpper(word) && (hash != "#" || !readsAsDirective("-"+rest)):
		// That is prose, or a note on how to call sbatch.
		return false
	case len(word) > len("SBATCH") && strings.HasSuffix(word, "SBATCH"), word[1:] == "BATCH" && word[0] != 'S' && !readsAsDirective("-"+rest):
		// That is a mark to switch the line off, or a directive for another program.
		return false
	default:
		severity := Warning
		if strings.HasPrefix(text, "# SBATCH") && r.switchesOff("-"+rest) {
			severity = Note
		}
		r.add(number, severity, ruleMisspelt, fmt.Sprintf("%q is not #SBATCH, so Slurm skips this line", hash+word),
			"write #SBATCH, or ##SBATCH to leave the line out on purpose")
	}
	return true
}

// switchesOff reports whether the space in a line of "# SBATCH" looks meant: it stands among
// working directives, and sets none of what a job can hardly do without, or what one of them sets.
func (r *review) switchesOff(options string) bool {
	o, _ := newParser(release.Latest).ReadDirective(strings.Fields(options)) // What comes before a mistake is enough.
	for _, use := range o.Uses() {
		needed := slices.Contains(strings.Fields("time mem mem-per-cpu cpus-per-task ntasks nodes gres gpus array output"), use.Long)
		if needed && r.lineOf[use.Long] == 0 && r.spacedDirectives == 1 {
			return false
		}
	}
	return len(r.lineOf) > 0
}
