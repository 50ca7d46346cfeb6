// Package check is `sloop check`: it reads job scripts, runs nothing, and reports
// what Slurm would refuse and what it would get wrong without a word.
package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/offline"
	"sloop/cmd/internal/profile"
	"sloop/compat/directive"
	"sloop/compat/getopt"
	"sloop/compat/message"
	"sloop/compat/release"
	"sloop/spool/cluster"
)

// Command is `sloop check`.
var Command = &cli.Command{Name: "check", Summary: "find the mistakes in job scripts, running nothing", Run: run, Manual: manual}

// The exit statuses.
const (
	statusFindings = 1
	statusTrouble  = 2
)

type settings struct {
	cluster string
	slurm   release.Version
	json    bool
	least   Severity
	// clusters has those that were read, by the names given.
	clusters map[string]*cluster.Cluster
}

var options = []getopt.Option[settings]{
	{Long: "cluster", Arg: "FILE|PRESET", Complete: getopt.Files, Help: "check against this cluster, and not that of sloop.toml or the current one",
		Set: func(s *settings, v string) error { s.cluster = v; return nil }},
	{Long: "json", Help: "print the findings as a JSON array", Set: func(s *settings, _ string) error { s.json = true; return nil }},
	{Long: "severity", Arg: "LEVEL", Choices: []string{"error", "warning", "note"}, Set: setSeverity,
		Help: "report only what is at least an error, a warning (the default) or a note"},
	{Long: "slurm-version", Arg: "VERSION", Help: "check for this version of Slurm, such as 24.11, and not that of the cluster",
		Set: func(s *settings, v string) (err error) { s.slurm, err = release.Parse(v); return err }},
	{Long: "help", Short: 'h'},
}

func setSeverity(s *settings, value string) error {
	s.least = Severity(strings.ToLower(value))
	if !slices.Contains(severities, s.least) {
		return fmt.Errorf("--severity takes error, warning or note, not %q", value)
	}
	return nil
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual, Status: statusTrouble}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... SCRIPT..."},
		Description: `Report, by file and line, what Slurm would refuse in each SCRIPT (an error) and what it would get wrong
without a word (a warning), and how to fix it. Nothing is run or queued. A SCRIPT of - is standard input.

Both the directives and the commands are read. The comment "# sloop: ignore" excuses the command or the directive on its
line or, alone on a line, the next one.

The exit status is 0 with no findings, 1 with any, and 2 if a file cannot be read. Of SBATCH_* variables, only those of the
script's sloop.toml are consulted.`,
		Options: getopt.Rows(options),
		Operand: getopt.Files,
		Examples: []getopt.Example{
			{Command: "sloop check jobs/*.sh", Help: "Check scripts before they go to a cluster."},
			{Command: "sloop check --cluster site.toml train.sh", Help: "Also check the partition, the account and that the job fits a node."},
		},
	}
}

func run(call *cli.Call) int {
	s := settings{least: Warning, clusters: map[string]*cluster.Cluster{}}
	paths, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if len(paths) == 0 {
		return syntax.Report(call, errors.New("name a script to check"))
	}
	if s.cluster != "" {
		if _, err := s.describe(s.cluster); err != nil {
			return syntax.Report(call, err)
		}
	}
	findings, told := []Finding{}, map[string]bool{}
	for _, path := range paths {
		found, err := s.check(path)
		findings = append(findings, found...)
		// Many scripts share one profile, and so its trouble.
		if err == nil || told[err.Error()] {
			continue
		}
		told[err.Error()] = true
		if _, ignored := errors.AsType[*profile.Ignored](err); ignored {
			call.Infof("%v", err)
		} else {
			status = syntax.Report(call, err)
		}
	}
	if s.json {
		encoder := json.NewEncoder(call.Out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(findings) // A failed write comes out when the output is flushed.
	} else {
		for _, f := range findings {
			if f.Versions != "" {
				f.Message += " (in Slurm " + f.Versions + ")"
			}
			call.Printf("%s:%d: %s: %s [%s]\n  fix: %s\n", f.File, f.Line, f.Severity, message.Printable(f.Message), f.Rule, message.Printable(f.Fix))
		}
	}
	if len(findings) > 0 {
		return max(status, statusFindings)
	}
	return status
}

// check reads a script and its profile. It has findings even after a *profile.Ignored.
func (s *settings) check(path string) ([]Finding, error) {
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	site, trouble := profile.For(path)
	if _, ignored := errors.AsType[*profile.Ignored](trouble); trouble != nil && !ignored {
		return nil, trouble
	}
	site = cmp.Or(site, &profile.Profile{})
	target, err := s.describe(cmp.Or(s.cluster, site.Cluster))
	if err != nil {
		return nil, err
	}
	if s.slurm != 0 {
		target = under(s.slurm, target)
	}
	return AtLeast(s.least, Script(path, text, target, site.Variables...)), trouble
}

func (s *settings) describe(fileOrPreset string) (target *cluster.Cluster, err error) {
	if s.clusters[fileOrPreset] == nil {
		s.clusters[fileOrPreset], err = offline.Named(fileOrPreset)
	}
	return s.clusters[fileOrPreset], err
}

func read(path string) (text []byte, err error) {
	file := os.Stdin
	if path != "-" {
		file, err = os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
	}
	return io.ReadAll(io.LimitReader(file, directive.MaxScript+1))
}
