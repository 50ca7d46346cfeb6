package option

import (
	"cmp"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/unit"
)

// Shown is the value of an option in effect as --verbose lists it, which for the
// commoner ones is what was made of the value, and not what was typed.
func (o *Options) Shown(use Use, dates unit.DateFormat) string {
	switch use.Long {
	case "time":
		return unit.Limit(o.TimeLimit)
	case "time-min":
		return unit.Limit(o.TimeMin)
	case "mem", "mem-per-cpu", "mem-per-gpu":
		return shownSize(o.Memory)
	case "tmp":
		return shownSize(o.TmpDisk)
	case "begin":
		return dates.Format(o.Begin)
	case "deadline":
		return dates.Format(o.Deadline)
	case "chdir":
		return o.WorkDir
	case "input":
		return o.Stdin
	case "output":
		return o.Stdout
	case "error":
		return o.Stderr
	case "gres":
		return shownGRES(use.Value)
	case "mail-type":
		return FormatMailType(o.MailType)
	case "nice":
		return strconv.Itoa(int(o.Nice))
	case "verbose":
		return strconv.Itoa(o.Verbose)
	case "exclusive", "requeue":
		return cmp.Or(use.Value, use.Long)
	}
	return cmp.Or(use.Value, "set")
}

func shownSize(size job.Megabytes) string {
	if size%1024 == 0 {
		return unit.WholeMemory(size)
	}
	return strconv.FormatInt(int64(size), 10)
}

func shownGRES(text string) (shown string) {
	requests, _ := ParseGRES(text, job.PerNode) // It has been read before.
	if len(requests) == 0 || text == "none" {
		return text
	}
	for _, request := range requests {
		shown += "," + request.Text
	}
	return shown[1:]
}
