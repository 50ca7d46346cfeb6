package option

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"sloop/compat/job"
)

// abbreviation is a word, and as much of it as must be typed. Slurm reads no further.
type abbreviation struct{ word, start string }

// findAbbreviated returns the index of the first word that text begins as, or -1.
func findAbbreviated(text string, words []abbreviation) int {
	text = strings.ToLower(text)
	return slices.IndexFunc(words, func(a abbreviation) bool { return strings.HasPrefix(text, a.start) })
}

// userSpace is the governor that holds one speed.
const userSpace = "UserSpace"

// governors begins with the allowedGovernors that Slurm allows unless it is configured otherwise.
var governors = []abbreviation{
	{"OnDemand", "onde"}, {"Performance", "perf"}, {userSpace, "user"},
	{"Conservative", "co"}, {"PowerSave", "pow"}, {"SchedUtil", "sche"},
}

const allowedGovernors = 3

var speedWords = []abbreviation{{"Low", "lo"}, {"Medium", "med"}, {"Highm1", "highm1"}, {"Highm1", "him1"}, {"High", "hi"}}

// speed is a clock speed. Slurm ranks the named ones above every number.
type speed struct {
	text string
	rank int64
}

// ErrFrequency refuses a value of --cpu-freq.
const ErrFrequency job.Code = "Invalid --cpu-freq argument"

// BadFrequency is ErrFrequency as the commands report it, after the problem if there is one.
func BadFrequency(problem string) error {
	mistake := rejected("%s", ErrFrequency)
	if problem == "" {
		return mistake
	}
	return mistake.after(Failure, "%s", problem)
}

func (o *Options) setCPUFrequency(text string) error {
	frequency, problem := parseCPUFrequency(text)
	switch {
	case frequency == "":
		return BadFrequency(problem)
	case problem != "":
		o.needSite("cpu-freq", job.Refusal{Code: ErrFrequency, Details: []string{problem}})
	}
	o.note(job.NoteCPUFreq, frequency)
	return nil
}

// parseCPUFrequency reads SPEED, GOVERNOR or MIN-MAX:GOVERNOR. For a bad value it
// returns no frequency, and the problem if Slurm names one. For one that a site must allow, it returns both.
func parseCPUFrequency(text string) (frequency, problem string) {
	list, name, governed := strings.Cut(text, ":")
	if findAbbreviated(text, governors) >= 0 {
		list, name, governed = "", text, true
	}
	governor := findAbbreviated(name, governors)
	if list != "" {
		frequency, problem = parseSpeeds(list)
		if frequency == "" {
			return "", problem
		}
	}
	ranged := strings.Contains(frequency, "-")
	switch {
	case !governed && ranged:
		return "", "You must explicitly choose a governor when defining a range. " +
			"Please specify only one value for the desired frequency (p1) or choose a specific governor (p3)."
	case !governed:
		return frequency, ""
	case governor < 0:
		return "", "illegal governor: " + name + " on --cpu-freq"
	case governors[governor].word == userSpace && ranged:
		return "", "userspace governor does not support a range. " +
			"Please specify only one value for the desired frequency (p1) or choose a different governor."
	case governors[governor].word == userSpace:
		return cmp.Or(frequency, userSpace), ""
	case list != "" && !ranged:
		return "", "gov on cpu-frec (" + name + ") illegal without max"
	case governor >= allowedGovernors:
		problem = "governor of " + text + " is not allowed in slurm.conf"
	}
	return strings.TrimPrefix(frequency+":"+governors[governor].word, ":"), problem
}

// parseSpeeds reads SPEED or MIN-MAX, with the results of parseCPUFrequency.
func parseSpeeds(list string) (frequency, problem string) {
	first, second, ranged := strings.Cut(list, "-")
	least, problem := parseSpeed(first)
	if least.text == "" || !ranged {
		return least.text, problem
	}
	most, problem := parseSpeed(second)
	switch {
	case most.text == "":
		return "", problem
	case most.rank < least.rank:
		return "", "min cpu-frec (" + first + ") must be < max cpu-freq (" + second + ")"
	}
	return least.text + "-" + most.text, ""
}

func parseSpeed(text string) (s speed, problem string) {
	if i := findAbbreviated(text, speedWords); i >= 0 {
		rank := slices.Index([]string{"Low", "Medium", "High", "Highm1"}, speedWords[i].word)
		return speed{speedWords[i].word, math.MaxUint32 + int64(rank)}, ""
	}
	switch kilohertz, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 32); {
	case err != nil:
		return s, `unrecognized --cpu-freq argument "` + text + `"`
	case kilohertz > 0:
		s = speed{strconv.FormatUint(kilohertz, 10), int64(kilohertz)}
	}
	return s, ""
}

func (o *Options) setGPUFrequency(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		value := strings.TrimPrefix(item, "memory=")
		if item != "verbose" && !isNumber(value) && !slices.Contains([]string{"low", "medium", "high", "highm1"}, value) {
			return rejected("Invalid --gpu-freq argument: gpu:%s", text)
		}
	}
	o.note(job.NoteTRESFreq, "gpu:"+text)
	return nil
}
