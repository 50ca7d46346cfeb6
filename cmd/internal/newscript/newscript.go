// Package newscript is `sloop new`: a few questions that write a first job script.
package newscript

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sloop/cmd/internal/check"
	"sloop/cmd/internal/cli"
	"sloop/cmd/internal/offline"
	"sloop/compat/getopt"
	"sloop/spool/cluster"
	"sloop/spool/wire"
)

// Command is `sloop new`.
var Command = &cli.Command{Name: "new", Summary: "write a first job script from a few questions", Run: run, Manual: manual}

type settings struct{ cluster string }

var options = []getopt.Option[settings]{
	{Long: "cluster", Arg: "FILE|PRESET", Complete: getopt.Files, Help: "write for this cluster, and not the current one",
		Set: func(s *settings, v string) error { s.cluster = v; return nil }},
	{Long: "help", Short: 'h'},
}

var syntax = cli.Syntax[settings]{Options: options, Manual: manual, Status: 2}

func manual() *getopt.Manual {
	return &getopt.Manual{
		Synopsis: []string{"[OPTION]... [FILE]"},
		Description: `Ask what a job needs, offering the cluster's own choices, and write its script to FILE, or to job.sh.

An empty answer takes the one in brackets. An answer that the cluster would refuse is explained and asked for again.
A file that exists is never replaced.`,
		Options:  getopt.Rows(options),
		Operand:  getopt.Files,
		Examples: []getopt.Example{{Command: "sloop new train.sh", Help: "Write train.sh."}},
	}
}

func run(call *cli.Call) int {
	var s settings
	operands, status, done := syntax.Parse(call, &s)
	if done {
		return status
	}
	if len(operands) > 1 {
		return syntax.Report(call, errors.New("name one file"))
	}
	path := cmp.Or(strings.Join(operands, ""), "job.sh")
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return call.Fail("", fmt.Errorf("%s exists already; name another file", path))
	}
	target, err := s.describeCluster()
	if err != nil {
		return call.Fail("", err)
	}
	i := interview{call: call, answers: bufio.NewReader(os.Stdin), cluster: target}
	script, err := i.conduct(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err == nil {
		err = create(path, script)
	}
	if err != nil {
		return call.Fail("", err)
	}
	for _, f := range check.AtLeast(check.Warning, check.Script(path, script, target)) {
		call.Infof("line %d: %s; %s", f.Line, f.Message, f.Fix)
	}
	call.Printf("Wrote %s. Submit it with sbatch, and watch it with squeue.\n", path)
	return 0
}

// describeCluster asks a dispatcher for the current cluster, as only that knows the GPUs of the host.
func (s *settings) describeCluster() (*cluster.Cluster, error) {
	if s.cluster != "" {
		return offline.Named(s.cluster)
	}
	client, err := wire.NewClient()
	if err != nil {
		return nil, err
	}
	state, err := wire.Cluster.Do(client, &wire.None{})
	if err != nil {
		return nil, err
	}
	return &state.Cluster, nil
}

func create(path string, script []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o777)
	if err != nil {
		return err
	}
	_, err = file.Write(script)
	return errors.Join(err, file.Close())
}
