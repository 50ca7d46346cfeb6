// Package dump owns the documents that --json and --yaml print, in the shape of
// Slurm's data parser v0.0.45: their keys, and the values behind them.
package dump

import (
	"fmt"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/tree"
	"sloop/compat/unit"
	"sloop/spool/cluster"
)

const (
	parser  = "data_parser/"
	current = "v0.0.45"
)

var versions = []string{"v0.0.42", "v0.0.43", "v0.0.44", current}

// The help of the two options, whose optional value is the version.
const (
	JSONHelp = "print JSON, in the shape of Slurm's data parser " + current
	YAMLHelp = "print YAML, in the same shape"
)

// Format is the choice of --json or --yaml. Its zero value is neither.
type Format struct {
	syntax  tree.Syntax
	version string
}

// SetJSON takes the value of --json, which SLURM_JSON=compact puts on one line.
func (f *Format) SetJSON(version string) error {
	if strings.EqualFold(os.Getenv("SLURM_JSON"), "compact") {
		return f.set(tree.CompactJSON, version)
	}
	return f.set(tree.JSON, version)
}

// SetYAML takes the value of --yaml.
func (f *Format) SetYAML(version string) error { return f.set(tree.YAML, version) }

func (f *Format) set(syntax tree.Syntax, version string) error {
	*f = Format{syntax, strings.TrimPrefix(version, parser)}
	if f.version == "" || f.version == "latest" {
		f.version = current
	}
	if f.version != "list" && !slices.Contains(versions, f.version) {
		return fmt.Errorf("load_plugins: unable to find plugin: %s%s", parser, f.version)
	}
	return nil
}

// Wanted reports whether either option was given.
func (f Format) Wanted() bool { return f.syntax != 0 }

// Print prints a document on a cluster. Its body calls one method of Document.
func (f Format) Print(call *cli.Call, c *cluster.Cluster, body func(*Document)) {
	if f.version == "list" {
		call.Sayf("Possible data_parser plugins:")
		call.Printf("%s%s\n", parser, strings.Join(versions, "\n"+parser))
		return
	}
	tree.Write(call.Out, f.syntax, func(w *tree.Writer) {
		d := &Document{Writer: w, cluster: c, now: job.TimeOf(time.Now())}
		if f.version != current {
			d.warnings = append(d.warnings, "sloop prints the shape of "+current+", and not of "+f.version)
		}
		body(d)
		d.meta(call)
	})
}

// Document is being printed.
type Document struct {
	*tree.Writer
	cluster  *cluster.Cluster
	now      job.Time
	warnings []string
}

// warnIfNone adds the warning that Slurm gives for an empty list.
func (d *Document) warnIfNone(count int, warning string) {
	if count == 0 {
		d.warnings = append(d.warnings, warning)
	}
}

func (d *Document) meta(call *cli.Call) {
	d.Blank("meta.plugin.type", "meta.plugin.name")
	d.Text("meta.plugin.data_parser", parser+current)
	d.Text("meta.plugin.accounting_storage", "accounting_storage/slurmdbd")
	var userName, groupName string
	if me, err := user.Current(); err == nil {
		userName = me.Username
		if group, err := user.LookupGroupId(me.Gid); err == nil {
			groupName = group.Name
		}
	}
	d.Blank("meta.client.source")
	d.Text("meta.client.user", userName)
	d.Text("meta.client.group", groupName)
	d.Words("meta.command", append([]string{call.Name}, call.Args...)...)
	version := strings.Split(cli.SlurmVersion, ".")
	d.Text("meta.slurm.version.major", version[0])
	d.Text("meta.slurm.version.micro", version[2])
	d.Text("meta.slurm.version.minor", version[1])
	d.Text("meta.slurm.release", cli.SlurmVersion)
	d.Text("meta.slurm.cluster", d.cluster.Name)
	d.Words("errors")
	tree.Each(d.Writer, "warnings", d.warnings, func(warning string) {
		d.Text("description", warning)
		d.Blank("source")
	})
}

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
func (d *Document) bound(path string, n int64)    { d.number(path, n, n != 0, n == 0) }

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

func (d *Document) exit(path string, exit job.Exit) {
	status, name := "SUCCESS", ""
	if exit.Signal() != 0 {
		status, name = "SIGNALED", unit.SignalName(exit.Signal())
	} else if exit != 0 {
		status = "ERROR"
	}
	d.Object(path, func() {
		d.Words("status", status)
		d.number("return_code", int64(exit.Code()), exit.Signal() == 0, false)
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
