package option

import (
	"strconv"
	"strings"
	"syscall"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

func setSeconds(into *job.Span, text, what string) error {
	seconds, err := parseInt(text, what, 0)
	*into = job.Span(seconds) * job.Second
	return err
}

func (o *Options) setImmediate(text string) error {
	if text == "" {
		text = "1"
	}
	return setSeconds(&o.Immediate, text, "immediate")
}

func (o *Options) setMaxWait(text string) error { return setSeconds(&o.MaxWait, text, "--wait") }

func (o *Options) setKillSignal(text string) error {
	signal, ok := unit.ParseSignal(text)
	switch {
	case text == "":
		signal = syscall.SIGTERM
	case !ok:
		return invalid("kill-command")
	}
	o.KillSignal = signal
	return nil
}

func (o *Options) setIgnoredSignals(text string) error {
	for _, name := range commaList(text) {
		signal, ok := unit.ParseSignal(name)
		if !ok {
			return rejected("Invalid signal name or number: %s", name)
		}
		o.IgnoredSignals = append(o.IgnoredSignals, signal)
	}
	return nil
}

func (o *Options) setKillOnBadExit(text string) error {
	o.KillOnBadExit = job.Yes
	if text == "" {
		return nil
	}
	n, err := parseInt(text, "--kill-on-bad-exit", 0)
	if n == 0 {
		o.KillOnBadExit = job.No
	}
	return err
}

func (o *Options) setRelative(text string) error {
	n, err := parseInt(text, "--relative", 0)
	o.Relative = &n
	return err
}

func (o *Options) setJobID(text string) error {
	if text == "" {
		return fatal("Bad job/step specified: : JobID must not be an empty string")
	}
	ref, err := job.ParseRef(text)
	if err != nil || ref.ID == 0 {
		return fatal("Bad job/step specified: %s: JobID can not be zero", text)
	}
	o.JobID = &ref
	return nil
}

// maxComponents is the most parts that a heterogeneous job may have.
const maxComponents = 128

func (o *Options) setHetGroups(text string) error {
	mistake := failed("Invalid --het-group value: %s", text)
	numbers, err := hostlist.Expand("[" + strings.Trim(text, "[]") + "]")
	if err != nil {
		return mistake.after(Failure, "_parse_single_range: Invalid range: `%s'", text)
	}
	o.HetGroups = nil
	for _, number := range numbers {
		group, err := strconv.Atoi(number)
		if err != nil || group >= maxComponents {
			return mistake
		}
		o.HetGroups = append(o.HetGroups, group)
	}
	return nil
}
