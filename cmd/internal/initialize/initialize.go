// Package initialize is `sloop init`, which writes a cluster.toml: a preset, or
// the twin of a real cluster. With --site it drafts a sloop.toml.
package initialize

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/preset"
	"sloop/cmd/internal/slurmconf"
	"sloop/compat/getopt"
	"sloop/spool/layout"
)

// Command is `sloop init`.
var Command = &cli.Command{Name: "init", Summary: "describe a cluster, or draft the profile of a project's site", Manual: manual, Run: run}

type settings struct {
	from         []string
	user, output string
	force, site  bool
}

var options = []getopt.Option[settings]{
	{Long: "from", Arg: "PATH", Complete: getopt.Files, Help: "make a twin from this file or directory; may be repeated", Set: func(s *settings, v string) error { s.from = append(s.from, v); return nil }},
	{Long: "site", Help: "draft a sloop.toml from what the scripts name", Set: func(s *settings, _ string) error { s.site = true; return nil }},
	{Long: "user", Short: 'u', Arg: "NAME", Help: "give everyone the accounts that this user has on the real cluster", Set: func(s *settings, v string) error { s.user = v; return nil }},
	{Long: "output", Short: 'o', Arg: "FILE", Complete: getopt.Files, Help: "write to this file, or to standard output for -", Set: func(s *settings, v string) error { s.output = v; return nil }},
	{Long: "force", Short: 'f', Help: "replace a file that is there, and keep it as FILE.bak, or FILE.bak2 and so on", Set: func(s *settings, _ string) error { s.force = true; return nil }},
	{Long: "help", Short: 'h'},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	m := &getopt.Manual{
		Synopsis: []string{"[OPTION]... PRESET", "[OPTION]... --from=PATH", "[--output=FILE] --site SCRIPT..."},
		Description: "Write the cluster.toml that your commands use: a commented preset, or the twin of a real cluster. Without either, list the presets.\n\n" +
			"A twin is made from a slurm.conf, with its includes and its gres.conf, or from what scontrol and sacctmgr print. " +
			"What the twin lacks is listed at the top of the file, and here too if it can change what becomes of a job.\n\n" +
			"With --site, draft a sloop.toml from the paths, variables, environments and programs that the scripts name and this machine lacks. " +
			"It goes to the top of their repository, or else beside the first, and never replaces a file.",
		Operand: getopt.Files,
		Options: getopt.Rows(options),
		Examples: []getopt.Example{
			{Command: "sloop init first-course", Help: "Practise on a small cluster."},
			{Command: "ssh CLUSTER '" + saveCommand + "' >real.txt; sloop init --from real.txt", Help: "Make a twin, with no privileges on the cluster."},
			{Command: "sloop init --site jobs/*.sh", Help: "Draft the project's sloop.toml."},
		},
	}
	for _, name := range preset.Names() {
		m.Subcommands = append(m.Subcommands, getopt.Subcommand{Name: name, Help: strings.TrimSuffix(preset.Summary(name), ".")})
	}
	return m
}

const saveCommand = "scontrol show config; scontrol show nodes; scontrol show partitions; sacctmgr -P show qos; sacctmgr -P show user $USER withassoc"

func run(call *cli.Call) int {
	var s settings
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if s.site {
		if err := s.draftProfile(call, operands); err != nil {
			return call.Fail("", err)
		}
		return 0
	}
	if len(operands) == 0 && s.from == nil {
		for _, name := range preset.Names() {
			call.Printf("%-13s %s\n", name, preset.Summary(name))
		}
		return 0
	}
	text, leftOut, err := s.describe(operands)
	if err == nil {
		err = s.write(call, text)
	}
	if err != nil {
		return call.Fail("", err)
	}
	if leftOut != "" {
		call.Infof("%s\n%s", fatefulHeading, strings.TrimSuffix(leftOut, "\n"))
	}
	return 0
}

func (s *settings) describe(operands []string) (text, leftOut string, err error) {
	switch {
	case len(operands)+min(len(s.from), 1) > 1:
		return "", "", errors.New("give one preset, or --from")
	case s.from == nil && s.user != "":
		return "", "", errors.New("--user goes with --from")
	case s.from == nil:
		if text, ok := preset.Text(operands[0]); ok {
			return string(text), "", nil
		}
		return "", "", fmt.Errorf("there is no preset %q: choose from %s", operands[0], strings.Join(preset.Names(), ", "))
	}
	twin, err := slurmconf.Import(s.from, s.user)
	if err != nil {
		return "", "", err
	}
	text = "# The twin of a real cluster, made by sloop init --from.\n"
	if twin.Fateful != nil {
		text += "#\n# Mind that " + fatefulHeading + "\n" + wrap("#   ", twin.Fateful)
	}
	if twin.Harmless != nil {
		text += "#\n# Left out, with no bearing on what becomes of a job:\n" + wrap("#   ", twin.Harmless)
	}
	return text + "\n" + twin.TOML, wrap("  ", twin.Fateful), nil
}

const fatefulHeading = "a job may fare otherwise on the cluster, as the twin lacks these:"

// wrap folds each paragraph into lines that begin with prefix.
func wrap(prefix string, paragraphs []string) string {
	const width = 100
	var out strings.Builder
	for _, paragraph := range paragraphs {
		line := prefix
		for word := range strings.FieldsSeq(strings.Map(printable, paragraph)) {
			if len(line)+len(word) > width && line != prefix {
				out.WriteString(strings.TrimRight(line, " ") + "\n")
				line = prefix + "  "
			}
			line += word + " "
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

func printable(r rune) rune {
	if !unicode.IsGraphic(r) {
		return ' '
	}
	return r
}

func (s *settings) write(call *cli.Call, text string) error {
	if s.output == "-" {
		call.Printf("%s", text)
		return nil
	}
	path, err := s.destination()
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && old.Size() > 0 {
		if !s.force || !old.Mode().IsRegular() {
			return fmt.Errorf("%s exists: --force replaces it, and --output writes elsewhere", path)
		}
		if err := os.Rename(path, unusedBackup(path)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		return err
	}
	call.Printf("Wrote %s\n", path)
	return nil
}

func unusedBackup(path string) string {
	name := path + ".bak"
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprint(path, ".bak", n)
	}
}

// destination is the file that this user's commands would read.
func (s *settings) destination() (string, error) {
	if path := cmp.Or(s.output, os.Getenv(layout.ConfigVariable)); path != "" {
		return path, nil
	}
	if spool, err := layout.Find(); err == nil && spool == layout.ServiceSpool {
		return layout.ServiceConfig, nil
	}
	if path := layout.DefaultConfig(); path != "" {
		return path, nil
	}
	return "", errors.New("there is no home directory to write to: give --output")
}
