package transcript

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"sloop/test/harness"
)

var (
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)
	fraction  = regexp.MustCompile(`(hh:mm:ss)\.\d{3}`)
)

// mask replaces what differs from one run or machine to the next.
type mask struct {
	work                   string
	user, ownID, id, hosts *regexp.Regexp
}

func newMask(box *harness.Box) mask {
	host, _ := os.Hostname() // with no name there is none to mask
	host, _, _ = strings.Cut(host, ".")
	ids := fmt.Sprintf("(?:%d|%d)", box.User.UID, box.User.GID)
	return mask{
		work:  box.Work,
		user:  regexp.MustCompile(`\b(` + regexp.QuoteMeta(box.User.Name) + `|` + regexp.QuoteMeta(box.User.Group) + `)\b`),
		ownID: regexp.MustCompile(`<user>\(` + ids + `\)`),
		id:    regexp.MustCompile(`([UG]ID=)` + ids + `\b`),
		hosts: regexp.MustCompile(`\b` + regexp.QuoteMeta(host) + `\b`),
	}
}

func (m mask) lines(marked []string) []string {
	masked := make([]string, len(marked))
	for i, line := range marked {
		masked[i] = line[:min(2, len(line))] + m.apply(after2(line))
	}
	return masked
}

func (m mask) apply(line string) string {
	line = maskTimes(strings.ReplaceAll(line, m.work, "<dir>"))
	named := m.user.ReplaceAllString(line, "<user>")
	named = m.ownID.ReplaceAllString(named, "<user>(<id>)")
	named = m.id.ReplaceAllString(named, "${1}<id>")
	named = m.hosts.ReplaceAllString(named, "<host>")
	if named == line {
		return line
	}
	// Names differ in length, so a line that holds one cannot be compared by column.
	return squeeze(named)
}

func maskTimes(line string) string {
	return fraction.ReplaceAllString(timestamp.ReplaceAllString(line, "YYYY-MM-DDThh:mm:ss"), "$1.fff")
}

func squeeze(line string) string { return strings.Join(strings.Fields(line), " ") }

func asDocumented(lines []string) []string {
	var out []string
	for _, line := range lines {
		line = squeeze(maskTimes(line))
		if line != "" {
			out = append(out, "  "+line)
		}
	}
	return out
}
