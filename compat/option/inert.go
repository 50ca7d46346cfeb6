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

func (o *Options) setSegment(text string) error {
	size, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 16)
	delete(o.Notes, job.NoteSegment)
	if size > 0 {
		o.note(job.NoteSegment, strconv.FormatUint(size, 10))
	}
	return require(err == nil, "segment")
}

func checkAccelBind(_ *Options, text string) error {
	return require(strings.ContainsAny(text, "gnv"), "accel-bind")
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
