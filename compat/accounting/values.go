package accounting

import (
	"cmp"
	"slices"
	"strconv"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/report"
	"sloop/compat/unit"
)

type value = func([]byte, Row) []byte

// only leaves a value blank in the rows that do not have it.
func only(has func(Row) bool, show value) value {
	return func(b []byte, r Row) []byte {
		if !has(r) {
			return b
		}
		return show(b, r)
	}
}

func ofJob(show value) value  { return only(func(r Row) bool { return r.Step == nil }, show) }
func ofStep(show value) value { return only(func(r Row) bool { return r.Step != nil }, show) }

func ofNumberedStep(show value) value {
	return only(func(r Row) bool { return r.Step.ID.Numbered() }, show)
}

func jobText(get func(*job.Job) string) value {
	return func(b []byte, r Row) []byte {
		if r.Step != nil {
			return b
		}
		return append(b, get(r.Job)...)
	}
}

func date(get func(Row) job.Time) value {
	return func(b []byte, r Row) []byte { return r.View.Dates.Append(b, get(r)) }
}

func duration(get func(Row) job.Span) value {
	return func(b []byte, r Row) []byte {
		if span := get(r); span >= 0 {
			return unit.AppendSpan(b, span)
		}
		return append(b, "INVALID"...)
	}
}

func seconds(get func(Row) job.Span) value {
	return func(b []byte, r Row) []byte { return report.AppendNumber(b, get(r).Seconds()) }
}

func appendID(b []byte, r Row) []byte {
	if r.View.Live { // sstat knows nothing of arrays and components
		return appendRawID(b, r)
	}
	return appendStep(jobtext.AppendID(b, r.Job, r.View.Tasks), r)
}

func appendRawID(b []byte, r Row) []byte { return appendStep(report.AppendNumber(b, r.ID), r) }

func appendStep(b []byte, r Row) []byte {
	if r.Step == nil {
		return b
	}
	return jobtext.AppendStepID(b, r.Step)
}

func name(r Row) string {
	if r.Step != nil {
		return r.Step.Name
	}
	return cmp.Or(r.Name, "allocation")
}

func submitLine(r Row) string {
	if r.Step != nil {
		return r.Step.SubmitLine
	}
	return r.SubmitLine
}

func submitted(r Row) job.Time {
	if r.Step != nil {
		return r.Start()
	}
	return r.SubmitTime
}

func appendStart(b []byte, r Row) []byte {
	if r.Start() == 0 && r.End() != 0 {
		return append(b, "None"...)
	}
	return r.View.Dates.Append(b, r.Start())
}

func appendPriority(b []byte, r Row) []byte {
	if priority, ok := Priority(r.Job); ok {
		return report.AppendNumber(b, priority)
	}
	return b
}

func appendState(b []byte, r Row) []byte {
	b = append(b, r.Status()...)
	if uid, ok := r.Canceller(); ok {
		return report.AppendNumber(append(b, " by "...), uid)
	}
	return b
}

func cpuCount(r Row) int { return r.Held().CPUs }

func cpuTime(r Row) job.Span { return r.Elapsed() * job.Span(cpuCount(r)) }

func plannedCPU(r Row) job.Span { return r.Planned() * job.Span(r.Asked.CPUs) }

func appendHeld(b []byte, r Row) []byte { return r.Held().AppendSorted(b, r.View.Units) }

func appendAskedMemory(b []byte, r Row) []byte {
	return r.View.Units.Append(b, float64(r.Asked.Memory), unit.Mega)
}

// appendAskedNodes heeds --units, as Slurm does for no other count.
func appendAskedNodes(b []byte, r Row) []byte {
	if r.View.Units.Scale == unit.One {
		return report.AppendNumber(b, r.asked().Nodes)
	}
	return r.View.Units.Append(b, float64(r.asked().Nodes), unit.One)
}

// ReservationID numbers the job's reservation, or is 0.
func (r Row) ReservationID() int {
	return slices.Index(r.View.Site.Reservations, jobtext.Reservation(r.Job)) + 1
}

func appendReservationID(b []byte, r Row) []byte {
	if jobtext.Reservation(r.Job) == "" {
		return b
	}
	return report.AppendNumber(b, r.ReservationID())
}

func timeLimit(format func(job.Minutes) string) value {
	return func(b []byte, r Row) []byte {
		switch {
		case r.Step != nil && r.Step.TimeLimit.Finite():
			return append(b, format(r.Step.TimeLimit)...)
		case r.Step != nil:
			return b
		case HasPartitionLimit(r.Job):
			return append(b, "Partition_Limit"...)
		case !r.TimeLimit.Finite():
			return append(b, "UNLIMITED"...)
		}
		return append(b, format(r.TimeLimit)...)
	}
}

func minutes(limit job.Minutes) string { return strconv.FormatUint(uint64(limit), 10) }

// frequency shows one part of what a step asked of --cpu-freq. A job's row has none.
func frequency(part func(jobtext.Frequency) jobtext.FrequencyPart) value {
	return func(b []byte, r Row) []byte {
		var asked jobtext.Frequency
		if r.Step != nil {
			asked = jobtext.StepFrequency(r.Step)
		}
		return append(b, part(asked).Text()...)
	}
}

func appendOutcome(b []byte, r Row) []byte {
	if r.Lost() {
		return b
	}
	return jobtext.AppendExit(b, r.Outcome())
}

func appendPIDs(b []byte, r Row) []byte {
	for i, pid := range r.Step.PIDs {
		if i > 0 {
			b = append(b, ',')
		}
		b = report.AppendNumber(b, pid)
	}
	return b
}
