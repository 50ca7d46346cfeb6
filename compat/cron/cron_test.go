package cron

import (
	"testing"
	"time"
)

func TestNext(t *testing.T) {
	sunday := time.Date(2027, 1, 3, 4, 43, 30, 0, time.UTC)
	for text, want := range map[string]string{
		"* * * * *": "2027-01-03 04:44", "43 4 * * *": "2027-01-04 04:43", "@hourly": "2027-01-03 05:00", "@weekly": "2027-01-10 00:00",
		"0 0 13 * 5": "2027-01-08 00:00", "0 0 * * 7": "2027-01-10 00:00", "*/20 3 * * MON-fri": "2027-01-04 03:00", "0 0 29 feb *": "2028-02-29 00:00",
	} {
		s, err := Parse(text)
		if got := s.Next(sunday).Format("2006-01-02 15:04"); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
		if again, err := Parse(s.String()); err != nil || again != s {
			t.Errorf("%s does not read back from %s", text, s)
		}
	}
}

func TestAShortDayHasItsFirstMinute(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip(err)
	}
	s, _ := Parse("0 0 29 3 *")
	if got := s.Next(time.Date(2027, 3, 28, 0, 30, 0, 0, zone)).Format("2006-01-02 15:04"); got != "2027-03-29 00:00" {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsNoSchedule(t *testing.T) {
	for _, text := range []string{"", "* * * *", "61 * * * *", "5/20 * * * *", "*/0 * * * *", "5-1 * * * *", "0 0 31 2 *", "@reboot", "1,,2 * * * *", "0 0 0 * *"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestATableFillsInItsOwnVariables(t *testing.T) {
	entries, err := ReadTable("\ufeffX = 'a b'\r\n#SCRON -t 5\r\n\r\n*\t* * * * A=1 echo  $X $XY ${X} $$\r\n@daily true")
	if err != nil || len(entries) != 2 || entries[0].Command != "A=1 echo  a b $XY ${X} $$" || entries[0].First != 2 || entries[0].Last != 4 || entries[1].Options != nil {
		t.Errorf("got %+v, %v", entries, err)
	}
}
