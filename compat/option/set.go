package option

import (
	"math"
	"path"
	"strconv"
	"strings"
	"syscall"

	"sloop/compat/hostlist"
	"sloop/compat/job"
	"sloop/compat/unit"
)

// parseInt reads a number of at least least, for the option that Slurm calls what.
func parseInt(text, what string, least int64) (int, error) {
	n, rest, ok := unit.LeadingInt(text)
	switch {
	case !ok || strings.TrimSpace(rest) != "" || n < least:
		return 0, failed("Invalid numeric value \"%s\" for %s.", text, what)
	case n >= math.MaxInt32:
		return 0, failed("Numeric argument (%d) too large for %s.", n, what)
	}
	return int(n), nil
}

func parseSize(text, long string) (job.Megabytes, error) {
	size, ok := unit.ParseMegabytes(text)
	if !ok {
		return 0, invalid(long)
	}
	return size, nil
}

func choose(into *job.Choice, choice job.Choice) error {
	*into = choice
	return nil
}

func extend(list *[]string, text string) error {
	*list = append(*list, commaList(text)...)
	return nil
}

// commaList splits text at its commas, and drops the empty items.
func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func setLimit(into *job.Minutes, long, text string) error {
	limit, ok := unit.ParseLimit(text)
	if !ok {
		return invalid(long)
	}
	*into = limit
	return nil
}

func (o *Options) setDate(into *job.Time, long, text string) (err error) {
	switch *into, err = unit.ParseDate(text, o.caller.Now, unit.Future); {
	case err != nil:
		return invalid(long).after(Bare, "%v", err)
	case *into == 0:
		return invalid(long)
	}
	return nil
}

func (o *Options) setWorkDir(dir string) error {
	if o.WorkDir = dir; !path.IsAbs(dir) {
		o.WorkDir = o.caller.Dir + "/" + dir
	}
	return nil
}

func (o *Options) setStream(into *string, pattern string) error {
	if *into = pattern; strings.EqualFold(pattern, "none") {
		*into = "/dev/null"
	}
	return nil
}

func (o *Options) setPartitions(names string) error {
	o.Partitions = commaList(names)
	return nil
}

func (o *Options) setNodes(text string) (err error) {
	o.MinNodes, o.MaxNodes, err = ParseNodes(text)
	return err
}

func (o *Options) setTmpDisk(text string) (err error) {
	o.TmpDisk, err = parseSize(text, "tmp")
	return err
}

func (o *Options) setDistribution(text string) (err error) {
	if size, ok := o.caller.Lookup("SLURM_DIST_PLANESIZE"); ok && strings.EqualFold(text, string(job.Plane)) {
		text += "=" + size
	}
	o.Distribution, err = ParseDistribution(text)
	return err
}

func (o *Options) setExclusive(text string) error {
	switch strings.ToLower(text) {
	case "", "exclusive":
		o.Sharing = job.Exclusive
	case "oversubscribe":
		o.Sharing = job.Oversubscribe
	case "user":
		o.Sharing = job.ExclusiveUser
	case "mcs":
		o.Sharing = job.ExclusiveMCS
	case "topo":
		o.Sharing = job.ExclusiveTopo
	default:
		return invalid("exclusive")
	}
	return nil
}

func (o *Options) setOversubscribe(string) error {
	o.Sharing = job.Oversubscribe
	return nil
}

