package accounts

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

func CountText(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func FractionText(f *float64, places int) string {
	if f == nil {
		return ""
	}
	return strconv.FormatFloat(*f, 'f', places, 64)
}

func SpanText(span *job.Span) string {
	if span == nil {
		return ""
	}
	return unit.Span(*span)
}

func MinutesText(minutes *job.Minutes) string {
	if minutes == nil {
		return ""
	}
	return unit.Span(minutes.Span())
}

func SharesText(t *cluster.Terms) string {
	if t.SharesFromParent {
		return "parent"
	}
	return strconv.Itoa(t.Shares)
}

func TresText(tres cluster.TRES) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(tres)) {
		amount := strconv.FormatInt(tres[name], 10)
		if tres[name] < 0 {
			amount = noLimitText
		} else if name == cluster.MemoryTRES {
			amount = unit.Memory(job.Megabytes(tres[name]))
		}
		items = append(items, name+"="+amount)
	}
	return strings.Join(items, ",")
}

// AmountText is one resource of a limit.
func AmountText(tres cluster.TRES, name string) string {
	if amount, limited := tres[name]; limited {
		return strconv.FormatInt(amount, 10)
	}
	return ""
}

func SortedList(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ",") }
