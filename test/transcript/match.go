package transcript

import (
	"regexp"
	"slices"
	"strings"
)

const wildcard = "..."

func matches(want, got []string, wildcards bool) bool {
	if !wildcards {
		return slices.Equal(want, got)
	}
	var pattern, text strings.Builder
	for _, line := range want {
		if len(line) > 2 && line[2:] == wildcard {
			pattern.WriteString("(?:" + regexp.QuoteMeta(line[:2]) + ".*\n)*")
			continue
		}
		pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), regexp.QuoteMeta(wildcard), ".*") + "\n")
	}
	for _, line := range got {
		text.WriteString(line + "\n")
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(text.String())
}
