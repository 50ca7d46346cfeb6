package dump

import (
	"strings"

	"sloop/compat/job"
	"sloop/compat/jobtext"
	"sloop/compat/unit"
)

// number writes a number that may be missing or unlimited.
func (d *Document) number(path string, n int64, set, infinite bool) {
	d.Object(path, func() {
		d.Bool("set", set)
		d.Bool("infinite", infinite)
		d.Int("number", n)
	})
}

func (d *Document) given(path string, n int64) { d.number(path, n, true, false) }

func (d *Document) givenIf(path string, n int64, set bool) {
	if !set {
		n = 0
	}
	d.number(path, n, set, false)
}

// optional takes 0 as missing, and bound takes it as unlimited.
func (d *Document) optional(path string, n int64) { d.number(path, n, n != 0, false) }

func (d *Document) bound(path string, n int64) { d.number(path, n, n != 0, n == 0) }

func (d *Document) missing(paths ...string) {
	for _, path := range paths {
		d.optional(path, 0)
	}
}

func (d *Document) zero(paths ...string) {
	for _, path := range paths {
		d.Int(path, 0)
	}
}

func (d *Document) count(path string, n int) { d.Int(path, int64(n)) }

func (d *Document) moment(path string, t job.Time) { d.given(path, t.Unix()) }

func (d *Document) limit(path string, limit job.Minutes) {
	if limit == job.Unlimited {
		d.bound(path, 0)
	} else {
		d.optional(path, int64(limit))
	}
}

func (d *Document) exit(path string, exit job.Exit) { d.exitIf(path, exit, true) }

func (d *Document) exitIf(path string, exit job.Exit, known bool) {
	status, name := "SUCCESS", ""
	switch {
	case !known:
		status, exit = "PENDING", 0
	case exit.Signal() != 0:
		status, name = "SIGNALED", unit.SignalName(exit.Signal())
	case exit != 0:
		status = "ERROR"
	}
	d.Object(path, func() {
		d.Words("status", status)
		d.givenIf("return_code", int64(exit.Code()), known && exit.Signal() == 0)
		d.optional("signal.id", int64(exit.Signal()))
		d.Text("signal.name", name)
	})
}

// flags writes those of the names that hold.
func (d *Document) flags(path string, flags ...flag) {
	d.List(path, func() {
		for _, f := range flags {
			if f.holds {
				d.Text("", f.name)
			}
		}
	})
}

type flag struct {
	name  string
	holds bool
}

func (d *Document) joined(path string, names []string) { d.Text(path, strings.Join(names, ",")) }

func (d *Document) frequency(path string, part jobtext.FrequencyPart) {
	d.givenIf(path, part.Code(), part != "")
}

func (d *Document) empty(path string) { d.Object(path, func() {}) }
