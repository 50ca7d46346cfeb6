package option

import (
	"slices"
	"strings"

	"sloop/compat/unit"
)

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
