package option

import (
	"cmp"
	"math"
	"path"
	"strings"

	"sloop/compat/job"
	"sloop/compat/release"
	"sloop/compat/unit"
)

func choose(into *job.Choice, choice job.Choice) error {
	*into = choice
	return nil
}

func extend(list *[]string, text string) error {
	*list = append(*list, commaList(text)...)
	return nil
}

func (o *Options) setWorkDir(dir string) error {
	o.WorkDir = dir
	if !path.IsAbs(dir) {
		o.WorkDir = o.caller.Dir + "/" + dir
	}
	return nil
}

func (o *Options) setPartitions(names string) error {
	o.Partitions = commaList(names)
	return nil
}

func (o *Options) setTmpDisk(text string) (err error) {
	o.TmpDisk, err = parseSize(text, "tmp")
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
		if !o.has(release.ExclusiveTopology) {
			return invalid("exclusive")
		}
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
	o.note(job.NoteOOMKillStep, cmp.Or(text, "1"))
	switch text {
	case "", "1":
		return choose(&o.OOMKillStep, job.Yes)
	case "0":
		return choose(&o.OOMKillStep, job.No)
	}
	return invalid("oom-kill-step")
}

// usualWarning is how long ahead of the limit --signal strikes, unless it says.
const usualWarning = job.Minute

// setWarning reads [R][B]:SIGNAL[@SECONDS]. The letters of an earlier use stay.
func (o *Options) setWarning(text string) error {
	earlier := cmp.Or(o.Warning, &job.Warning{})
	warning := &job.Warning{Before: usualWarning, BatchOnly: earlier.BatchOnly, Reservation: earlier.Reservation}
	if flags, rest, found := strings.Cut(text, ":"); found {
		flags, text = strings.ToUpper(flags), rest
		warning.BatchOnly = warning.BatchOnly || strings.Contains(flags, "B")
		warning.Reservation = warning.Reservation || strings.Contains(flags, "R")
		if flags == "" || strings.Trim(flags, "BR") != "" {
			return invalid("signal")
		}
	}
	name, before, timed := strings.Cut(text, "@")
	signal, ok := unit.ParseSignal(name)
	seconds, rest, _ := unit.LeadingInt(before)
	if !ok || signal > math.MaxUint16 || rest != "" || seconds < 0 || seconds > math.MaxUint16 {
		return invalid("signal")
	}
	warning.Signal = signal
	if timed {
		warning.Before = job.Span(seconds) * job.Second
	}
	o.Warning = warning
	return nil
}

func (o *Options) requireRoot(long string) error {
	if !o.caller.Root {
		return rejected("--%s only permitted by root user", long)
	}
	return nil
}

func (o *Options) setNoKill(text string) error {
	o.NoKill = !among(text, "off no")
	return require(text == "" || among(text, "set off no"), "no-kill")
}