// setNodeShape reads -B, whose every part is a number, a range or *.
func (o *Options) setNodeShape(text string) (err error) {
	shape := o.topology()
	parts := strings.Split(text, ":")
	for i, count := range []*int{&shape.SocketsPerNode, &shape.CoresPerSocket, &shape.ThreadsPerCore} {
		if *count = 0; i >= len(parts) || parts[i] == "" || parts[i] == "*" {
			continue
		}
		least, _, _ := strings.Cut(parts[i], "-")
		if *count, err = parseInt(least, [...]string{"first", "second", "third"}[i]+" arg of -B", 0); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) setMailType(text string) error {
	events, ok := ParseMailType(text)
	if !ok {
		return invalid("mail-type")
	}
	o.MailType = events
	return nil
}

func (o *Options) setNice(text string) error {
	const most, plain = math.MaxInt32 - 2, 100
	n, _, _ := unit.LeadingInt(text)
	switch {
	case text == "":
		n = plain
	case n > most || n < -most:
		return rejected("Invalid --nice value, out of range (+/- %d)", most)
	}
	o.Nice = int32(n)
	return nil
}

func (o *Options) setPriority(text string) error {
	const top = math.MaxUint32 - 2
	n, _, _ := unit.LeadingInt(text)
	switch {
	case strings.EqualFold(text, "TOP"):
		n = top
	case n < 0:
		return rejected("Priority must be >= 0")
	case n > top:
		return rejected("Priority must be < %d", int64(top+1))
	}
	o.FixedPriority = uint32(n)
	return nil
}

func (o *Options) setOpenMode(text string) error {
	switch mode := strings.ToLower(text); {
	case strings.HasPrefix(mode, "a"):
		o.OpenMode = job.OpenAppend
	case strings.HasPrefix(mode, "t"):
		o.OpenMode = job.OpenTruncate
	default:
		return invalid("open-mode")
	}
	return nil
}

func (o *Options) setRequeue(text string) error {
	if text != "" && !strings.EqualFold(text, "expedite") {
		return invalid("requeue")
	}
	return choose(&o.Requeue, job.Yes)
}

func (o *Options) setKillOnInvalidDep(text string) error {
	switch strings.ToLower(text) {
	case "yes":
		return choose(&o.KillOnInvalidDep, job.Yes)
	case "no":
		return choose(&o.KillOnInvalidDep, job.No)
	}
	return invalid("kill-on-invalid-dep")
}

func (o *Options) setOOMKillStep(text string) error {
	switch text {
	case "", "1":
		return choose(&o.OOMKillStep, job.Yes)
	case "0":
		return choose(&o.OOMKillStep, job.No)
	}
	return invalid("oom-kill-step")
}

// setWarning reads [R][B]:SIGNAL[@SECONDS].
func (o *Options) setWarning(text string) error {
	warning := &job.Warning{Before: job.Minute}
	if flags, rest, found := strings.Cut(text, ":"); found {
		flags = strings.ToUpper(flags)
		warning.BatchOnly, warning.Reservation, text = strings.Contains(flags, "B"), strings.Contains(flags, "R"), rest
		if flags == "" || strings.Trim(flags, "BR") != "" || warning.BatchOnly && o.caller.Command != Sbatch {
			return invalid("signal")
		}
	}
	name, before, timed := strings.Cut(text, "@")
	signal, ok := unit.ParseSignal(name)
	seconds, rest, _ := unit.LeadingInt(before)
	if !ok || signal > math.MaxUint16 || rest != "" || seconds < 0 || seconds > math.MaxUint16 {
		return invalid("signal")
	}
	if warning.Signal = signal; timed {
		warning.Before = job.Span(seconds) * job.Second
	}
	o.Warning = warning
	return nil
}

func (o *Options) beVerbose(string) error {
	o.Verbose++
	return nil
}

func (o *Options) requireRoot(long string) error {
	if !o.caller.Root {
		return rejected("--%s only permitted by root user", long)
	}
	return nil
}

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

// MaxComponents is the most parts that a heterogeneous job may have.
const MaxComponents = 128

func (o *Options) setHetGroups(text string) error {
	mistake := failed("Invalid --het-group value: %s", text)
	numbers, err := hostlist.Expand("[" + strings.Trim(text, "[]") + "]")
	if err != nil {
		return mistake.after(Failure, "_parse_single_range: Invalid range: `%s'", text)
	}
	o.HetGroups = nil
	for _, number := range numbers {
		group, err := strconv.Atoi(number)
		if err != nil || group >= MaxComponents {
			return mistake
		}
		o.HetGroups = append(o.HetGroups, group)
	}
	return nil
}
