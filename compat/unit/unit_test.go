package unit

import (
	"math/rand/v2"
	"strconv"
	"syscall"
	"testing"
	"time"

	"sloop/compat/job"
)

const refused = "refused"

func expect(t *testing.T, cases map[string]string, convert func(string) (string, bool)) {
	t.Helper()
	for text, want := range cases {
		got, ok := convert(text)
		if !ok {
			got = refused
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	expect(t, map[string]string{
		"5": "00:05:00", "0:01": "00:01:00", "1:90": "00:03:00", "100:00:00": "4-04:00:00", "1-": "1-00:00:00", "2-3:04": "2-03:04:00",
		"1-02:03:04": "1-02:04:00", "0": "UNLIMITED", "infinite": "UNLIMITED", "-1": "UNLIMITED", "99999-0": "UNLIMITED",
		"": refused, "1h": refused, "10:": refused, "1-:5": refused, "1:2:3:4": refused, "1-2-3": refused, "+5": refused, "-5": refused,
	}, func(text string) (string, bool) {
		limit, ok := ParseLimit(text)
		return Limit(limit), ok
	})
}

func TestSpansReadBackInBothForms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		span := job.Span(random.Int64N(1<<random.IntN(28)+1)) * job.Second
		for _, text := range []string{Span(span), string(AppendShortSpan([]byte("x"), span)[1:])} {
			if got, ok := ParseSpan(text); !ok || got != span {
				t.Fatalf("%d came back from %q as %d", span, text, got)
			}
		}
	}
	if got := string(AppendCPUTime(nil, 61*job.Second+45)); got != "01:01.045" {
		t.Errorf("got %q", got)
	}
}

func TestSizes(t *testing.T) {
	expect(t, map[string]string{
		"100": "100M", "1536mb": "1.50G", "8000": "8000M", "1025k": "2M", "2Gb": "2G", "1T": "1T", "0G": "0",
		"": refused, "1.5G": refused, "2GiB": refused, "-1": refused, "100B": refused, "9999999999999999T": refused,
	}, func(text string) (string, bool) {
		size, ok := ParseMegabytes(text)
		return Memory(size), ok
	})
	expect(t, map[string]string{"3": "3", "2k": "2048", "2KB": "2000", "1MiB": "1048576", "2x": refused, "k": refused}, func(text string) (string, bool) {
		n, ok := ParseCount(text)
		return strconv.FormatInt(n, 10), ok
	})
	if got := string(AppendIn(append(AppendRounded(nil, 1500, Mega), ' '), 512, Mega, Giga)); got != "1.46G 0.50G" {
		t.Errorf("got %q", got)
	}
}

func TestSignals(t *testing.T) {
	expect(t, map[string]string{"usr1": "USR1", "SIGTERM": "TERM", "9": "KILL", "99": "99", "WINCH": refused, "0": refused, "9x": refused},
		func(text string) (string, bool) {
			signal, ok := ParseSignal(text)
			return SignalName(signal), ok
		})
	if got := SignalName(syscall.SIGSEGV); got != "11" {
		t.Errorf("got %q", got)
	}
}

var now = time.Date(2030, time.June, 12, 14, 30, 20, 0, time.FixedZone("EST", -5*3600))

func TestDates(t *testing.T) {
	format, _ := NewDateFormat("", now)
	in := func(direction Direction) func(string) (string, bool) {
		return func(text string) (string, bool) {
			moment, err := ParseDate(text, now, direction)
			if err != nil {
				return err.Error(), true
			}
			return format.Format(moment), true
		}
	}
	expect(t, map[string]string{
		"2035-03-04T05:06:07": "2035-03-04T05:06:07", "030435": "2035-03-04T00:00:00", "03/04": "2031-03-04T00:00:00",
		"4:07pm": "2030-06-12T16:07:00", "12:00AM": "2030-06-13T00:00:00", "14:30:59": "2030-06-13T14:30:59",
		"tomorrow noon": "2030-06-13T12:00:00", "now-2weeks": "2030-05-29T14:30:20", "uts2000000000": "2033-05-17T22:33:20", "": "Unknown",
		"now+1h": "Invalid time specification (pos=4): now+1h", "2035-13-01": "Invalid time specification (pos=5): 2035-13-01",
	}, in(Future))
	expect(t, map[string]string{"noon": "2030-06-12T12:00:00", "12/01": "2029-12-01T00:00:00"}, in(Past))
}

func TestDateFormats(t *testing.T) {
	expect(t, map[string]string{
		"standard": "2030-06-13T09:30:20", "relative": "Tomorr 09:30", "%a %-d %^b %_H|%5S|%j %z%%%Q": "Thu 13 JUN  9|00020|164 -0500%%Q",
		"%s": "1907591420", "iso": refused,
	}, func(setting string) (string, bool) {
		format, err := NewDateFormat(setting, now)
		return format.Format(job.TimeOf(now.Add(19 * time.Hour))), err == nil
	})
}

func FuzzQuantities(f *testing.F) {
	for _, seed := range []string{"1-02:03:04", "now+5minutes", "12/31/99 11:59 pm", "2GB", "%-10E"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		span, isSpan := ParseSpan(text)
		size, isSize := ParseMegabytes(text)
		count, isCount := ParseCount(text)
		if isSpan && span < 0 || isSize && size < 0 || isCount && count < 0 {
			t.Errorf("%q is negative", text)
		}
		_, _ = ParseDate(text, now, Future)
		ParseSignal(text)
		Strftime(nil, text, now)
	})
}
