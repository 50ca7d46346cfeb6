package option

import (
	"slices"
	"strings"
)

// limitNames are the resource limits that --propagate knows.
const limitNames = "AS CORE CPU DATA FSIZE MEMLOCK NOFILE NPROC RSS STACK"

// propagated names the limits that --propagate asks for. A login has its own.
func (o *Options) propagated() []string {
	switch text := o.Text("propagate"); {
	case text == "NONE" || o.LoginEnvironment:
		return nil
	case text == "" || text == "ALL":
		return strings.Fields(limitNames)
	default:
		return commaList(strings.ReplaceAll(text, "RLIMIT_", ""))
	}
}

func (o *Options) checkPropagate() error {
	for _, name := range o.propagated() {
		if spelled(name, limitNames) != name {
			return failed("--propagate=%s is not valid.", o.Text("propagate")).after(Failure, "Bad rlimit name: %s", name)
		}
	}
	return nil
}

// Propagates reports whether the job inherits the resource limit of this name, as in "NOFILE".
func (o *Options) Propagates(limit string) bool { return slices.Contains(o.propagated(), limit) }
