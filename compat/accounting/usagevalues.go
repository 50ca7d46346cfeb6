package accounting

import (
	"strconv"

	"sloop/compat/job"
	"sloop/compat/unit"
)

func measured(show value) value { return only(Row.Measured, show) }

func usedTime(get func(job.Usage) job.Span) value {
	return func(b []byte, r Row) []byte {
		if span := get(r.CPUUsed()); span > 0 {
			return unit.AppendCPUTime(b, span)
		}
		return unit.AppendSpan(b, 0)
	}
}

func (r Row) appendAmount(b []byte, n int64) []byte {
	return r.View.Units.Append(b, float64(n), unit.One)
}

func amount(get func(Row) int64) value {
	return measured(func(b []byte, r Row) []byte { return r.appendAmount(b, get(r)) })
}

// disk shows bytes, which sacct does in megabytes.
func disk(get func(Row) int64) value {
	return measured(func(b []byte, r Row) []byte {
		switch megabytes := float64(get(r)) / (1 << 20); {
		case r.View.Live || megabytes == 0:
			return r.appendAmount(b, get(r))
		case megabytes <= 1:
			return append(strconv.AppendFloat(b, megabytes, 'f', 2, 64), 'M')
		default:
			return r.View.Units.Append(b, megabytes, unit.Mega)
		}
	})
}

func usageIn(get func(Row) Use) value {
	return measured(func(b []byte, r Row) []byte {
		use := get(r)
		b = unit.AppendSpan(append(b, "cpu="...), use.CPU)
		b = r.appendAmount(append(b, ",energy=0,fs/disk="...), use.Read)
		b = r.appendAmount(append(b, ",mem="...), use.RSS)
		b = r.appendAmount(append(b, ",pages="...), use.Faults)
		return r.appendAmount(append(b, ",vmem="...), use.VM)
	})
}

func usageOut(get func(Row) Use) value {
	return measured(func(b []byte, r Row) []byte {
		return r.appendAmount(append(b, "energy=0,fs/disk="...), get(r).Written)
	})
}

// The resources for which a step names a node or a task.
var (
	inNodes  = []string{"cpu", "energy", "fs/disk", "mem", "pages", "vmem"}
	inTasks  = []string{"cpu", "fs/disk", "mem", "pages", "vmem"}
	outNodes = []string{"energy", "fs/disk"}
	outTasks = []string{"fs/disk"}
)

func labelled(resources []string, show value) value {
	return measured(func(b []byte, r Row) []byte {
		for i, resource := range resources {
			if i > 0 {
				b = append(b, ',')
			}
			b = show(append(append(b, resource...), '='), r)
		}
		return b
	})
}
