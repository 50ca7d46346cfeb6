package option

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// The options here have little or no effect on one machine. Their values are
// checked all the same, so that a script that a cluster would refuse fails here too.

func checkNumber(text, what string, least int64) error {
	_, err := parseInt(text, what, least)
	return err
}

func checkCoreSpec(_ *Options, text string) error   { return checkNumber(text, "--core-spec", 0) }
func checkThreadSpec(_ *Options, text string) error { return checkNumber(text, "--thread-spec", 1) }
func checkTimeout(_ *Options, text string) error    { return checkNumber(text, "--msg-timeout", 1) }

func checkPorts(_ *Options, text string) error {
	if text == "" {
		return nil
	}
	return checkNumber(text, "--resv-port", 0)
}

func checkWaitAllNodes(_ *Options, text string) error {
	n, err := parseInt(text, "--wait-all-nodes", 0)
	if n > 1 {
		return invalid("wait-all-nodes")
	}
	return err
}

func (o *Options) checkThreads(text string) error {
	const recommended = 60
	n, err := parseInt(text, "--threads", 1)
	if n > recommended {
		o.say(Failure, "Thread value --threads=%d exceeds recommended limit of %d", n, recommended)
	}
	return err
}

func require(ok bool, long string) error {
	if !ok {
		return invalid(long)
	}
	return nil
}

func (o *Options) setSegment(text string) error {
	size, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 16)
	if delete(o.Notes, job.NoteSegment); size > 0 {
		o.note(job.NoteSegment, strconv.FormatUint(size, 10))
	}
	return require(err == nil, "segment")
}

func checkAccelBind(_ *Options, text string) error {
	return require(strings.ContainsAny(text, "gnv"), "accel-bind")
}

func checkNoKill(_ *Options, text string) error {
	return require(text == "" || among(text, "set off no"), "no-kill")
}

func checkSendLibs(_ *Options, text string) error {
	return require(text == "" || among(text, "yes y no n"), "send-libs")
}

func checkTreeWidth(_ *Options, text string) error {
	if !isNumber(text) && !among(text, "off") {
		return rejected("Invalid --treewidth value: %s", text)
	}
	return nil
}

func (o *Options) checkCompression(text string) error {
	if text != "" && !among(text, "lz4 none") {
		o.say(Failure, "Compression type '%s' unknown, disabling compression support.", text)
	}
	return nil
}

func (o *Options) checkDaemonLog(text string) error {
	if !o.caller.Root && !among(text, "quiet error 0 2") {
		return rejected("Use of --slurmd-debug is allowed only for root and SlurmUser(root)")
	}
	return nil
}

func checkSampling(_ *Options, text string) error {
	for _, item := range commaList(text) {
		if kind, seconds := cutSampling(item); seconds < 0 || !among(kind, "task energy network filesystem") {
			return rejected("Invalid --acctg-freq specification: %s", item)
		}
	}
	return nil
}

// cutSampling reads [KIND=]SECONDS. The seconds are negative if there are none.
func cutSampling(item string) (kind string, seconds int64) {
	kind, number, named := strings.Cut(item, "=")
	if !named {
		kind, number = "task", item
	}
	seconds, _, ok := unit.LeadingInt(number)
	if !ok {
		return kind, -1
	}
	return kind, seconds
}

// samplesTooSeldom reports whether a job could outgrow its memory unseen, by Slurm's usual JobAcctGatherFrequency.
func (o *Options) samplesTooSeldom() bool {
	const usualSeconds = 30
	return slices.ContainsFunc(commaList(o.Text("acctg-freq")), func(item string) bool {
		kind, seconds := cutSampling(item)
		return among(kind, "task") && (seconds == 0 || seconds > usualSeconds)
	})
}

func (o *Options) setMemUpdate(text string) error {
	percent, delay, found := strings.Cut(text, "@")
	if !found {
		return rejected("--mem-update requires MARGIN@DELAY format")
	}
	margin, err := strconv.ParseUint(percent, 10, 16)
	minutes, timed := unit.ParseMinutes(delay)
	o.note(job.NoteMemUpdate, fmt.Sprintf("%d%%@%dmin", margin, minutes))
	return require(err == nil && margin > 0 && timed && minutes > 0 && minutes < math.MaxUint16, "mem-update")
}

func (o *Options) setGRESFlags(text string) error {
	flags := commaList(strings.ToLower(text))
	for _, flag := range flags {
		switch {
		case flag == "one-task-per-sharing":
			return rejected("In order to use --gres-flags=one-task-per-sharing you must also have " +
				"SelectTypeParameters=MULTIPLE_SHARING_GRES_PJ in your slurm.conf")
		case flag == "allow-task-sharing" && o.caller.Command != Srun:
			return rejected("--gres-flags=allow-task-sharing is only used with srun.")
		case !among(flag, "allow-task-sharing disable-binding enforce-binding multiple-tasks-per-sharing"):
			return rejected("Invalid --gres-flags specification: %s", flag)
		}
	}
	if slices.Contains(flags, "disable-binding") && slices.Contains(flags, "enforce-binding") {
		return rejected("Invalid --gres-flags combo: disable-binding and enforce-binding are mutually exclusive.")
	}
	o.note(job.NoteGRESFlags, strings.Join(flags, ","))
	return nil
}

func (o *Options) setProfile(text string) error {
	var kinds []string
	lower := strings.ToLower(text)
	for _, kind := range []string{"Energy", "Lustre", "Network", "Task"} {
		if strings.Contains(lower, strings.ToLower(kind)) || strings.Contains(lower, "all") {
			kinds = append(kinds, kind)
		}
	}
	switch {
	case strings.Contains(lower, "none"):
		kinds = []string{"None"}
	case kinds == nil:
		return rejected("invalid --profile=%s option", text)
	}
	o.note(job.NoteProfile, strings.Join(kinds, ","))
	return nil
}

func (o *Options) setDelayBoot(text string) error {
	span, ok := unit.ParseSpan(text)
	o.note(job.NoteDelayBoot, unit.Span(span))
	return require(ok, "delay-boot")
}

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
