package jobtext

import (
	"slices"
	"strconv"
	"strings"
)

// Frequency is the value of --cpu-freq. A part that was not asked for is empty.
type Frequency struct{ Min, Max, Governor FrequencyPart }

// FrequencyPart is a number of kilohertz, or the name of a speed or a governor.
type FrequencyPart string

// These are in the order of Slurm's numbers for them.
var (
	speeds    = []FrequencyPart{"Low", "Medium", "High", "Highm1"}
	governors = []FrequencyPart{"SchedUtil", "UserSpace", "PowerSave", "Performance", "OnDemand", "Conservative"}
)

// ParseFrequency reads a job's NoteCPUFreq or a step's CPUFrequency, which may be empty.
func ParseFrequency(text string) Frequency {
	limits, governor, _ := strings.Cut(text, ":")
	switch least, most, ranged := strings.Cut(limits, "-"); {
	case ranged:
		return Frequency{FrequencyPart(least), FrequencyPart(most), FrequencyPart(governor)}
	case text == "" || slices.Contains(governors, FrequencyPart(text)):
		return Frequency{Governor: FrequencyPart(text)}
	}
	return Frequency{Max: FrequencyPart(text), Governor: "UserSpace"}
}

// Text is p as squeue and sacct show it, as in "2.40G".
func (p FrequencyPart) Text() string {
	size, err := strconv.ParseFloat(string(p), 64)
	switch {
	case p == "":
		return "Unknown"
	case err != nil || size == 0:
		return string(p)
	}
	units := "KMGTP"
	for size >= 1000 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 2, 64), ".00") + units[:1]
}

// Code is Slurm's number for p.
func (p FrequencyPart) Code() int64 {
	const named, firstGovernor = 1 << 31, 1 << 22
	if i := slices.Index(speeds, p); i >= 0 {
		return named | int64(i+1)
	}
	if i := slices.Index(governors, p); i >= 0 {
		return named | firstGovernor<<i
	}
	kilohertz, _ := strconv.ParseInt(string(p), 10, 64) // An empty part is 0.
	return kilohertz
}
