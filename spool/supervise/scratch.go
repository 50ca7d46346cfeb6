package supervise

import (
	"bytes"
	"cmp"
	"os"
	"strings"

	"sloop/spool/site"
)

// queue says where the owner's SCRATCH is.
func (a *attempt) queue() site.Queue {
	home := a.launch.Home
	if !a.setting.Shared {
		home = cmp.Or(os.Getenv("HOME"), home)
	}
	return site.Queue{Spool: a.spool, Shared: a.setting.Shared, Rehearsal: a.rehearsal.Name, Home: home}
}

// mentions reports whether the job's script or its command line holds a text.
func (a *attempt) mentions(text string) bool {
	payload := a.launch.Payload
	return payload != nil && bytes.Contains(payload.Script, []byte(text)) || strings.Contains(a.job().SubmitLine, text)
}
