package cluster

import (
	"slices"
	"time"

	"sloop/compat/job"
)

// Has reports whether r has the flag, by Slurm's name for it.
func (r Reservation) Has(flag string) bool { return slices.Contains(r.Flags, flag) }

// At returns the first occurrence of r that ends after now. That is r itself, unless
// it repeats and its first occurrence is over.
func (r Reservation) At(now job.Time) Reservation {
	if r.End > now {
		return r
	}
	length := r.End.Sub(r.Start)
	if start, repeats := r.startAfter(now.Add(-length)); repeats {
		r.Start, r.End = start, start.Add(length)
	}
	return r
}

// startAfter is the first time after t at which r begins again. The days keep to the
// local clock.
func (r Reservation) startAfter(t job.Time) (start job.Time, repeats bool) {
	if r.Has("HOURLY") {
		return r.Start.Add((t.Sub(r.Start)/job.Hour + 1) * job.Hour), true
	}
	if !r.Has("DAILY") && !r.Has("WEEKDAY") && !r.Has("WEEKEND") && !r.Has("WEEKLY") {
		return 0, false
	}
	first := r.Start.Time()
	// A change of the clocks can put the day before t's in play, and a week holds every kind of day.
	from := max(1, int(t.Sub(r.Start)/job.Day)-1)
	for days := from; days < from+10; days++ {
		if day := first.AddDate(0, 0, days); job.TimeOf(day) > t && r.recursOn(day.Weekday()) {
			return job.TimeOf(day), true
		}
	}
	return 0, false
}

func (r Reservation) recursOn(day time.Weekday) bool {
	weekend := day == time.Saturday || day == time.Sunday
	return r.Has("DAILY") || r.Has("WEEKDAY") && !weekend || r.Has("WEEKEND") && weekend ||
		r.Has("WEEKLY") && day == r.Start.Time().Weekday()
}

// ReservationsAt returns the present or next occurrence of each reservation that is not over.
func (c *Cluster) ReservationsAt(now job.Time) []Reservation {
	var live []Reservation
	for _, r := range c.Reservations {
		r = r.At(now)
		if r.End > now {
			live = append(live, r)
		}
	}
	return live
}

// Meets reports whether r and other ever hold at the same time, from now on.
func (r Reservation) Meets(other Reservation, now job.Time) bool {
	const longestPeriod = 15 * job.Day // a week, which a change of the clocks may stretch
	for t, first := max(now, r.Start, other.Start), max(now, r.Start, other.Start); t < first.Add(longestPeriod); {
		a, b := r.At(t), other.At(t)
		if a.End <= t || b.End <= t {
			break
		}
		if a.Start < b.End && b.Start < a.End {
			return true
		}
		t = max(a.Start, b.Start)
	}
	return false
}
