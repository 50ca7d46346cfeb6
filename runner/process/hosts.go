package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hostsFile is a job's own /etc/hosts, written when it is first needed.
type hostsFile struct {
	decided bool
	file    string
}

// path returns the file, or "" where namespaces would add nothing or cannot be had.
func (h *hostsFile) path(dir string, names []string) string {
	if h.decided {
		return h.file
	}
	h.decided = true
	system, _ := os.ReadFile("/etc/hosts") // without one, the mount fails
	missing := Unlisted(string(system), names)
	if len(missing) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(string(system) + "\n")
	for _, name := range missing {
		text.WriteString("127.0.0.1 " + name + "\n")
	}
	file := filepath.Join(dir, "hosts")
	// The job's owner reads it, whatever our umask is.
	if os.WriteFile(file, []byte(text.String()), 0o600) == nil && os.Chmod(file, 0o644) == nil {
		h.file = file
	}
	return h.file
}

// Unlisted returns the names that the text of a hosts file does not give an address.
// DNS is not asked: a pretend node may be named after a real one, far away.
func Unlisted(hosts string, names []string) []string {
	listed := map[string]bool{}
	for line := range strings.Lines(hosts) {
		line, _, _ = strings.Cut(line, "#")
		for _, name := range strings.Fields(line) {
			listed[strings.ToLower(name)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return listed[strings.ToLower(name)] })
}
