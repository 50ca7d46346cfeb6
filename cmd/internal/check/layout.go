package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"sloop/compat/directive"
)

// checkLayout finds the lines that look like directives and are not, and returns the script's commands.
func (r *review) checkLayout() (body []command) {
	number, lastLate := 0, 0
	hereEnd, generates := "", false
	for raw := range bytes.Lines(r.text) {
		number++
		text := strings.TrimSuffix(string(raw), "\n")
		switch {
		case hereEnd != "":
			if strings.TrimSpace(text) == hereEnd {
				hereEnd = ""
			}
			body = append(body, command{number, text})
		case len(body) == 0 && r.checkNearDirective(number, text):
			if directive.IsCommand(raw) {
				body = append(body, command{number, text})
			}
		case directive.IsCommand(raw):
			body = append(body, command{number, text})
			hereEnd = body[len(body)-1].hereDocumentEnd()
			// The directives that follow a quoted #! are those of another script.
			generates = generates || strings.Contains(text, "#!/")
		case len(body) > 0 && !generates && strings.HasPrefix(strings.TrimSpace(text), string(directive.Sbatch)):
			if lastLate < body[len(body)-1].line {
				r.add(number, Warning, ruleLate, fmt.Sprintf("directives from here on are ignored, as they follow the command on line %d", body[0].line),
					"move them above that line")
			}
			lastLate = number
		}
	}
	return body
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
	default:
		r.add(number, Warning, ruleMisspelt, fmt.Sprintf("%q is not #SBATCH, so Slurm skips this line", hash+word),
			"write #SBATCH, or ##SBATCH to leave the line out on purpose")
	}
	return true
}
