package dump

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"sloop/cmd/internal/cli"
	"sloop/compat/job"
	"sloop/compat/tree"
	"sloop/spool/cluster"
)

// version is the last number of a data parser's version, as in v0.0.45.
type version int

// The versions whose shapes differ.
const (
	v42 version = 42 + iota
	v43
	v44
	v45
)

// newest is the default of the cluster's Slurm, or else the oldest shape that there is here.
func newest() version { return max(v42, version(cli.SlurmVersion().DataParser())) }

const pluginPrefix = "data_parser/"

func (v version) plugin() string { return pluginPrefix + "v0.0." + strconv.Itoa(int(v)) }

// The help of the two options, whose optional value is the version.
const (
	JSONHelp = "print JSON, in the shape of Slurm's data parser v0.0.45, or of one back to v0.0.42"
	YAMLHelp = "print YAML, in the same shape"
)

// Format is the choice of --json or --yaml. Its zero value is neither.
type Format struct {
	syntax tree.Syntax
	// version is 0 where the list of versions was asked for.
	version version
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

func (f *Format) set(syntax tree.Syntax, name string) error {
	f.syntax, name = syntax, strings.TrimPrefix(name, pluginPrefix)
	switch name {
	case "list":
		f.version = 0
		return nil
	case "", "latest":
		f.version = newest()
		return nil
	}
	for f.version = v42; f.version <= newest(); f.version++ {
		if f.version.plugin() == pluginPrefix+name {
			return nil
		}
	}
	media := "application/json"
	if syntax == tree.YAML {
		media = "application/x-yaml"
	}
	return fmt.Errorf("load_plugins: unable to find plugin: %s%s\n"+
		"data_parser_g_new: failure loading plugins: Plugin has invalid format or unable to be loaded\n"+
		"%s output not supported by %s", pluginPrefix, name, media, newest().plugin())
}

// Wanted reports whether either option was given.
func (f Format) Wanted() bool { return f.syntax != 0 }

// Print prints a document on a cluster. Its body calls one method of Document.
func (f Format) Print(call *cli.Call, c *cluster.Cluster, body func(*Document)) {
	if reply, ok := call.Embedder.(*Reply); ok {
		reply.On(c)
		body(reply.Document)
		return
	}
	if f.version == 0 {
		call.Sayf("Possible data_parser plugins:")
		for v := v42; v <= newest(); v++ {
			call.Printf("%s\n", v.plugin())
		}
		return
	}
	tree.Write(call.Out, f.syntax, func(w *tree.Writer) {
		d := &Document{Writer: w, version: f.version, cluster: c, now: job.TimeOf(time.Now())}
		body(d)
		d.meta(origin{command: append([]string{call.Name}, call.Args...)})
	})
}
