package sitepath

import "strings"

// Expand replaces $NAME, ${NAME} and ${NAME:-default} as a shell would, within a default too.
// Value is told whether a default will serve for an empty answer. $$ is the variable "$".
func Expand(text string, value func(name string, hasDefault bool) string) string {
	var expanded strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		expanded.WriteString(before)
		if !found {
			return expanded.String()
		}
		length := nameLength(rest, "_")
		switch end := closingBrace(rest); {
		case end > 0:
			name, fallback, hasDefault := strings.Cut(rest[1:end], ":-")
			known := value(name, hasDefault)
			if known == "" {
				known = Expand(HomeAsVariable(fallback), value)
			}
			expanded.WriteString(known)
			text = rest[end+1:]
		case strings.HasPrefix(rest, "$"):
			length = 1
			fallthrough
		case length > 0:
			expanded.WriteString(value(rest[:length], false))
			text = rest[length:]
		default:
			expanded.WriteByte('$')
			text = rest
		}
	}
}

// HomeAsVariable writes a leading ~ as ${HOME}.
func HomeAsVariable(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		return "${HOME}" + text[1:]
	}
	return text
}

// closingBrace returns the index of the brace that ends the one which text starts with, or 0.
func closingBrace(text string) int {
	if !strings.HasPrefix(text, "{") {
		return 0
	}
	const longest = 4096 // as a path is, which keeps unclosed and nested braces cheap
	depth := 0
	for i := range min(len(text), longest) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return 0
}
