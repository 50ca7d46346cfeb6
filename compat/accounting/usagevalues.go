package accounting

import (
	"strconv"

	"sloop/compat/job"
	"sloop/compat/report"
	"sloop/compat/unit"
)

func usedTime(get func(job.Usage) job.Span) value {
	return func(b []byte, r Row) []byte {
		if span := get(r.CPUUsed()); span > 0 {
			return unit.AppendCPUTime(b, span)
		}
		return unit.AppendSpan(b, 0)
	}
}

// aspect appends something about what a step used of a resource.
type aspect func(b []byte, r Row, res Resource, used job.Extreme) []byte

// usage shows an aspect of one statistic of one resource.
func usage(show aspect, statistic Statistic, res Resource) value {
	return only(Row.Measured, func(b []byte, r Row) []byte { return show(b, r, res, r.Used(res, statistic)) })
}

// usageList is usage for each of the resources, after its name.
func usageList(show aspect, statistic Statistic, resources ...Resource) value {
	return only(Row.Measured, func(b []byte, r Row) []byte {
		for i, res := range resources {
			if i > 0 {
				b = append(b, ',')
			}
			b = show(append(append(b, res.Name()...), '='), r, res, r.Used(res, statistic))
		}
		return b
	})
}

func amount(b []byte, r Row, res Resource, used job.Extreme) []byte {
	if res == CPU {
		return unit.AppendSpan(b, job.Span(used.Amount))
	}
	return r.View.Units.Append(b, float64(used.Amount), unit.One)
}

// megabytes is the amount of the disk's own fields, which sstat leaves in bytes.
func megabytes(b []byte, r Row, res Resource, used job.Extreme) []byte {
	size := float64(used.Amount) / (1 << 20)
	switch {
	case r.View.Live || size == 0:
		return amount(b, r, res, used)
	case size <= 1:
		return append(strconv.AppendFloat(b, size, 'f', 2, 64), 'M')
	}
	return r.View.Units.Append(b, size, unit.Mega)
}

func task(b []byte, _ Row, _ Resource, used job.Extreme) []byte {
	return report.AppendNumber(b, used.Task)
}

func node(b []byte, r Row, _ Resource, used job.Extreme) []byte {
	return append(b, r.NodeOf(used.Task)...)
}
