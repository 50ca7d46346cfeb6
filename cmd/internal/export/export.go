// Package export is `sloop export`, which writes the files that set up real Slurm
// as the present cluster.
package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/slurmconf"
	"sloop/compat/getopt"
	"sloop/spool/wire"
)

// Command is `sloop export`.
var Command = &cli.Command{Name: "export", Summary: "write slurm.conf, gres.conf and accounts for real Slurm", Manual: manual, Run: run}

type settings struct {
	controller string
	force      bool
}

var options = []getopt.Option[settings]{
	{Long: "controller", Arg: "HOST", Help: "write the files for real nodes, with slurmctld on this host", Set: func(s *settings, v string) error {
		s.controller = v
		if v == "" || strings.ContainsAny(v, " \t\n#=") {
			return fmt.Errorf("%q is not a host name", v)
		}
		return nil
	}},
	{Long: "force", Short: 'f', Help: "replace files that are there", Set: func(s *settings, _ string) error { s.force = true; return nil }},
	{Long: "help", Short: 'h'},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [DIRECTORY]"},
		Description: "Write slurm.conf, gres.conf and sacctmgr.txt for the present cluster, with the changes made by command, into DIRECTORY or the current one.\n\n" +
			"Without --controller, the files are for a trial in which every daemon of Slurm runs on one machine. " +
			"Load the accounts with: sacctmgr -i <sacctmgr.txt",
		Options:  getopt.Rows(options),
		Operand:  getopt.Directories,
		Examples: []getopt.Example{{Command: "sloop export --controller head1 slurm", Help: "Move to real nodes."}},
	}
}

func run(call *cli.Call) int {
	var s settings
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if len(operands) > 1 {
		return call.Fail("", errors.New("give one directory"))
	}
	if err := s.export(call, append(operands, ".")[0]); err != nil {
		return call.Fail("", err)
	}
	return 0
}

func (s *settings) export(call *cli.Call, directory string) error {
	client, err := wire.NewClient()
	if err != nil {
		return err
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return err
	}
	files, leftOut := slurmconf.Export(&state.Cluster, s.controller)
	for _, file := range files {
		if _, err := os.Lstat(filepath.Join(directory, file.Name)); err == nil && !s.force {
			return fmt.Errorf("%s exists: --force replaces it", filepath.Join(directory, file.Name))
		}
	}
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(directory, file.Name)
		if err := os.WriteFile(path, []byte(file.Text), 0o644); err != nil {
			return err
		}
		call.Printf("Wrote %s\n", path)
	}
	for _, note := range leftOut {
		call.Infof("left out %s", note)
	}
	return nil
}
