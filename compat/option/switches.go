package option

import (
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

func checkSwitches(_ *Options, text string) error {
	count, _, _ := strings.Cut(text, "@")
	return checkNumber(count, "--switches", 1)
}

// switchWait is the time after the last @ of --switches, or else that of a
// variable of its own. One that cannot be read is negative.
func (o *Options) switchWait() (wait job.Span, given bool) {
	text, given := o.caller.Lookup(o.caller.Command.prefix() + "WAIT4SWITCH")
	overruled := given
	for _, s := range o.given {
		if _, after, timed := strings.Cut(s.value, "@"); timed && s.row.long == "switches" && (!overruled || s.source == FromCommandLine) {
			text, given = after, true
		}
	}
	if wait, ok := unit.ParseSpan(text); ok {
		return wait, given
	}
	return -1, given
}

func (o *Options) settleSwitches() error {
	const longestWait = 5 * job.Minute
	if !o.Given("switches") {
		return nil
	}
	count, _, _ := strings.Cut(o.Text("switches"), "@")
	wait, _ := o.switchWait()
	if wait < 0 || wait > longestWait {
		wait = longestWait
	}
	o.note(job.NoteSwitches, count+"@"+unit.Span(wait))
	return nil
}
