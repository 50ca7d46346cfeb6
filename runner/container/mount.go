package container

import (
	"fmt"
	"slices"
	"strings"
)

// mount is a bind mount, or one with a special source.
type mount struct{ source, target, flags string }

// The special sources.
const (
	sourceTmpfs  = "tmpfs"
	sourceUmount = "umount"
)

func parseMount(text string) (mount, error) {
	parts := append(strings.SplitN(text, ":", 3), "", "")
	m := mount{parts[0], parts[1], parts[2]}
	if m.target == "" {
		m.target = m.source
	}
	if !m.special() && !isPath(m.source) || !isPath(m.target) {
		return m, fmt.Errorf("invalid mount %q: paths must start with . or /", text)
	}
	return m, nil
}

func (m mount) special() bool { return m.source == sourceTmpfs || m.source == sourceUmount }

func (m mount) readOnly() bool { return slices.Contains(strings.Split(m.flags, "+"), "ro") }

// volume is the mount in the form that Docker and Apptainer have in common.
func (m mount) volume() string {
	if m.readOnly() {
		return m.source + ":" + m.target + ":ro"
	}
	return m.source + ":" + m.target + ":rw"
}
