package job

import (
	"math"
	"syscall"
	"time"
)

// Time is a moment, in milliseconds since 1970. Zero means unknown.
type Time int64

// TimeOf converts t.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// Time converts t, in the local zone.
func (t Time) Time() time.Time { return time.UnixMilli(int64(t)) }

// Unix is t in seconds.
func (t Time) Unix() int64 { return int64(t) / 1000 }

// Whole drops the fraction of a second, which Slurm does not keep.
func (t Time) Whole() Time { return t - t%1000 }

// Add returns the moment s after t.
func (t Time) Add(s Span) Time { return t + Time(s) }

// Sub returns the time from earlier to t.
func (t Time) Sub(earlier Time) Span { return Span(t - earlier) }

// Span is a length of time, in milliseconds.
type Span int64

// Common spans.
const (
	Second Span = 1000
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// SpanOf converts d.
func SpanOf(d time.Duration) Span { return Span(d.Milliseconds()) }

// Duration converts s, stopping at the longest time.Duration.
func (s Span) Duration() time.Duration {
	return time.Duration(min(s, math.MaxInt64/Span(time.Millisecond))) * time.Millisecond
}

// Seconds is s in whole seconds.
func (s Span) Seconds() int64 { return int64(s / Second) }

// Whole drops the fraction of a second.
func (s Span) Whole() Span { return s - s%Second }

// Minutes is a time limit. Zero means that none was given.
type Minutes uint32

// Unlimited is the limit that never runs out.
const Unlimited Minutes = math.MaxUint32

// Finite reports whether m is given and can run out.
func (m Minutes) Finite() bool { return m != 0 && m != Unlimited }

// Span converts a finite limit.
func (m Minutes) Span() Span { return Span(m) * Minute }

// Megabytes is an amount of memory or disk, in Slurm's unit of 2^20 bytes.
type Megabytes int64

// Bytes converts m.
func (m Megabytes) Bytes() int64 { return int64(m) << 20 }

// Exit is how a process ended: a code, or else a signal. It is laid out as a
// wait status, so that the greater of two is the one that Slurm calls worse.
type Exit uint16

// ExitCode is the end of a process that returned code.
func ExitCode(code int) Exit { return Exit(code&0xff) << 8 }

// KilledBy is the end of a process that a signal killed.
func KilledBy(signal syscall.Signal) Exit { return Exit(signal & 0x7f) }

// Code is the exit code, or 0 after a signal.
func (e Exit) Code() int { return int(e >> 8) }

// Signal is the fatal signal, or 0.
func (e Exit) Signal() syscall.Signal { return syscall.Signal(e & 0x7f) }

// ShellStatus is e as a shell reports it.
func (e Exit) ShellStatus() int {
	if e.Signal() != 0 {
		return 128 + int(e.Signal())
	}
	return e.Code()
}
