// Package dump owns the documents that --json and --yaml print, in the shapes of
// Slurm's data parsers v0.0.42 to v0.0.45: their keys, and the values behind them.
//
// The methods of Document keep Slurm's order of keys, and so only roughly have a theme.
package dump

import (
	"os/user"
	"strings"

	"sloop/compat/job"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// Document is being printed.
type Document struct {
	*tree.Writer
	version          version
	cluster          *cluster.Cluster
	now              job.Time
	errors, warnings []Problem
	nowhere          *Document
}

// since returns d, or for a version that lacks the key in hand, a document that goes nowhere.
func (d *Document) since(first version) *Document { return d.onlyIf(d.version >= first) }

// before is since for a key that later versions have dropped.
func (d *Document) before(dropped version) *Document { return d.onlyIf(d.version < dropped) }

func (d *Document) onlyIf(present bool) *Document {
	if present {
		return d
	}
	if d.nowhere == nil {
		d.nowhere = &Document{Writer: tree.Discard(), version: d.version, cluster: d.cluster}
	}
	return d.nowhere
}

// warnIfNone adds the warning that Slurm gives for an empty list.
func (d *Document) warnIfNone(count int, warning string) {
	if count == 0 {
		d.warnings = append(d.warnings, Problem{Description: warning})
	}
}

// origin is a command, or else a plugin of slurmrestd's and its client.
type origin struct {
	command            []string
	kind, name, source string
}

func (d *Document) meta(from origin) {
	d.Text("meta.plugin.type", from.kind)
	d.Text("meta.plugin.name", from.name)
	d.Text("meta.plugin.data_parser", d.version.plugin())
	d.Text("meta.plugin.accounting_storage", "accounting_storage/slurmdbd")
	var userName, groupName string
	if me, err := user.Current(); err == nil {
		userName = me.Username
		if group, err := user.LookupGroupId(me.Gid); err == nil {
			groupName = group.Name
		}
	}
	d.Text("meta.client.source", from.source)
	d.Text("meta.client.user", userName)
	d.Text("meta.client.group", groupName)
	d.Words("meta.command", from.command...)
	version := strings.Split(d.cluster.Slurm.String(), ".")
	d.Text("meta.slurm.version.major", version[0])
	d.Text("meta.slurm.version.micro", version[2])
	d.Text("meta.slurm.version.minor", version[1])
	d.Text("meta.slurm.release", d.cluster.Slurm.String())
	d.Text("meta.slurm.cluster", d.cluster.Name)
	d.problems()
}

func (d *Document) problems() {
	tree.Each(d.Writer, "errors", d.errors, func(p Problem) {
		d.Text("description", p.Description)
		d.count("error_number", p.Number)
		d.Text("error", string(p.Code))
		d.Text("source", p.Source)
	})
	tree.Each(d.Writer, "warnings", d.warnings, func(p Problem) {
		d.Text("description", p.Description)
		d.Text("source", p.Source)
	})
}
