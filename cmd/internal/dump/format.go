package dump

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/tree"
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
