package option

import (
	"strings"

	"sloop/compat/job"
)

// setCPUFrequency reads SPEED, GOVERNOR or MIN-MAX:GOVERNOR.
func (o *Options) setCPUFrequency(text string) error {
	const governors = "Conservative OnDemand Performance PowerSave SchedUtil UserSpace"
	if governor := spelled(text, governors); governor != "" {
		o.note(job.NoteCPUFreq, governor)
		return nil
	}
	mistake := rejected("Invalid --cpu-freq argument")
	list, governor, governed := strings.Cut(text, ":")
	speeds := strings.SplitN(list, "-", 2)
	for i, speed := range speeds {
		if isNumber(speed) {
			continue
		}
		if speeds[i] = spelled(speed, "Low Medium High Highm1"); speeds[i] == "" {
			return mistake.after(Failure, "unrecognized --cpu-freq argument \"%s\"", speed)
		}
	}
	switch governor = spelled(governor, governors); {
	case len(speeds) > 1 && !governed:
		return mistake.after(Failure, "You must explicitly choose a governor when defining a range. "+
			"Please specify only one value for the desired frequency (p1) or choose a specific governor (p3).")
	case governed && (len(speeds) == 1 || governor == ""):
		return mistake
	}
	o.note(job.NoteCPUFreq, strings.TrimSuffix(strings.Join(speeds, "-")+":"+governor, ":"))
	return nil
}

func (o *Options) setGPUFrequency(text string) error {
	for _, item := range commaList(text) {
		speed := item[strings.IndexByte(item, '=')+1:]
		if !isNumber(speed) && !among(speed, "low medium high highm1 verbose") {
			return rejected("Invalid --gpu-freq argument: gpu:%s", text)
		}
	}
	o.note(job.NoteTRESFreq, "gpu:"+text)
	return nil
}
