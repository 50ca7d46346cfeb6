package cluster

import (
	"testing"
	"time"

	"sloop/compat/job"
)

func TestReservationsRepeat(t *testing.T) {
	// The first of January 2027 is a Friday.
	at := func(day, hour, minute int) job.Time {
		return job.TimeOf(time.Date(2027, 1, day, hour, minute, 0, 0, time.Local))
	}
	for _, test := range []struct {
		flag      string
		now, want job.Time
	}{
		{"MAINT", at(9, 0, 0), at(1, 9, 0)},
		{"DAILY", at(1, 9, 29), at(1, 9, 0)},
		{"DAILY", at(1, 9, 30), at(2, 9, 0)},
		{"DAILY", at(400, 9, 10), at(400, 9, 0)},
		{"HOURLY", at(1, 11, 29), at(1, 11, 0)},
		{"HOURLY", at(1, 11, 30), at(1, 12, 0)},
		{"WEEKDAY", at(1, 10, 0), at(4, 9, 0)},
		{"WEEKEND", at(3, 10, 0), at(9, 9, 0)},
		{"WEEKLY", at(8, 10, 0), at(15, 9, 0)},
	} {
		r := Reservation{Start: at(1, 9, 0), End: at(1, 9, 30), Flags: []string{test.flag}}.At(test.now)
		if r.Start != test.want || r.End != test.want.Add(30*job.Minute) {
			t.Errorf("%s at %v: from %v to %v, want from %v", test.flag, test.now.Time(), r.Start.Time(), r.End.Time(), test.want.Time())
		}
	}
}
