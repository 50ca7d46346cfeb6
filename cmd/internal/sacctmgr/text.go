package sacctmgr

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

func countText(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func fractionText(f *float64, places int) string {
	if f == nil {
		return ""
	}
	return strconv.FormatFloat(*f, 'f', places, 64)
}

func spanText(span *job.Span) string {
	if span == nil {
		return ""
	}
	return unit.Span(*span)
}

func minutesText(minutes *job.Minutes) string {
	if minutes == nil {
		return ""
	}
	return unit.Span(minutes.Span())
}

func sharesText(t *cluster.Terms) string {
	if t.SharesFromParent {
		return "parent"
	}
	return strconv.Itoa(t.Shares)
}

func tresText(tres cluster.TRES) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(tres)) {
		amount := strconv.FormatInt(tres[name], 10)
		if tres[name] < 0 {
			amount = lifted
		} else if name == cluster.MemoryTRES {
			amount = unit.Memory(job.Megabytes(tres[name]))
		}
		items = append(items, name+"="+amount)
	}
	return strings.Join(items, ",")
}

// amountText is one resource of a limit.
func amountText(tres cluster.TRES, name string) string {
	if amount, limited := tres[name]; limited {
		return strconv.FormatInt(amount, 10)
	}
	return ""
}

func sortedList(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ",") }
